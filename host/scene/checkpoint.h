// A rendering as bytes. docs/checkpoints.md defines the format.
#pragma once

#include "scene/rendering.h"

#include <stdio.h>

// An OutputWriter, for a Rendering.
bool checkpoint_write(FILE *stream, const void *rendering);

// `size` is that of the whole stream, and `name` is for messages. Free the rendering even if this
// fails.
bool checkpoint_read(FILE *stream, uint64_t size, const char *name, Rendering *rendering,
                     Error *error);

// Gives a new rendering, with its fingerprint set, the samples in the file, if there is one.
// `has_new_reading` is the scene's.
bool checkpoint_resume(const char *path, bool has_new_reading, Rendering *rendering, Error *error);
