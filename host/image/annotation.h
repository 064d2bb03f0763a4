// What is drawn over an 8-bit picture: a legend along one side, and axes and a scale bar in the
// lower corners of the rest. All sizes follow the picture's, so its shape alone decides the layout.
#pragma once

#include "base/error.h"
#include "image/canvas.h"
#include "image/legend.h"

typedef enum { SIDE_RIGHT, SIDE_LEFT, SIDE_BOTTOM, SIDE_TOP, SIDE_COUNT } Side;
typedef enum { NOTE_LEGEND, NOTE_AXES, NOTE_SCALE_BAR, NOTE_COUNT } Note;
typedef enum { INK_UNCHOSEN, INK_DARK, INK_LIGHT, INK_ON_PANEL } Ink;

// What a movie keeps from one picture to the next.
typedef struct {
    Side legend_side;
    Ink inks[NOTE_COUNT];
} AnnotationStyle;

// Zeroed, it is empty.
typedef struct {
    bool has[NOTE_COUNT];
    uint32_t width, height; // of the whole picture
    uint32_t left, top;     // of its crop
    AnnotationStyle style;
    Legend legend;
    Vec3 axes[3];        // how far x, y and z each point right, up and toward the viewer
    double pixel_length; // a pixel's width in the scene's units
    double unit;         // in metres, or 0
} Annotation;

static inline bool annotation_is_empty(const Annotation *annotation) {
    return !annotation->has[NOTE_LEGEND] && !annotation->has[NOTE_AXES] &&
           !annotation->has[NOTE_SCALE_BAR];
}

// In pixels.
typedef struct {
    Rect places[NOTE_COUNT];
    double insets[SIDE_COUNT]; // from each side, to where the subject is clear of them all
} AnnotationLayout;

bool annotation_lay_out(const Annotation *annotation, AnnotationLayout *layout, Error *error);
// Inks that are unchosen are chosen by what the canvas shows. A panel is added wherever it is
// needed.
bool annotation_draw(Annotation *annotation, Canvas canvas, Error *error);
