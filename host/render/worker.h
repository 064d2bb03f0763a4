// One thread's part in a render: it takes tasks until there are none.
#pragma once

#include "render/dispatcher.h"
#include "render/integrator.h"

typedef struct {
    Integrator *integrators; // of all the devices
    uint8_t device;
    uint32_t tray;
    TaskTile tiles[MAX_TASK_TILES];
} Worker;

void worker_render(Worker *worker, Dispatcher *dispatcher);
