// Image files, by the extension of the path. A stream that has none gets PPM.
#pragma once

#include "base/output_file.h"
#include "image/annotation.h"
#include "image/image.h"
#include "image/tonemap.h"

bool is_8_bit_format(const char *path);
bool image_check_format(const char *path, bool needs_alpha, Error *error);

// As an 8-bit format has it. The annotation may be NULL, and gets the inks that were chosen.
bool image_to_bytes(const Image *image, Look look, Annotation *annotation, uint8_t *bytes,
                    Error *error);
// 8-bit formats are tone-mapped and need three channels. The annotation may be NULL. Float formats
// hold the values as they are, and take no background.
bool image_write(const Image *image, Look look, const Annotation *annotation, Output output,
                 Error *error);

// A grey PNG of one channel times `scale`, which the file records. What 16 bits cannot hold is 0.
bool image_write_steps(const Image *image, double scale, Output output, Error *error);
// A PNG that is white where the channel is not 0.
bool image_write_mask(const Image *image, Output output, Error *error);
