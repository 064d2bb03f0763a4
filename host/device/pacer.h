// Sizes a series of launches so that each is long enough to be efficient, and too short for a
// watchdog. Two stay queued, so that the device never waits for the host.
#pragma once

#include "device/device.h"

typedef struct {
    Device *device;
    uint64_t size; // the units of work for the next launch
    uint64_t max_size;
    Launch *running;
    uint64_t running_size;

} Pacer;

Pacer pacer_start(Device *device, uint64_t first_size, uint64_t max_size);

// Takes a launch of `size` units that was just queued, and waits for the one before it.
bool pacer_submit(Pacer *pacer, Launch *launch, uint64_t size, Error *error);
// Waits for the last launch. Call it after a failure too.
bool pacer_finish(Pacer *pacer, Error *error);

// The size to follow a launch of `size` units that took `seconds`, when `planned` were allowed.
uint64_t pacer_next_size(uint64_t planned, uint64_t size, double seconds, uint64_t max_size);
