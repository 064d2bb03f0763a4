#include "render/tiles.h"

// Within a tile the order is a Z curve, so that a work-group of any size covers a patch.
#define Z4(at) (at), (at) + 1, (at) + 0x10000, (at) + 0x10001
#define Z16(at) Z4(at), Z4((at) + 2), Z4((at) + 0x20000), Z4((at) + 0x20002)
#define Z64(at) Z16(at), Z16((at) + 4), Z16((at) + 0x40000), Z16((at) + 0x40004)
static const uint32_t z_curve[] = {Z64(0), Z64(8), Z64(0x80000), Z64(0x80008)};
_Static_assert(COUNT_OF(z_curve) == TILE_PIXELS, "the curve covers a tile");

// Tiles that follow each other in a square find much of the scene in the cache.
enum { PATCH_SIDE = 4, LEAST_PATCHES = 32 };

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

TileOrder tile_order(Window film, uint32_t side) {
    const uint32_t across = (uint32_t)divide_up(film.width, side);
    const uint32_t count = across * (uint32_t)divide_up(film.height, side);
    const uint32_t patch_side = count >= LEAST_PATCHES * PATCH_SIDE * PATCH_SIDE ? PATCH_SIDE : 1;
    const uint32_t patches = count / (patch_side * patch_side);
    // Steps of the golden ratio spread most evenly, and visit every patch if they are coprime.
    uint32_t stride = (uint32_t)(patches * 0.6180339887);
    while (common_divisor(patches, stride) != 1)
        stride++;
    return (TileOrder){film, side, across, count, patch_side, stride};
}

Window tile_window(const TileOrder *order, uint32_t index) {
    const uint32_t size = order->patch_side * order->patch_side;
    const uint32_t patches = order->count / size;
    const uint32_t patch = index / size;
    const uint32_t tile =
        patch < patches
            ? (uint32_t)((uint64_t)patch * order->stride % patches) * size + index % size
            : index;
    // The tiles are counted column by column, in bands as high as a patch.
    const uint32_t top = tile / (order->patch_side * order->across) * order->patch_side;
    const uint32_t rows =
        (uint32_t)count_min(order->patch_side, order->count / order->across - top);
    const uint32_t place = tile - top * order->across;
    const uint32_t x = place / rows * order->side;
    const uint32_t y = (top + place % rows) * order->side;
    return (Window){x, y, (uint32_t)count_min(order->side, order->film.width - x),
                    (uint32_t)count_min(order->side, order->film.height - y)};
}

uint32_t tile_list_pixels(const TileOrder *order, uint32_t index, uint32_t *pixels) {
    const Window tile = tile_window(order, index);
    const uint32_t corner = (order->film.x + tile.x) | (order->film.y + tile.y) << 16;
    if (tile.width * tile.height == TILE_PIXELS) {
        for (uint32_t i = 0; i < TILE_PIXELS; i++)
            pixels[i] = corner + z_curve[i];
        return TILE_PIXELS;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < order->side * order->side; i++) {
        if ((z_curve[i] & 0xFFFF) < tile.width && z_curve[i] >> 16 < tile.height)
            pixels[count++] = corner + z_curve[i];
    }
    return count;
}
