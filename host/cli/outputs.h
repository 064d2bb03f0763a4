// The files of one picture: their names, the checks of them, and the writing.
#pragma once

#include "cli/options.h"

#include <limits.h>

typedef struct {
    char image[PATH_MAX];
    char checkpoint[PATH_MAX]; // empty without one
} Outputs;

// Whether the patterns give each input, frame and view files of its own.
cltrace_status outputs_check_patterns(const Options *options, cltrace_error *error);

// `input` is NULL for the demo. It makes the folders whose names come from the input.
void outputs_name(const Options *options, const char *input, uint64_t number, Outputs *outputs);

// Refuses, before any long work, paths that cannot be written, or that would overwrite each other
// or something that is read. `scene` may be NULL.
cltrace_status outputs_check(const Options *options, const char *input, const cltrace_scene *scene,
                             const Outputs *outputs, cltrace_error *error);

// `scene` is for the camera file.
cltrace_status outputs_write(const Options *options, const Outputs *outputs, cltrace_image *image,
                             const cltrace_scene *scene, cltrace_error *error);

// Sets the error to wrong usage.
cltrace_status refuse(const char *subject, const char *problem, cltrace_error *error);
