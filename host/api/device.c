#include "api/handles.h"

#include "base/text.h"

cltrace_status cltrace_list_devices(cltrace_device_info *devices, size_t capacity, size_t *count,
                                    cltrace_error *error) {
    static const char *const kinds[] = {
        [DEVICE_GPU] = "GPU", [DEVICE_ACCELERATOR] = "accelerator", [DEVICE_CPU] = "CPU"};
    if (!devices || !count)
        return api_null_argument(__func__, error);
    DeviceCatalog catalog;
    Error cause;
    const bool ok = device_catalog(&catalog, &cause);
    *count = count_min(catalog.count, capacity);
    for (size_t i = 0; i < *count; i++) {
        const DeviceInfo *info = &catalog.devices[i];
        devices[i] = (cltrace_device_info){.memory_bytes = info->memory_bytes};
        text_append(devices[i].name, sizeof devices[i].name, "%s", info->name);
        text_append(devices[i].kind, sizeof devices[i].kind, "%s", kinds[info->kind]);
        text_append(devices[i].driver, sizeof devices[i].driver, "%s %s",
                    info->is_pocl ? "PoCL" : info->platform, info->driver);
    }
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_device_open(const char *selector, cltrace_device **device,
                                   cltrace_error *error) {
    if (!device)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(device_set_open(selector ? selector : "0", device, &cause), &cause, error);
}

void cltrace_device_close(cltrace_device *device) {
    device_set_close(device);
}

const char *cltrace_device_name(const cltrace_device *device) {
    return device ? device->name : "";
}

void cltrace_device_on_compile(cltrace_device *device,
                               void (*tell)(const char *purpose, void *context), void *context) {
    for (size_t i = 0; device && i < device->count; i++)
        device_set_compile_listener(device->opencl[i], (CompileListener){tell, context});
}

const char *cltrace_device_advice(const cltrace_device *device) {
    return device && device->count > 0 ? device_advice(device->opencl[0]) : NULL;
}
