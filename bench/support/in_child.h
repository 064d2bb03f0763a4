// Runs a job in a process of its own, so that its peak memory is its own too.
#pragma once

#include <stddef.h>

typedef struct {
    double load_seconds, build_seconds, render_seconds, mean_pixel, peak_bytes;
} Cost;

// The caller must not have started OpenCL or OpenMP, whose threads do not survive a fork.
Cost cost_in_child(Cost (*job)(const void *context), const void *context);
