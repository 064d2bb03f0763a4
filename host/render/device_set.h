// The devices that share a render, and their engine.
#pragma once

#include "render/engine.h"

struct cltrace_device {
    Device *opencl[MAX_DEVICES];
    size_t count; // 0 for the reference
    Engine *engine;
    char name[256];
};

// The selector is as for cltrace_device_open.
bool device_set_open(const char *selector, cltrace_device **device, Error *error);
void device_set_close(cltrace_device *device);
