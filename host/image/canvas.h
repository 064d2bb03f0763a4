// The bytes of an 8-bit picture, or of a crop of it, as something to draw on. Places are in the
// pixels of the whole picture, from its top left. Colours are sRGB bytes, red lowest.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes; // with straight alpha, if there are four channels
    uint32_t width, height, channels;
    uint32_t left, top; // of the crop
} Canvas;

typedef struct {
    double x, y, width, height;
} Rect;

// Lays the colour over a run of pixels in one row.
void canvas_blend(const Canvas *canvas, int64_t x, int64_t y, int64_t length, uint32_t srgb,
                  double opacity);

typedef struct {
    bool is_dark;
    bool is_busy;  // text would be hard to read on it
    bool is_clear; // there is no telling what will be behind it
} Ground;

// What lies in that part. Clear pixels count as white paper.
Ground canvas_ground(const Canvas *canvas, Rect part);
