// The coders and decoders behind image_read.h and image_write.h.
#pragma once

#include "base/file_bytes.h"
#include "image/channels.h"
#include "image/image.h"

#include <stdio.h>

// They may change the bytes. `name` is for messages. The result is linear RGB, and must be freed
// even after a failure.
typedef bool FloatDecoder(Bytes bytes, const char *name, Image *image, Error *error);
FloatDecoder pfm_decode, radiance_decode, exr_decode;

// Refuses a size past the limit before any memory is spent on it.
bool image_check_size(int64_t width, int64_t height, const char *name, Error *error);

// Refuses more pixels than so many bytes can hold, at the format's tightest packing.
bool image_check_bytes(int64_t pixels, Bytes bytes, uint32_t pixels_per_byte, const char *name,
                       Error *error);

// With no memory in the bitmap, it gives only the size.
bool stb_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error);
// For a file whose header is sound. Fails for one that is rare or damaged, which libpng then reads.
bool png_decode_usual(Bytes file, const Bitmap *bitmap);

// `bytes` have the shape's size and channels, and are sRGB unless they are grey. A value takes
// `value_bytes`, the highest first. The comment may be NULL.
bool png_write(FILE *stream, const Image *shape, size_t value_bytes, const uint8_t *bytes,
               const char *comment);
bool pfm_write(FILE *stream, const Image *image);
bool exr_write(FILE *stream, const void *layered);
// For ZIP compression. Returns its size, or 0 on failure.
size_t exr_write_header(FILE *stream, const Layered *layered);
bool exr_decode_layers(Bytes bytes, const char *name, Layered *layered, Error *error);
