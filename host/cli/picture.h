// Renders one picture and writes its files.
#pragma once

#include "cli/cluster.h"
#include "cli/outputs.h"

// What all the pictures of one command share.
typedef struct {
    Options options;
    Cluster cluster;
    bool shares_samples; // the ranks work on one picture, not each on its own
    cltrace_device *device;
    cltrace_denoiser *denoiser; // with --denoise
    double start, picture_start;
    cltrace_stats sum;
} Run;

typedef struct {
    const char *input; // NULL for the demo
    const cltrace_scene *scene;
    cltrace_renderer *renderer;
    uint64_t number; // of the frame or view
} Picture;

cltrace_status picture_make(Run *run, const Picture *picture, cltrace_error *error);

// Denoises the image if that was asked for, and drops the passes that were not.
cltrace_status picture_finish(const Run *run, cltrace_image *image, cltrace_error *error);
