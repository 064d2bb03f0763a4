// The order in which pixels are rendered: in square patches, so that neighbouring lanes trace like
// rays, and with the patches spread evenly, so that every launch costs about the same.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    uint64_t patch_count, stride;
    uint64_t position; // counts the pixels of whole patches, even where the image cuts them off
} PixelOrder;

PixelOrder pixel_order_start(uint32_t width, uint32_t height);

// Writes the next `count` pixels, each as x | y << 16. That many must be left.
void pixel_order_take(PixelOrder *order, uint32_t count, uint32_t *pixels);
