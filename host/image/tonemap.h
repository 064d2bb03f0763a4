// From linear radiance to the bytes of an sRGB picture.
#pragma once

#include "image/image.h"

typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL, TONEMAP_AGX } Tonemap;

typedef struct {
    Tonemap tonemap;
    float gain; // applied first
    // It goes behind a picture with alpha, after the tone map.
    bool has_background;
    float background[3];
} Look;

void tonemap_pixel(Look look, const float linear[3], uint8_t srgb[3]);

static inline uint32_t shown_channels(Look look, const Image *image) {
    return look.has_background && image->channels == 4 ? 3 : image->channels;
}

// Puts the background behind an image with alpha, with no tone map.
void put_background(Look look, const Image *image, float *rgb);

// As tonemap_pixel, for 3 or 4 channels. Alpha goes from premultiplied to straight, or gives way to
// the background.
void tonemap_image(Look look, const Image *image, uint8_t *bytes);

float srgb_to_linear(float encoded);
