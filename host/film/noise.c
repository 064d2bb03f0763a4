// Adaptive sampling, by the spread that kernels/entry_film.cl notes for each pixel.
#include "film/noise.h"

#include "shared.h"

// A pixel that has not yet met a rare, bright path looks smooth. Stopping all such pixels, and
// going on with those that have, would lose that light. So the pixels around it, and its whole
// block, have a say in its variance.
#define OWN_SHARE 0.3
#define NEIGHBOURS_SHARE 0.55
#define BLOCKS_SHARE 0.15
// A pixel with fewer samples, or cheaper ones, must get further under the limit, since more of them
// would gain much for little.
#define DEAR_COUNT 256.0
#define DEAR_BOUNCES 1.2
#define CAMERA_RAY_IN_BOUNCES 0.15

static double mean_variance(const Rendering *film, Window window) {
    double sum = 0;
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        for (uint32_t x = window.x; x < window.x + window.width; x++)
            sum += image_pixel(&film->layers[LAYER_SPREAD], x, y)[SPREAD_VARIANCE];
    }
    return sum / (window.width * window.height);
}

// Within its block, so that a crop of whole blocks is judged as the whole image is.
static Window neighbourhood(Window block, uint32_t x, uint32_t y) {
    const uint32_t left = x - (x > block.x);
    const uint32_t top = y - (y > block.y);
    return (Window){left, top, (uint32_t)count_min(x + 2, block.x + block.width) - left,
                    (uint32_t)count_min(y + 2, block.y + block.height) - top};
}

void retire_smooth_pixels(Rendering *film, Window block, double limit) {
    const double blocks_variance = mean_variance(film, block);
    for (uint32_t i = 0; i < block.width * block.height; i++) {
        const uint32_t x = block.x + i % block.width;
        const uint32_t y = block.y + i / block.width;
        uint32_t *count = &film->counts[(size_t)y * film->window.width + x];
        if (*count & PIXEL_IS_DONE)
            continue;
        const float *spread = image_pixel(&film->layers[LAYER_SPREAD], x, y);
        // Nothing tells how rare the light is of a surface that has had none.
        const float *color = image_pixel(&film->layers[CLTRACE_PASS_COLOR], x, y);
        if (spread[SPREAD_BOUNCES] > 0 && color[0] + color[1] + color[2] == 0)
            continue;
        const double variance = OWN_SHARE * spread[SPREAD_VARIANCE] +
                                BLOCKS_SHARE * blocks_variance +
                                NEIGHBOURS_SHARE * mean_variance(film, neighbourhood(block, x, y));
        const double cost = (spread[SPREAD_BOUNCES] + CAMERA_RAY_IN_BOUNCES) / DEAR_BOUNCES;
        if (variance / *count <= limit * limit * smaller(1, *count / DEAR_COUNT) * smaller(1, cost))
            *count |= PIXEL_IS_DONE;
    }
}
