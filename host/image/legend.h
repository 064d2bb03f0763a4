// A key to the colours of particles.
#pragma once

#include "image/colormap.h"

#include <stddef.h>

enum { LEGEND_CAPACITY = 48, LEGEND_LABEL_SIZE = 48, LEGEND_TITLE_SIZE = 128 };

// Its text is UTF-8. Any bytes are harmless, and so is a character that was cut in two.
typedef struct {
    char title[LEGEND_TITLE_SIZE];
    bool is_ramp;
    bool is_logarithmic; // both ends of the range are then above 0
    Colormap colormap;
    double range[2]; // the values at the start and the end of the colour map
    struct {
        char label[LEGEND_LABEL_SIZE];
        Vec3 color;             // linear
    } entries[LEGEND_CAPACITY]; // categories, which go under the ramp if there is one
    size_t count;
    bool has_more;    // categories than there is room for
    bool has_missing; // values, which have missing_color()
} Legend;

static inline Vec3 missing_color(void) {
    return vec3_all(0.35);
}
