// Opens and closes a device, and words its errors.
#include "device/opencl.h"

#include "base/text.h"

#include <stdlib.h>

void opencl_error(const Device *device, cl_int status, const char *action, Error *error) {
    const bool is_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
    error_set(error, ERROR_DEVICE, "%s failed to %s (OpenCL error %d); %s", device->info.name,
              action, status,
              is_memory ? "it may be out of memory: try a smaller scene or another device"
                        : "try another device or a newer driver");
}

static const DeviceInfo *choose(const DeviceCatalog *catalog, const char *selector, Error *error) {
    uint64_t index = 0;
    // A long number is a model, as in 4090.
    const bool is_index = span_to_count(span_of(selector), &index) && index < 100;
    char known[MESSAGE_SIZE] = "";
    for (size_t i = 0; i < catalog->count; i++) {
        const DeviceInfo *info = &catalog->devices[i];
        const bool is_named = span_after(span_of(info->name), selector).start ||
                              span_after(span_of(info->platform), selector).start ||
                              (info->is_pocl && span_is(span_of(selector), "pocl"));
        if (is_index ? index == i : is_named)
            return info;
        text_append(known, sizeof known, "%zu (%s), ", i, info->name);
    }
    error_set(error, ERROR_DEVICE, "there is no device \"%.60s\"; choose %sor reference%s%s",
              selector, known, catalog->advice ? "; " : "", catalog->advice ? catalog->advice : "");
    return NULL;
}

static bool start(Device *device, Error *error) {
    cl_device_id id = device->info.handle;
    cl_platform_id platform = NULL;
    cl_int status = clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    if (status == CL_SUCCESS)
        device->context = clCreateContext(properties, 1, &id, NULL, NULL, &status);
    for (int i = 0; status == CL_SUCCESS && i < QUEUE_COUNT; i++)
        device->queues[i] = clCreateCommandQueue(
            device->context, id, i == QUEUE_KERNELS ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    return opencl_ok(device, status, "start", error);
}

bool device_open(const char *selector, Device **device, Error *error) {
    DeviceCatalog catalog;
    const DeviceInfo *info = NULL;
    if (device_catalog(&catalog, error))
        info = choose(&catalog, selector, error);
    if (!info)
        return false;
    Device *opened = malloc(sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY(error);
    *opened = (Device){.info = *info, .advice = catalog.advice};
    if (!start(opened, error)) {
        device_close(opened);
        return false;
    }
    *device = opened;
    return true;
}

void device_close(Device *device) {
    if (!device)
        return;
    device_finish(device);
    for (int i = 0; i < QUEUE_COUNT && device->queues[i]; i++)
        clReleaseCommandQueue(device->queues[i]);
    programs_free(device);
    if (device->context)
        clReleaseContext(device->context);
    free(device);
}

const DeviceInfo *device_info(const Device *device) {
    return &device->info;
}

uint64_t device_new_number(Device *device) {
    return ++device->last_number;
}

const char *device_advice(const Device *device) {
    return device->advice;
}

void device_finish(Device *device) {
    for (int i = 0; i < QUEUE_COUNT && device->queues[i]; i++) {
        // On rusticl 22.3, clFinish waits only if something was queued since the last flush.
        clEnqueueBarrierWithWaitList(device->queues[i], 0, NULL, NULL);
        clFinish(device->queues[i]);
    }
}
