// From linear radiance to the bytes of an sRGB picture.
#pragma once

#include <stdint.h>

typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL } Tonemap;

void tonemap_pixel(Tonemap tonemap, const float linear[3], uint8_t srgb[3]);

float srgb_to_linear(float encoded);
