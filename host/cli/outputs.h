// The files of one picture: their names, and the checks of those.
#pragma once

#include "cli/options.h"

#include <limits.h>

typedef struct {
    char image[PATH_MAX];
    char checkpoint[PATH_MAX]; // empty without one
} Outputs;

// Whether the patterns give each input, frame and view files of its own, in a format that suits
// the options.
cltrace_status outputs_check_patterns(const Options *options, cltrace_error *error);

// `input` is NULL for the demo. It makes the folders whose names come from the input.
void outputs_name(const Options *options, const char *input, uint64_t number, Outputs *outputs);

// For the guard. It points into `outputs`.
cltrace_outputs outputs_files(const Options *options, const Outputs *outputs);

// Sets the error to wrong usage.
cltrace_status refuse(const char *subject, const char *problem, cltrace_error *error);
