// The scenes of a command, one after another: each input, or each frame of each input.
#pragma once

#include "cli/run.h"

typedef struct {
    size_t input_index;
    const char *input; // NULL for the demo
    uint64_t frame;
    cltrace_scene *scene; // NULL after a failure
    cltrace_error error;
    bool plays; // the one scene is posed for each frame up to `frames_end`
    uint64_t frames_end;
} Loaded;

// Start with only `run` set.
typedef struct {
    const Run *run;
    size_t next_input;
    cltrace_sequence *sequence; // of the input before that
    uint64_t first_frame, frames_read;
    cltrace_scene *sky; // keeps the map of --env for all scenes
} Source;

// Returns false after the last. A failure ends its input. The caller frees the scene.
bool source_next(Source *source, Loaded *loaded);
cltrace_status source_pose(const Run *run, const Loaded *loaded, uint64_t frame,
                           cltrace_error *error);
// Leaves out the frames that remain of that input.
void source_end_input(Source *source, size_t input_index);
void source_close(Source *source);
