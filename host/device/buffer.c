#include "device/opencl.h"

#include "base/array.h"

static double mebibytes(uint64_t bytes) {
    return (double)bytes / (1 << 20);
}

static bool create(Device *device, cl_mem_flags flags, void *lent, size_t bytes,
                   const char *purpose, Buffer *buffer, Error *error) {
    const DeviceInfo *info = &device->info;
    if (bytes > info->max_buffer_bytes) {
        return FAIL(error, ERROR_DEVICE,
                    "%s would take %.0f MiB, and %s allows %.0f MiB in one buffer; use a smaller "
                    "scene or another device",
                    purpose, mebibytes(bytes), info->name, mebibytes(info->max_buffer_bytes));
    }
    if (device->bytes_in_use + bytes > info->memory_bytes) {
        return FAIL(error, ERROR_DEVICE,
                    "the render needs at least %.0f MiB, and %s has %.0f MiB; use a smaller scene "
                    "or another device",
                    mebibytes(device->bytes_in_use + bytes), info->name,
                    mebibytes(info->memory_bytes));
    }
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(device->context, flags, bytes, lent, &status);
    if (!opencl_ok(device, status, "allocate memory", error))
        return false;
    *buffer = (Buffer){memory, bytes};
    device->bytes_in_use += bytes;
    return true;
}

bool device_runs_in_process(const Device *device) {
    return device->info.is_pocl && device->info.is_processor;
}

bool buffer_create(Device *device, size_t bytes, const char *purpose, Buffer *buffer,
                   Error *error) {
    // PoCL otherwise takes the memory at first use, and aborts if there is none.
    const cl_mem_flags at_once = device_runs_in_process(device) ? CL_MEM_ALLOC_HOST_PTR : 0;
    // OpenCL has no empty buffers.
    return create(device, CL_MEM_READ_WRITE | at_once, NULL, count_max(bytes, 64), purpose, buffer,
                  error);
}

// Kernels run in another queue, and even a blocking write may return before the device has the
// data.
static bool finish_upload(Device *device, cl_int status, const char *action, Error *error) {
    const cl_int finished = clFinish(device->queues[QUEUE_SCENES]);
    return opencl_ok(device, status ? status : finished, action, error);
}

bool buffer_create_from(Device *device, const void *content, size_t bytes, const char *purpose,
                        Buffer *buffer, Error *error) {
    if (!buffer_create(device, bytes, purpose, buffer, error))
        return false;
    if (bytes == 0)
        return true;
    const cl_int status = clEnqueueWriteBuffer(device->queues[QUEUE_SCENES], buffer->handle,
                                               CL_TRUE, 0, bytes, content, 0, NULL, NULL);
    return finish_upload(device, status, "take in data", error);
}

bool buffer_borrow(Device *device, const void *content, size_t bytes, const char *purpose,
                   Buffer *buffer, Error *error) {
    return device_runs_in_process(device) && bytes > 0
               ? create(device, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, (void *)content, bytes,
                        purpose, buffer, error)
               : buffer_create_from(device, content, bytes, purpose, buffer, error);
}

void buffer_free(Device *device, Buffer *buffer) {
    if (buffer->handle) {
        clReleaseMemObject(buffer->handle);
        device->bytes_in_use -= buffer->bytes;
    }
    *buffer = (Buffer){0};
}

uint64_t device_bytes_in_use(const Device *device) {
    return device->bytes_in_use;
}

bool buffer_reserve(Device *device, size_t bytes, const char *purpose, Buffer *buffer,
                    Error *error) {
    if (buffer->handle && buffer->bytes >= bytes)
        return true;
    buffer_free(device, buffer);
    return buffer_create(device, bytes, purpose, buffer, error);
}

static void *map(Device *device, Buffer buffer, cl_map_flags flags, Error *error) {
    cl_int status = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(device->queues[QUEUE_SCENES], buffer.handle, CL_TRUE, flags,
                                      0, buffer.bytes, 0, NULL, NULL, &status);
    return opencl_ok(device, status, "map a buffer", error) ? mapped : NULL;
}

void *buffer_map(Device *device, Buffer buffer, MapMode mode, Error *error) {
    static const cl_map_flags flags[] = {CL_MAP_READ, CL_MAP_WRITE_INVALIDATE_REGION,
                                         CL_MAP_READ | CL_MAP_WRITE};
    return map(device, buffer, flags[mode], error);
}

void *buffer_create_mapped(Device *device, size_t bytes, const char *purpose, Buffer *buffer,
                           Error *error) {
    if (!buffer_create(device, bytes, purpose, buffer, error))
        return NULL;
    void *mapped = buffer_map(device, *buffer, MAP_TO_REPLACE, error);
    if (mapped && device->info.kind == DEVICE_CPU)
        prefer_huge_pages(mapped, bytes);
    return mapped;
}

bool buffer_unmap(Device *device, Buffer buffer, void *mapped, Error *error) {
    cl_command_queue queue = device->queues[QUEUE_SCENES];
    const cl_int status = clEnqueueUnmapMemObject(queue, buffer.handle, mapped, 0, NULL, NULL);
    return finish_upload(device, status, "unmap a buffer", error);
}

bool pinned_reserve(Device *device, size_t bytes, Pinned *pinned, Error *error) {
    if (pinned->memory && pinned->buffer.bytes >= bytes)
        return true;
    pinned_free(device, pinned);
    cl_int status = CL_SUCCESS;
    pinned->buffer =
        (Buffer){clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes,
                                NULL, &status),
                 bytes};
    if (opencl_ok(device, status, "allocate memory", error))
        pinned->memory = map(device, pinned->buffer, CL_MAP_READ | CL_MAP_WRITE, error);
    return pinned->memory != NULL;
}

void pinned_free(Device *device, Pinned *pinned) {
    Error ignored;
    if (pinned->memory)
        buffer_unmap(device, pinned->buffer, pinned->memory, &ignored);
    if (pinned->buffer.handle)
        clReleaseMemObject(pinned->buffer.handle);
    *pinned = (Pinned){0};
}
