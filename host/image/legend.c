#include "image/legend.h"

#include "base/array.h"
#include "image/tonemap.h"

#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

// Places are in the font's own units, from the legend's top left.
enum { LINE = 12, SWATCH = 9, PADDING = 5, RAMP_LINES = 9, INK = 0x202020, PAPER = 0xFFFFFF };

typedef struct {
    Canvas canvas;
    int zoom, left, top;
} Pen;

static void fill(const Pen *pen, int x, int y, int width, int height, uint32_t srgb) {
    const Canvas *canvas = &pen->canvas;
    const uint8_t bytes[4] = {(uint8_t)srgb, (uint8_t)(srgb >> 8), (uint8_t)(srgb >> 16),
                              UINT8_MAX};
    for (int row = pen->top + y * pen->zoom; row < pen->top + (y + height) * pen->zoom; row++) {
        for (int column = pen->left + x * pen->zoom; column < pen->left + (x + width) * pen->zoom;
             column++) {
            if ((uint32_t)row < canvas->height && (uint32_t)column < canvas->width)
                memcpy(canvas->bytes +
                           ((size_t)row * canvas->width + (size_t)column) * canvas->channels,
                       bytes, canvas->channels);
        }
    }
}

// Returns the text's width. Without a pen it only measures.
static int write_text(const Pen *pen, int x, int y, const char *text) {
    char ascii[64] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof ascii; i++)
        ascii[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    // Four corners for each stroke, of which the first two numbers are x and y.
    float strokes[800][4][4];
    const int count =
        pen ? stb_easy_font_print((float)x, (float)y, ascii, NULL, strokes, sizeof strokes) : 0;
    for (int i = 0; i < count; i++) {
        const float *low = strokes[i][0];
        const float *high = strokes[i][2];
        fill(pen, (int)low[0], (int)low[1], (int)(high[0] - low[0]), (int)(high[1] - low[1]), INK);
    }
    return stb_easy_font_width(ascii);
}

// Returns the width that the lines take.
static int draw_lines(const Pen *pen, const Legend *legend, int top) {
    int width = 0;
    for (int line = 0; line < (legend->is_ramp ? RAMP_LINES : (int)legend->count); line++) {
        char label[32] = "";
        if (!legend->is_ramp)
            snprintf(label, sizeof label, "%s", legend->entries[line].label);
        else if (line % 4 == 0)
            snprintf(label, sizeof label, "%.4g",
                     legend->range[1] +
                         (legend->range[0] - legend->range[1]) * line / (RAMP_LINES - 1));
        width = (int)larger(
            width,
            SWATCH + PADDING + write_text(pen, 2 * PADDING + SWATCH, top + line * LINE + 1, label));
        if (pen && !legend->is_ramp) {
            float linear[3];
            uint8_t srgb[3];
            vec3_store(linear, legend->entries[line].color);
            tonemap_pixel((Look){TONEMAP_NONE, 1}, linear, srgb);
            fill(pen, PADDING, top + line * LINE, SWATCH, SWATCH,
                 (uint32_t)(srgb[0] | srgb[1] << 8 | srgb[2] << 16));
        }
    }
    const int length = (RAMP_LINES - 1) * LINE;
    for (int y = 0; pen && legend->is_ramp && y <= length; y++)
        fill(pen, PADDING, top + SWATCH / 2 + y, SWATCH, 1,
             colormap_srgb(legend->colormap, 1 - (double)y / length));
    return width;
}

void legend_draw(const Legend *legend, Canvas canvas) {
    const int lines = legend->is_ramp ? RAMP_LINES : (int)legend->count;
    if (lines == 0)
        return;
    const int top = PADDING + (legend->title[0] ? LINE : 0);
    const int width = 2 * PADDING + (int)larger(draw_lines(NULL, legend, top),
                                                write_text(NULL, 0, 0, legend->title));
    const int height = top + lines * LINE + PADDING - (LINE - SWATCH);
    const int zoom = (int)count_max(1, (count_min(canvas.width, canvas.height) + 200) / 400);
    const Pen pen = {canvas, zoom, (int)canvas.width - (width + PADDING) * zoom,
                     (int)canvas.height - (height + PADDING) * zoom};
    fill(&pen, 0, 0, width, height, PAPER);
    write_text(&pen, PADDING, PADDING, legend->title);
    draw_lines(&pen, legend, top);
}
