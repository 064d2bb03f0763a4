#include "image/annotation.h"

#include "image/legend_draw.h"
#include "image/ticks.h"
#include "image/triad.h"

// In ems.
#define EDGE 0.8      // between a note and the picture's edge
#define CLEARANCE 0.9 // between a note and the subject
#define BAR_THICKNESS 0.25
#define SCALE_BAR_HEIGHT 1.55

// That is 8 points in a picture of 4 by 3 that is printed 10 cm wide.
static double em_of(const Annotation *annotation) {
    const double width = annotation->width;
    const double height = annotation->height;
    return smaller(sqrt(width * height) / 31, smaller(width, height) / 20);
}

static bool is_upright(const Annotation *annotation) {
    return annotation->style.legend_side <= SIDE_LEFT;
}

static Extent draw_legend(const Pen *pen, const Annotation *annotation) {
    const Extent page = {annotation->width / pen->em, annotation->height / pen->em};
    const Extent room = is_upright(annotation)
                            ? (Extent){0.3 * page.width, page.height - 2 * EDGE}
                            : (Extent){page.width - 2 * EDGE, 0.25 * page.height};
    return legend_draw(pen, &annotation->legend, is_upright(annotation), room);
}

static Extent draw_axes(const Pen *pen, const Annotation *annotation) {
    const Pen middle = pen_moved(pen, TRIAD_SIZE / 2, TRIAD_SIZE / 2);
    if (pen->canvas)
        triad_draw(&middle, annotation->axes);
    return (Extent){TRIAD_SIZE, TRIAD_SIZE};
}

static Extent draw_scale_bar(const Pen *pen, const Annotation *annotation) {
    const RoundLength bar =
        round_length(annotation->width / 4.0 * annotation->pixel_length, annotation->unit);
    if (bar.length == 0)
        return (Extent){0, SCALE_BAR_HEIGHT};
    const Label text = label_of(bar.text);
    const double length = bar.length / annotation->pixel_length / pen->em;
    const double width = larger(length, font_width(pen->font, &text));
    pen_write(pen, &text, (Spot){width / 2, 0.55}, 0.5);
    // Three edges lie between pixels. The last falls where the length puts it.
    Pen corner = pen_moved(pen, (width - length) / 2, SCALE_BAR_HEIGHT);
    corner.origin = (Spot){round(corner.origin.x), round(corner.origin.y)};
    const double top = -ceil(BAR_THICKNESS * pen->em) / pen->em;
    pen_polygon(&corner, (const Spot[]){{0, 0}, {length, 0}, {length, top}, {0, top}}, 4, pen->ink);
    return (Extent){width, SCALE_BAR_HEIGHT};
}

static Extent (*const drawers[NOTE_COUNT])(const Pen *, const Annotation *) = {
    draw_legend, draw_axes, draw_scale_bar};

// Returns what is left of the page.
static Rect place_legend(Side side, Rect page, double em, AnnotationLayout *layout) {
    Rect *place = &layout->places[NOTE_LEGEND];
    const bool is_beside = side <= SIDE_LEFT;
    const double depth = EDGE * em + (is_beside ? place->width : place->height);
    place->x = is_beside ? (side == SIDE_LEFT ? EDGE * em : page.width - depth)
                         : (page.width - place->width) / 2;
    place->y = is_beside ? (page.height - place->height) / 2
                         : (side == SIDE_TOP ? EDGE * em : page.height - depth);
    layout->insets[side] = depth + CLEARANCE * em;
    return (Rect){side == SIDE_LEFT ? depth : 0, side == SIDE_TOP ? depth : 0,
                  page.width - (is_beside ? depth : 0), page.height - (is_beside ? 0 : depth)};
}

static AnnotationLayout lay_out(const Annotation *annotation, Font *font) {
    const double em = em_of(annotation);
    AnnotationLayout layout = {0};
    for (Note note = 0; note < NOTE_COUNT; note++) {
        if (annotation->has[note]) {
            const Extent size = drawers[note](&(Pen){font, .em = em}, annotation);
            layout.places[note] = (Rect){0, 0, size.width * em, size.height * em};
        }
    }
    Rect rest = {0, 0, annotation->width, annotation->height};
    if (annotation->has[NOTE_LEGEND])
        rest = place_legend(annotation->style.legend_side, rest, em, &layout);
    double *insets = layout.insets;
    if (annotation->has[NOTE_SCALE_BAR]) {
        Rect *bar = &layout.places[NOTE_SCALE_BAR];
        bar->x = rest.x + rest.width - EDGE * em - bar->width;
        bar->y = rest.y + rest.height - EDGE * em - bar->height;
        insets[SIDE_BOTTOM] = annotation->height - bar->y + CLEARANCE / 2 * em;
    }
    // Their square has a border of its own. They take their room where there is more to spare.
    if (annotation->has[NOTE_AXES]) {
        Rect *axes = &layout.places[NOTE_AXES];
        axes->x = rest.x + EDGE / 4 * em;
        axes->y = rest.y + rest.height - EDGE / 4 * em - axes->height;
        if (rest.width > rest.height)
            insets[SIDE_LEFT] = axes->x + axes->width + EDGE / 4 * em;
        else
            insets[SIDE_BOTTOM] = annotation->height - axes->y + EDGE / 4 * em;
    }
    return layout;
}

bool annotation_lay_out(const Annotation *annotation, AnnotationLayout *layout, Error *error) {
    Font *font = NULL;
    if (!font_open(&font, error))
        return false;
    *layout = lay_out(annotation, font);
    font_close(font);
    return true;
}

static void draw_note(Annotation *annotation, Note note, Rect place, Pen pen) {
    const Ground ground = canvas_ground(pen.canvas, place);
    Ink *ink = &annotation->style.inks[note];
    if (ground.is_busy)
        *ink = INK_ON_PANEL;
    else if (*ink == INK_UNCHOSEN)
        *ink = ground.is_dark ? INK_LIGHT : INK_DARK;
    pen.ink = *ink == INK_LIGHT ? 0xFFFFFF : 0;
    if (*ink == INK_ON_PANEL) {
        const double border = note == NOTE_AXES ? EDGE / 8 : EDGE / 2;
        pen_fill(&pen,
                 (Rect){-border, -border, place.width / pen.em + 2 * border,
                        place.height / pen.em + 2 * border},
                 0xFFFFFF);
    }
    // On white paper it vanishes, and on a dark slide it keeps the ink legible.
    pen.draws_halo = *ink == INK_DARK && ground.is_clear;
    if (pen.draws_halo)
        drawers[note](&pen, annotation);
    pen.draws_halo = false;
    drawers[note](&pen, annotation);
}

bool annotation_draw(Annotation *annotation, Canvas canvas, Error *error) {
    Font *font = NULL;
    if (annotation_is_empty(annotation))
        return true;
    if (!font_open(&font, error))
        return false;
    const AnnotationLayout layout = lay_out(annotation, font);
    for (Note note = 0; note < NOTE_COUNT; note++) {
        const Rect place = layout.places[note];
        if (annotation->has[note])
            draw_note(annotation, note, place,
                      (Pen){font, &canvas, {place.x, place.y}, em_of(annotation)});
    }
    font_close(font);
    return true;
}
