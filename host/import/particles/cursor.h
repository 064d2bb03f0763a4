// Steps through the frames of a trajectory, which may lie in several files, and may take its atoms
// from a topology.
#pragma once

#include "import/particles/readers.h"

// Those of a file's frames from the second on, as far as any cursor has come.
typedef ARRAY(FrameMark) FrameMarks;

// Start with the first five set. It must not move, and must be closed even after a failure.
typedef struct {
    FrameReader *read;
    const char *path;
    const cltrace_load_options *options;
    Error *error;
    FrameMarks *marks; // may be NULL, and must be where there are later paths

    uint64_t index; // of the frame that comes next
    Error cut_off;  // about a broken frame at the end of a file, which is left out
    Error warning;  // the first that a reader gave

    ParticleFile *source, *topology;
    size_t path_index;
    bool is_spent; // the source has no more frames
    // With a topology, the source gives only positions, and perhaps the values to colour by.
    cltrace_load_options source_options;
} FrameCursor;

// Reads the frame `index`, going back if need be. `*file` then has it, or is NULL if there is none.
bool cursor_read(FrameCursor *cursor, uint64_t index, ParticleFile **file);
// Passes over frames until `index` is the next, or the trajectory ends.
bool cursor_skip_to(FrameCursor *cursor, uint64_t index);
void cursor_close(FrameCursor *cursor);
