// Colours for numbers and for categories.
#pragma once

#include "base/vec3.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    COLORMAP_VIRIDIS,
    COLORMAP_PLASMA,
    COLORMAP_MAGMA,
    COLORMAP_INFERNO,
    COLORMAP_CIVIDIS,
    COLORMAP_COOLWARM
} Colormap;

// sRGB bytes, red lowest, for a share from 0 to 1.
uint32_t colormap_srgb(Colormap colormap, double share);
Vec3 color_from_srgb(uint32_t srgb);
uint32_t color_to_srgb(Vec3 color);

enum { CATEGORY_COUNT = 10 };
// Linear. They repeat after CATEGORY_COUNT.
Vec3 category_color(uint64_t index);
