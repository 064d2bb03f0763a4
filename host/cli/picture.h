// Renders one picture, and writes its files.
#pragma once

#include "cli/outputs.h"
#include "cli/run.h"

typedef struct {
    size_t input_index;
    const char *input; // NULL for the demo
    const cltrace_scene *scene;
    uint64_t number; // of the frame or view
    // Called with each report of progress, by when the render has all its memory.
    void (*on_progress)(void *context);
    void *context;
    Outputs outputs;
    cltrace_image *image;
} Picture;

// Fills in the outputs and the image, which must be freed even after a failure.
cltrace_status picture_render(Run *run, cltrace_renderer *renderer, Picture *picture,
                              cltrace_error *error);
// Denoises and writes it, counts it in the run's sum, and frees the image.
cltrace_status picture_deliver(Run *run, const Picture *picture, cltrace_error *error);

// Denoises the image if that was asked for, and drops the passes that were not.
cltrace_status picture_finish(const Run *run, cltrace_image *image, cltrace_error *error);
