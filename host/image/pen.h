// Draws text and shapes in ems from an origin, so that a layout holds at every size of picture.
#pragma once

#include "image/font.h"

typedef struct {
    Font *font;
    const Canvas *canvas; // with NULL, nothing is drawn
    Spot origin;          // in pixels
    double em;            // likewise
    uint32_t ink;
    bool draws_halo; // all is then white, and a little larger
} Pen;

Pen pen_moved(const Pen *pen, double x, double y);

// `at` is half way up a digit. `anchor` is the share of the text that comes before it.
void pen_write(const Pen *pen, const Label *label, Spot at, double anchor);
// Centred, and reading upward.
void pen_write_turned(const Pen *pen, const Label *label, Spot at);
// Shortened if need be.
Label pen_fit(const Pen *pen, const Label *label, double width);

// Its edges go to the nearest pixels, and it is at least one thick.
void pen_fill(const Pen *pen, Rect rect, uint32_t srgb);
// A line in ink round the rectangle.
void pen_frame(const Pen *pen, Rect rect);
// A line in ink that runs right or down from `start`, as thick as a frame.
void pen_rule(const Pen *pen, Spot start, double length, bool runs_down);
void pen_polygon(const Pen *pen, const Spot *corners, size_t count, uint32_t srgb);
