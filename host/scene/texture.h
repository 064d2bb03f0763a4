// Pictures on surfaces.
#pragma once

#include "image/image_read.h"

// Of all bitmaps together.
#define MAX_TEXELS UINT32_MAX

typedef enum { TEXTURE_REPEATS, TEXTURE_CLAMPS, TEXTURE_MIRRORS } TextureWrap;

typedef struct {
    uint32_t bitmap;
    uint32_t role; // one of the ROLE_ constants of shared.h
    uint32_t uv_set;
    TextureWrap wrap[2];
    bool is_nearest;
    bool may_be_heights;    // a "bump map"; loading turns heights into normals
    double transform[2][3]; // rows, applied to (u, v, 1)
    double strength;        // of a normal map
} Texture;

bool texture_is_srgb(const Texture *texture);

static inline Texture texture_of(uint32_t bitmap, uint32_t role) {
    return (Texture){bitmap, role, .transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}
