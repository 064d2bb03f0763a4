// A rendering as bytes. docs/checkpoints.md defines the format.
#pragma once

#include "film/rendering.h"

#include <stdio.h>

// An OutputWriter, for a Rendering.
bool checkpoint_write(FILE *stream, const void *rendering);

// `size` is that of the whole stream, and `name` is for messages. Free the rendering even if this
// fails.
bool checkpoint_read(FILE *stream, uint64_t size, const char *name, Rendering *rendering,
                     Error *error);

bool is_checkpoint(const char *path);
// Free the rendering even if this fails.
bool checkpoint_load(const char *path, Rendering *rendering, Error *error);
// Gives a new rendering, with its fingerprint set, the samples in the file, if there is one. They
// must be of the same picture.
bool checkpoint_resume(const char *path, Rendering *rendering, Error *error);
