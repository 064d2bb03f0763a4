// Moves listed pixels between the host's film and the form that they have on a device.
#pragma once

#include "film/rendering.h"
#include "shared.h"

typedef struct {
    uint32_t *pixels; // each as x | y << 16 in the whole image
    uint32_t count;
} PixelList;

// The floats of one pixel on a device.
uint32_t film_pixel_words(const Rendering *film);

void film_pack(Rendering *film, PixelList list, float *words);
// The pixels then have `count` samples.
void film_unpack(Rendering *film, PixelList list, const float *words, uint32_t count);
// Distances are divided by `scale`.
void film_unpack_center_aovs(Rendering *film, PixelList list, const PackedHit *hits, double scale);
