// Scales bitmaps down.
#pragma once

#include "image/image.h"

// The size, in the same proportions, whose sides are at most `most_side`. 0 is no limit.
Bitmap bitmap_fitted(Bitmap bitmap, uint32_t most_side);

typedef struct {
    bool is_srgb;         // so the mean is taken of the light
    bool weighs_by_alpha; // so the colour of what is transparent does not bleed
} TexelMeaning;

// Each texel of `small` gets the mean of the area that it covers.
bool bitmap_shrink(const Bitmap *large, TexelMeaning meaning, const Bitmap *small, Error *error);
