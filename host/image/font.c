#include "image/font.h"

#ifdef HAVE_FREETYPE
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include <math.h>
#include <stdlib.h>

// From cmake/Font.cmake.
extern const unsigned char cltrace_font[];
extern const unsigned cltrace_font_size;

// FreeType's places have y up, and count in 64ths of a pixel.
#define SUBPIXELS 64

struct Font {
    FT_Library library;
    FT_Face face;
};

bool font_open(Font **font, Error *error) {
    Font *own = *font = calloc(1, sizeof *own);
    if (own && !FT_Init_FreeType(&own->library) &&
        !FT_New_Memory_Face(own->library, cltrace_font, cltrace_font_size, 0, &own->face))
        return true;
    font_close(own);
    *font = NULL;
    return FAIL_NO_MEMORY(error);
}

void font_close(Font *font) {
    if (font)
        FT_Done_FreeType(font->library);
    free(font);
}

// Loads a character into the face's slot, in the font's own units. `pen` moves past it, and its
// start is returned. One that cannot be loaded leaves the slot empty.
static FT_Pos load_glyph(FT_Face face, const Label *label, size_t index, FT_Pos *pen) {
    const FT_UInt glyph = FT_Get_Char_Index(face, label->codes[index]);
    FT_Vector kerning = {0};
    if (index > 0)
        FT_Get_Kerning(face, FT_Get_Char_Index(face, label->codes[index - 1]), glyph,
                       FT_KERNING_UNSCALED, &kerning);
    if (FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE))
        face->glyph->outline = (FT_Outline){0};
    const FT_Pos start = *pen + kerning.x;
    *pen = start + face->glyph->advance.x;
    return start;
}

double font_width(Font *font, const Label *label) {
    FT_Pos pen = 0;
    for (size_t i = 0; i < label->count; i++)
        load_glyph(font->face, label, i, &pen);
    return (double)pen / font->face->units_per_EM;
}

typedef struct {
    Paint paint;
    int64_t x, y; // the pixel corner at the outline's origin
} Filling;

static void blend_spans(int y, int count, const FT_Span *spans, void *context) {
    const Filling *job = context;
    for (int i = 0; i < count; i++)
        canvas_blend(job->paint.canvas, job->x + spans[i].x, job->y - 1 - y, spans[i].len,
                     job->paint.srgb, spans[i].coverage / 255.0);
}

// Outlines stay near their own origin, since spans have only 16 bits.
static void fill_outline(Font *font, FT_Outline *outline, Spot origin, Paint paint) {
    Filling job = {paint, llrint(origin.x), llrint(origin.y)};
    const FT_Pos spread = lrint(SUBPIXELS * paint.spread);
    if (spread > 0)
        FT_Outline_Embolden(outline, 2 * spread);
    FT_Outline_Translate(outline, lrint(SUBPIXELS * (origin.x - (double)job.x)) - spread,
                         lrint(SUBPIXELS * ((double)job.y - origin.y)) - spread);
    FT_Outline_Render(font->library, outline,
                      &(FT_Raster_Params){.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT,
                                          .gray_spans = blend_spans,
                                          .user = &job});
}

void font_write(Font *font, const Label *label, Spot start, double size, bool is_turned,
                Paint paint) {
    const double pixels_per_unit = size / font->face->units_per_EM;
    const FT_Fixed scale = lrint(0x10000 * SUBPIXELS * pixels_per_unit);
    const FT_Matrix matrix =
        is_turned ? (FT_Matrix){0, -scale, scale, 0} : (FT_Matrix){scale, 0, 0, scale};
    FT_Pos pen = 0;
    for (size_t i = 0; i < label->count; i++) {
        const double along = pixels_per_unit * (double)load_glyph(font->face, label, i, &pen);
        FT_Outline_Transform(&font->face->glyph->outline, &matrix);
        // A baseline between two pixels is sharp.
        fill_outline(font, &font->face->glyph->outline,
                     is_turned ? (Spot){round(start.x), start.y - along}
                               : (Spot){start.x + along, round(start.y)},
                     paint);
    }
}

void font_fill_polygon(Font *font, const Spot *corners, size_t count, Paint paint) {
    FT_Outline outline;
    if (FT_Outline_New(font->library, (FT_UInt)count, 1, &outline))
        return;
    outline.contours[0] = (uint8_t)(count - 1);
    for (size_t i = 0; i < count; i++) {
        outline.tags[i] = FT_CURVE_TAG_ON;
        outline.points[i] = (FT_Vector){lrint(SUBPIXELS * (corners[i].x - corners[0].x)),
                                        lrint(SUBPIXELS * (corners[0].y - corners[i].y))};
    }
    fill_outline(font, &outline, corners[0], paint);
    FT_Outline_Done(font->library, &outline);
}
#else
// With no font to open, the rest are never called.
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool font_open(Font **font, Error *error) {
    *font = NULL;
    return FAIL_LEFT_OUT(error, "annotation", "libfreetype-dev and fonts-dejavu-core");
}

void font_close(Font *font) {
}

double font_width(Font *font, const Label *label) {
    return 0;
}

void font_write(Font *font, const Label *label, Spot start, double size, bool is_turned,
                Paint paint) {
}

void font_fill_polygon(Font *font, const Spot *corners, size_t count, Paint paint) {
}
#endif
