// A key to the colours of particles, drawn in a corner of an 8-bit picture.
#pragma once

#include "image/colormap.h"

#include <stddef.h>

typedef struct {
    char title[64];
    bool is_ramp;
    Colormap colormap;
    double range[2];
    struct {
        char label[16];
        Vec3 color;
    } entries[24];
    size_t count;
} Legend;

typedef struct {
    uint8_t *bytes;
    uint32_t width, height, channels;
} Canvas;

void legend_draw(const Legend *legend, Canvas canvas);
