#pragma once

#include "import/particles/cursor.h"
#include "import/particles/frame_edit.h"

// A frame's number is a two's complement, in which -1 is the last.
static inline bool frame_is_from_end(uint64_t frame) {
    return frame > INT64_MAX;
}

// Adds one frame to a scene that may have some content already.
bool import_particles(FrameReader *read, const char *path, const cltrace_load_options *options,
                      const ParticlePlace *place, Scene *scene, Error *error);
// For a file that is read many times: the marks spare each reading the frames before its own.
bool import_marked_particles(FrameReader *read, const char *path,
                             const cltrace_load_options *options, const ParticlePlace *place,
                             FrameMarks *marks, Scene *scene, Error *error);

// The frames of a particle file from options->frame up to `end`, by options->frame_step. An `end`
// of UINT64_MAX - n leaves out the last n. They share one framing, one radius and one colour range.
// Close it even if opening fails.
typedef struct Sequence Sequence;
bool sequence_open(FrameReader *read, const char *path, const cltrace_load_options *options,
                   uint64_t end, Sequence **result, Error *error);
void sequence_close(Sequence *sequence);
uint64_t sequence_end(const Sequence *sequence);
bool sequence_next(Sequence *sequence, Scene *scene, Error *error);
