// From linear radiance to the bytes of an sRGB picture.
#pragma once

#include <stdint.h>

typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL, TONEMAP_AGX } Tonemap;

typedef struct {
    Tonemap tonemap;
    float gain; // applied first
} Look;

void tonemap_pixel(Look look, const float linear[3], uint8_t srgb[3]);

float srgb_to_linear(float encoded);
