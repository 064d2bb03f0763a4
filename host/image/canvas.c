#include "image/canvas.h"

#include "image/colormap.h"

#include <stddef.h>

// NULL outside the crop.
static uint8_t *pixel_at(const Canvas *canvas, int64_t x, int64_t y) {
    const uint64_t column = (uint64_t)(x - canvas->left);
    const uint64_t row = (uint64_t)(y - canvas->top);
    return column < canvas->width && row < canvas->height
               ? canvas->bytes + (row * canvas->width + column) * canvas->channels
               : NULL;
}

static double alpha_of(const Canvas *canvas, const uint8_t *pixel) {
    return canvas->channels == 4 ? pixel[3] / 255.0 : 1;
}

void canvas_blend(const Canvas *canvas, int64_t x, int64_t y, int64_t length, uint32_t srgb,
                  double opacity) {
    for (int64_t column = x; opacity > 0 && column < x + length; column++) {
        uint8_t *pixel = pixel_at(canvas, column, y);
        if (!pixel)
            continue;
        const double kept = alpha_of(canvas, pixel) * (1 - opacity);
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)lrint(((srgb >> 8 * i & 0xFF) * opacity + pixel[i] * kept) /
                                      (opacity + kept));
        if (canvas->channels == 4)
            pixel[3] = (uint8_t)lrint(255 * (opacity + kept));
    }
}

Ground canvas_ground(const Canvas *canvas, Rect part) {
    enum { GRID = 32 };
    Vec3 colors[GRID * GRID];
    Vec3 sum = {0};
    double alpha_sum = 0;
    int count = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        const int row = i / GRID;
        const uint8_t *pixel =
            pixel_at(canvas, (int64_t)(part.x + part.width * (i % GRID + 0.5) / GRID),
                     (int64_t)(part.y + part.height * (row + 0.5) / GRID));
        if (!pixel)
            continue;
        const double alpha = alpha_of(canvas, pixel);
        colors[count] =
            vec3_step(vec3_all(255 * (1 - alpha)), vec3(pixel[0], pixel[1], pixel[2]), alpha);
        sum = vec3_add(sum, colors[count++]);
        alpha_sum += alpha;
    }
    if (count == 0)
        return (Ground){0};
    const Vec3 mean = vec3_scale(sum, 1.0 / count);
    int unlike = 0;
    for (int i = 0; i < count; i++)
        unlike += vec3_magnitude(vec3_sub(colors[i], mean)) > 56;
    const Vec3 linear =
        color_from_srgb((uint32_t)mean.x | (uint32_t)mean.y << 8 | (uint32_t)mean.z << 16);
    // Black and white have equal contrast with a luminance of 0.18.
    return (Ground){vec3_dot(linear, vec3(0.2126, 0.7152, 0.0722)) < 0.18, unlike > count / 25,
                    alpha_sum < 0.9 * count};
}
