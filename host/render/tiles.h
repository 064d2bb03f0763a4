// The film in square tiles, which keep like rays together. Their order spreads patches of them
// evenly over the image, so that every launch costs about the same.
#pragma once

#include "shot/shot.h"

// Those of the largest tile.
enum { TILE_SIDE = NOISE_BLOCK, TILE_PIXELS = TILE_SIDE * TILE_SIDE };

typedef struct {
    Window film;
    uint32_t side, across, count;
    uint32_t patch_side, stride; // in tiles, and from one patch to the next
} TileOrder;

// `side` is a power of two.
TileOrder tile_order(Window film, uint32_t side);

// Within the film, whose edges may cut it short.
Window tile_window(const TileOrder *order, uint32_t index);

// Writes the tile's pixels, each as x | y << 16 in the whole image, and returns their number.
uint32_t tile_list_pixels(const TileOrder *order, uint32_t index, uint32_t *pixels);

// Of such a pixel, in the film's arrays.
static inline size_t film_index(Window film, uint32_t pixel) {
    return (size_t)((pixel >> 16) - film.y) * film.width + (pixel & 0xFFFF) - film.x;
}
