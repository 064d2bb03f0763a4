#include "render/device_set.h"

#include "base/text.h"

#include <stdlib.h>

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

bool device_set_open(const char *selector, cltrace_device **device, Error *error) {
    *device = calloc(1, sizeof **device);
    if ((*device || FAIL_NO_MEMORY(error)) && add_devices(*device, selector, error) &&
        ((*device)->count == 0 ||
         engine_create((*device)->opencl, (*device)->count, &(*device)->engine, error)))
        return true;
    device_set_close(*device);
    *device = NULL;
    return false;
}

void device_set_close(cltrace_device *device) {
    if (device && !drivers_are_inherited()) {
        engine_free(device->engine);
        for (size_t i = 0; i < device->count; i++)
            device_close(device->opencl[i]);
    }
    free(device);
}
