#include "api/handles.h"

#include "base/text.h"

#include <stdlib.h>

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

static bool add_device(cltrace_device *device, Span selector, Error *error) {
    char text[256] = "";
    text_append(text, sizeof text, "%.*s", (int)count_min(selector.length, sizeof text),
                selector.start);
    if (device->count == MAX_DEVICES || !text[0])
        return FAIL(error, ERROR_ARGUMENT, "name from 1 to %d devices, as in 0,1", MAX_DEVICES);
    if (!device_open(text, &device->opencl[device->count], error))
        return false;
    text_append(device->name, sizeof device->name, "%s%s", device->count ? " + " : "",
                device_info(device->opencl[device->count])->name);
    device->count++;
    return true;
}

// Beside a GPU, a CPU adds little, takes the cores that feed the GPU, and is slow to compile.
static bool add_all_devices(cltrace_device *device, Error *error) {
    DeviceCatalog catalog;
    bool ok = device_catalog(&catalog, error);
    for (size_t i = 0; ok && i < catalog.count; i++) {
        if (catalog.devices[i].kind == DEVICE_CPU && catalog.devices[0].kind == DEVICE_GPU)
            continue;
        char index[24] = "";
        text_append(index, sizeof index, "%zu", i);
        ok = add_device(device, span_of(index), error);
    }
    return ok;
}

static bool add_devices(cltrace_device *device, const char *selector, Error *error) {
    if (span_is(span_of(selector), "reference")) {
        text_append(device->name, sizeof device->name, "reference");
        return true;
    }
    if (span_is(span_of(selector), "all"))
        return add_all_devices(device, error);
    // Some devices have commas in their names.
    const bool is_one = add_device(device, span_of(selector), error);
    if (is_one || !strchr(selector, ','))
        return is_one;
    for (Span rest = span_of(selector); rest.length > 0;) {
        if (!add_device(device, span_trim(span_next_field(&rest, ',')), error))
            return false;
    }
    return true;
}

static bool open_device(const char *selector, cltrace_device **device, Error *error) {
    *device = calloc(1, sizeof **device);
    if ((*device || FAIL_NO_MEMORY(error)) && add_devices(*device, selector, error) &&
        ((*device)->count == 0 ||
         engine_create((*device)->opencl, (*device)->count, &(*device)->engine, error)))
        return true;
    cltrace_device_close(*device);
    *device = NULL;
    return false;
}

cltrace_status cltrace_device_open(const char *selector, cltrace_device **device,
                                   cltrace_error *error) {
    if (!device)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(open_device(selector ? selector : "0", device, &cause), &cause, error);
}

void cltrace_device_close(cltrace_device *device) {
    if (device && !drivers_are_inherited()) {
        engine_free(device->engine);
        for (size_t i = 0; i < device->count; i++)
            device_close(device->opencl[i]);
    }
    free(device);
}

const char *cltrace_device_name(const cltrace_device *device) {
    return device ? device->name : "";
}

const char *cltrace_device_advice(const cltrace_device *device) {
    return device && device->count > 0 ? device_advice(device->opencl[0]) : NULL;
}
