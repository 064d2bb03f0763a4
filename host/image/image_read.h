#pragma once

#include "base/file_bytes.h"
#include "image/image.h"

// Reads linear RGB from a .hdr, .exr or .pfm file. After a failure there is nothing to free.
bool image_read_float(const char *path, Image *image, Error *error);

// PNG, JPEG, WebP, TGA or BMP, told by content. It may rearrange the bytes. After a failure there
// is nothing to free.
bool bitmap_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error);
// Its two steps. The first gives the size that the header claims, and the second needs
// bitmap_room() bytes for it.
bool bitmap_measure(Bytes bytes, const char *name, Bitmap *bitmap, Error *error);
bool bitmap_decode_into(Bytes bytes, const char *name, const Bitmap *bitmap, Error *error);
// How many pixels its header claims, or 0 if that cannot be read.
uint64_t bitmap_pixel_count(Bytes bytes);
