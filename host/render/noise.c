// Adaptive sampling. A pixel that has not yet met a rare, bright path looks smooth. Stopping all
// such pixels, and going on with those that have, would lose that light. So a pixel goes on while a
// neighbour is noisy, and a whole block while one of its noisy pixels holds a firefly.
#include "render/noise.h"

// Error is relative to the pixel's brightness, or to about this where it is darker.
#define DARK 0.1
#define FIREFLY_RATIO 8

typedef enum { SMOOTH, NOISY, FIREFLY } Verdict;

static Verdict judge_pixel(const Rendering *film, size_t index, double limit) {
    const uint32_t count = film->counts[index];
    if (count & PIXEL_IS_DONE)
        return SMOOTH;
    const float *color = film->color.values + index * film->color.channels;
    const float *spread = film->spread.values + 2 * index;
    const double brightness = ((double)color[0] + color[1] + color[2]) / 3;
    const double alpha = film->contents & HAS_ALPHA ? color[3] : 1;
    // As in the kernel, alpha is part of what varies.
    const double mean = brightness + alpha - 1;
    const double squared_error = (spread[0] - mean * mean) / (count - 1);
    const double scale = brightness * brightness + DARK * DARK + (1 - alpha) * (1 - alpha);
    if (squared_error <= limit * limit * scale)
        return SMOOTH;
    return spread[1] > FIREFLY_RATIO * (brightness + DARK) ? FIREFLY : NOISY;
}

static void judge_block(Rendering *film, uint32_t left, uint32_t top, double limit) {
    const uint32_t width = (uint32_t)count_min(NOISE_BLOCK, film->window.width - left);
    const uint32_t height = (uint32_t)count_min(NOISE_BLOCK, film->window.height - top);
    // A bit for each pixel that goes on, with a border of one.
    uint32_t rows[NOISE_BLOCK + 2] = {0};
    for (uint32_t i = 0; i < width * height; i++) {
        const uint32_t x = i % width;
        const uint32_t y = i / width;
        const Verdict verdict =
            judge_pixel(film, (size_t)(top + y) * film->window.width + left + x, limit);
        if (verdict == FIREFLY)
            return;
        for (uint32_t row = y; verdict == NOISY && row < y + 3; row++)
            rows[row] |= 7U << x;
    }
    for (uint32_t i = 0; i < width * height; i++) {
        if (!(rows[i / width + 1] >> (i % width + 1) & 1))
            film->counts[(size_t)(top + i / width) * film->window.width + left + i % width] |=
                PIXEL_IS_DONE;
    }
}

void retire_smooth_pixels(Rendering *film, double limit) {
    for (uint32_t top = 0; top < film->window.height; top += NOISE_BLOCK) {
        for (uint32_t left = 0; left < film->window.width; left += NOISE_BLOCK)
            judge_block(film, left, top, limit);
    }
}
