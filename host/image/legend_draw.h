// Lays out a legend and draws it. Lengths are in ems.
#pragma once

#include "image/legend.h"
#include "image/pen.h"

typedef struct {
    double width, height;
} Extent;

// From the pen's origin, within the room if that can be: its type shrinks a little, and then long
// names are shortened. An upright one suits the left or right of a picture. Returns what it takes.
Extent legend_draw(const Pen *pen, const Legend *legend, bool is_upright, Extent room);
