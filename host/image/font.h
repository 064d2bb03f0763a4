// The font that is built into the library, and the filling of outlines, both by FreeType.
#pragma once

#include "base/error.h"
#include "image/canvas.h"
#include "image/label.h"

typedef struct Font Font;

// A font serves one thread.
bool font_open(Font **font, Error *error);
void font_close(Font *font);

// In ems. Nothing is hinted, so it holds at every size.
double font_width(Font *font, const Label *label);

typedef struct {
    double x, y;
} Spot;

typedef struct {
    const Canvas *canvas;
    uint32_t srgb;
    double spread; // pixels by which a shape is grown on every side
} Paint;

// From the start of the baseline, with `size` pixels to the em. Turned text reads upward.
void font_write(Font *font, const Label *label, Spot start, double size, bool is_turned,
                Paint paint);

enum { MOST_CORNERS = 48 };
void font_fill_polygon(Font *font, const Spot *corners, size_t count, Paint paint);
