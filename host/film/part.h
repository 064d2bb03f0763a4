// A partial render as an OpenEXR file, and the adding up of such files. docs/checkpoints.md defines
// the format.
#pragma once

#include "film/rendering.h"
#include "image/layered.h"

// What a picture needs besides its pixels.
typedef struct {
    uint32_t samples; // of the whole render
    uint32_t layers;  // a bit for each Layer that it shows
    Look look;
} PartNote;

// Adds those of the layers as channels.
void rendering_channels(const Rendering *rendering, uint32_t layers, Layered *layered);
bool part_write(const Rendering *rendering, PartNote note, Output output, Error *error);
// Whether the file is a part or a checkpoint.
bool holds_samples(const char *path);
// Each file may be either. Free `sum` even if this fails. If samples are missing, its `trouble`
// says so.
bool parts_merge(const char *const *paths, size_t count, Rendering *sum, PartNote *note,
                 Error *error);

// Whether two renderings are of one picture. The names are for the message.
bool part_check_alike(const Rendering *sum, const Rendering *part, const char *sum_name,
                      const char *name, Error *error);
