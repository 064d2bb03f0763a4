// What all the pictures of one command share.
#pragma once

#include "cli/cluster.h"
#include "cli/options.h"
#include "cli/reel.h"

typedef struct {
    Options options;
    Cluster cluster;
    bool shares_samples; // the ranks work on one picture, not each on its own
    cltrace_guard *guard;
    cltrace_device *device;
    cltrace_denoiser *denoiser; // with --denoise
    bool is_still_loading;      // after an interrupt; the device must then stay open
    bool lost_checkpoint;
    Reel reel;
    double start, picture_start;
    cltrace_stats sum;
    void *records; // see tally.c
    size_t record_bytes;
} Run;

// Ranks take turns with the inputs or, where there is only one, with its frames or views.
static inline bool run_owns(const Run *run, bool is_input, uint64_t index) {
    const bool is_shared_out = !run->shares_samples && is_input == (run->options.input_count > 1);
    return !is_shared_out || index % run->cluster.size == run->cluster.rank;
}
