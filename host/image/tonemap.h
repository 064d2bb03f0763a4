// From linear radiance to the bytes of an sRGB picture.
#pragma once

#include "image/image.h"

typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL, TONEMAP_AGX } Tonemap;

typedef struct {
    Tonemap tonemap;
    float gain; // applied first
} Look;

void tonemap_pixel(Look look, const float linear[3], uint8_t srgb[3]);

// As tonemap_pixel, for 3 or 4 channels. Alpha goes from premultiplied to straight.
void tonemap_image(Look look, const Image *image, uint8_t *bytes);

float srgb_to_linear(float encoded);
