// One device's part in a render: it takes tasks until there are none. A task is as many pixels as
// one launch can do, so the device never holds the whole image.
#pragma once

#include "render/device_scene.h"
#include "render/dispatcher.h"

typedef struct {
    const DeviceScene *scene;
    Dispatcher *dispatcher;
    pthread_t thread;
    bool has_thread;
    // Results.
    uint64_t rays, device_bytes;
} Worker;

// The function of a Worker's thread.
void *worker_run(void *worker);
