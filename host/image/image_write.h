// Image files, by the extension of the path. A stream that has none gets PPM.
#pragma once

#include "base/output_file.h"
#include "image/image.h"
#include "image/legend.h"
#include "image/tonemap.h"

bool image_check_format(const char *path, bool needs_alpha, Error *error);

// As an 8-bit format has it. The legend may be NULL.
bool image_to_bytes(const Image *image, Look look, const Legend *legend, uint8_t *bytes,
                    Error *error);
// 8-bit formats are tone-mapped and need three channels. The legend may be NULL. Float formats hold
// the values as they are.
bool image_write(const Image *image, Look look, const Legend *legend, Output output, Error *error);
