#include "image/pen.h"

#include "base/vec3.h"

// In ems.
#define HALF_DIGIT_HEIGHT 0.365
#define LINE_WIDTH 0.06
#define HALO_WIDTH 0.07

static Spot in_pixels(const Pen *pen, double x, double y) {
    return (Spot){pen->origin.x + x * pen->em, pen->origin.y + y * pen->em};
}

static Paint paint_of(const Pen *pen, uint32_t srgb) {
    return pen->draws_halo ? (Paint){pen->canvas, 0xFFFFFF, HALO_WIDTH * pen->em}
                           : (Paint){pen->canvas, srgb};
}

Pen pen_moved(const Pen *pen, double x, double y) {
    Pen moved = *pen;
    moved.origin = in_pixels(pen, x, y);
    return moved;
}

void pen_write(const Pen *pen, const Label *label, Spot at, double anchor) {
    if (pen->canvas)
        font_write(
            pen->font, label,
            in_pixels(pen, at.x - anchor * font_width(pen->font, label), at.y + HALF_DIGIT_HEIGHT),
            pen->em, false, paint_of(pen, pen->ink));
}

void pen_write_turned(const Pen *pen, const Label *label, Spot at) {
    if (pen->canvas)
        font_write(
            pen->font, label,
            in_pixels(pen, at.x + HALF_DIGIT_HEIGHT, at.y + font_width(pen->font, label) / 2),
            pen->em, true, paint_of(pen, pen->ink));
}

Label pen_fit(const Pen *pen, const Label *label, double width) {
    Label fitted = *label;
    for (size_t kept = label->count; kept > 0 && font_width(pen->font, &fitted) > width;)
        fitted = label_shortened(label, --kept);
    return fitted;
}

static void fill_pixels(const Pen *pen, Rect rect, uint32_t srgb) {
    const Spot corners[] = {{rect.x, rect.y},
                            {rect.x + rect.width, rect.y},
                            {rect.x + rect.width, rect.y + rect.height},
                            {rect.x, rect.y + rect.height}};
    if (pen->canvas)
        font_fill_polygon(pen->font, corners, COUNT_OF(corners), paint_of(pen, srgb));
}

static Rect whole_pixels(const Pen *pen, Rect rect) {
    const Spot low = in_pixels(pen, rect.x, rect.y);
    const Spot high = in_pixels(pen, rect.x + rect.width, rect.y + rect.height);
    return (Rect){round(low.x), round(low.y), larger(round(high.x) - round(low.x), 1),
                  larger(round(high.y) - round(low.y), 1)};
}

static double line_pixels(const Pen *pen) {
    return larger(round(LINE_WIDTH * pen->em), 1);
}

void pen_fill(const Pen *pen, Rect rect, uint32_t srgb) {
    fill_pixels(pen, whole_pixels(pen, rect), srgb);
}

void pen_rule(const Pen *pen, Spot start, double length, bool runs_down) {
    const double line = line_pixels(pen);
    const double half = line / 2 / pen->em;
    const Rect along = runs_down ? (Rect){start.x - half, start.y, 0, length}
                                 : (Rect){start.x, start.y - half, length, 0};
    Rect pixels = whole_pixels(pen, along);
    *(runs_down ? &pixels.width : &pixels.height) = line;
    fill_pixels(pen, pixels, pen->ink);
}

// Its sides lie where rules at the rectangle's edges would, so that an end tick meets its corner.
void pen_frame(const Pen *pen, Rect rect) {
    const double half = line_pixels(pen) / 2 / pen->em;
    for (int side = 0; side < 2; side++) {
        pen_rule(pen, (Spot){rect.x - half, rect.y + side * rect.height}, rect.width + 2 * half,
                 false);
        pen_rule(pen, (Spot){rect.x + side * rect.width, rect.y - half}, rect.height + 2 * half,
                 true);
    }
}

void pen_polygon(const Pen *pen, const Spot *corners, size_t count, uint32_t srgb) {
    Spot pixels[MOST_CORNERS];
    for (size_t i = 0; i < count; i++)
        pixels[i] = in_pixels(pen, corners[i].x, corners[i].y);
    if (pen->canvas)
        font_fill_polygon(pen->font, pixels, count, paint_of(pen, srgb));
}
