#include "render/pixel_order.h"

#include "base/array.h"

enum { PATCH_SIDE = 8, PATCH_PIXELS = PATCH_SIDE * PATCH_SIDE };

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// Within a patch the order is a Z curve, so that a work-group of any size covers a tile.
static uint32_t even_bits(uint32_t index) {
    return (index & 1) | (index >> 1 & 2) | (index >> 2 & 4);
}

PixelOrder pixel_order_start(uint32_t width, uint32_t height) {
    const uint64_t count = divide_up(width, PATCH_SIDE) * divide_up(height, PATCH_SIDE);
    // Steps of the golden ratio spread most evenly, and visit every patch if they are coprime.
    uint64_t stride = (uint64_t)((double)count * 0.6180339887);
    while (common_divisor(count, stride) != 1)
        stride++;
    return (PixelOrder){width, height, count, stride, 0};
}

void pixel_order_take(PixelOrder *order, uint32_t count, uint32_t *pixels) {
    const uint64_t across = divide_up(order->width, PATCH_SIDE);
    for (uint32_t taken = 0; taken < count;) {
        const uint64_t patch = order->position / PATCH_PIXELS * order->stride % order->patch_count;
        const uint32_t left = (uint32_t)(patch % across) * PATCH_SIDE;
        const uint32_t top = (uint32_t)(patch / across) * PATCH_SIDE;
        do {
            const uint32_t within = order->position++ % PATCH_PIXELS;
            const uint32_t x = left + even_bits(within);
            const uint32_t y = top + even_bits(within >> 1);
            if (x < order->width && y < order->height)
                pixels[taken++] = x | y << 16;
        } while (taken < count && order->position % PATCH_PIXELS != 0);
    }
}
