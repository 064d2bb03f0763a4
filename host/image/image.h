// A picture of linear floats.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t width, height;
    uint32_t channels; // with 4, the colour is premultiplied by alpha
    float *values;     // rows from the top
} Image;

// It starts black.
bool image_create(Image *image, uint32_t width, uint32_t height, uint32_t channels, Error *error);
void image_free(Image *image);

static inline size_t image_value_count(const Image *image) {
    return (size_t)image->width * image->height * image->channels;
}

static inline float *image_pixel(const Image *image, uint32_t x, uint32_t y) {
    return image->values + ((size_t)y * image->width + x) * image->channels;
}

typedef struct {
    uint32_t width, height;
    uint8_t *rgba; // rows from the top, with straight alpha
} Bitmap;

// The bytes that decoding it needs, in whole texels: one more for each row, and 8 at the end.
static inline size_t bitmap_room(const Bitmap *bitmap) {
    return 4 * ((size_t)bitmap->width * bitmap->height + (bitmap->height + 3) / 4 + 2);
}
