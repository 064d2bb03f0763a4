// Sizes a series of launches so that each is long enough to be efficient, and too short for a
// watchdog.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t size; // the units of work for the next launch
    uint64_t max_size;
    double last_end; // of a launch
    bool is_brisk;   // someone may be waiting for the launches to stop
} Pacer;

typedef struct {
    uint64_t size;
    double queued, ended;  // by the host's clock
    double kernel_seconds; // by the device's
} LaunchTimes;

Pacer pacer_start(uint64_t first_size, uint64_t max_size);
void pacer_note(Pacer *pacer, LaunchTimes launch);
