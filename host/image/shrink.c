#include "image/shrink.h"

#include "base/array.h"
#include "image/colormap.h"

#include <stdlib.h>
#include <string.h>

// Red, green and blue times their weight, that weight, alpha, and the area.
enum { WEIGHT = 3, ALPHA, AREA, SUM_COUNT };
// Keeps the colour of an area that is all transparent.
#define LEAST_WEIGHT 1e-4F

Bitmap bitmap_fitted(Bitmap bitmap, uint32_t most_side) {
    const uint64_t side = count_max(bitmap.width, bitmap.height);
    const uint64_t fitted = most_side ? count_min(side, most_side) : side;
    return (Bitmap){(uint32_t)count_max((bitmap.width * fitted + side / 2) / side, 1),
                    (uint32_t)count_max((bitmap.height * fitted + side / 2) / side, 1)};
}

// Along an axis, in units of which a small texel has `large` and a large one `small`.
typedef struct {
    size_t large, small;
} Axis;

static size_t first_covered(Axis axis, size_t index) {
    return index * axis.large / axis.small;
}

// Of the small texel `index` and the large one `covered`; 0 past its end.
static float overlap(Axis axis, size_t index, size_t covered) {
    const size_t start = count_max(index * axis.large, covered * axis.small);
    const size_t end = count_min((index + 1) * axis.large, (covered + 1) * axis.small);
    return end > start ? (float)(end - start) : 0;
}

typedef struct {
    float values[UINT8_MAX + 1], weights[UINT8_MAX + 1]; // by a colour's byte, and by alpha's
} Tables;

static void add_row(const Tables *tables, const uint8_t *rgba, size_t width, float share,
                    float (*restrict columns)[SUM_COUNT]) {
    for (size_t x = 0; x < width; x++, rgba += 4) {
        const float weight = share * tables->weights[rgba[3]];
        for (int channel = 0; channel < 3; channel++)
            columns[x][channel] += weight * tables->values[rgba[channel]];
        columns[x][WEIGHT] += weight;
        columns[x][ALPHA] += share * (float)rgba[3];
        columns[x][AREA] += share;
    }
}

static void store_mean(const float *sums, bool is_srgb, uint8_t *rgba) {
    const Vec3 mean = vec3_scale(vec3(sums[0], sums[1], sums[2]), 1 / sums[WEIGHT]);
    const uint32_t srgb = is_srgb ? color_to_srgb(mean) : 0;
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = (uint8_t)(is_srgb ? srgb >> 8 * channel : lrint(vec3_axis(mean, channel)));
    rgba[3] = (uint8_t)lrintf(sums[ALPHA] / sums[AREA]);
}

bool bitmap_shrink(const Bitmap *large, TexelMeaning meaning, const Bitmap *small, Error *error) {
    float(*columns)[SUM_COUNT] = malloc(large->width * sizeof *columns);
    if (!columns)
        return FAIL_NO_MEMORY(error);
    Tables tables;
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        tables.values[byte] = (float)(meaning.is_srgb ? color_from_srgb(byte).x : byte);
        tables.weights[byte] = meaning.weighs_by_alpha ? (float)byte + LEAST_WEIGHT : 1;
    }
    const Axis across = {large->width, small->width};
    const Axis down = {large->height, small->height};
    for (size_t y = 0; y < small->height; y++) {
        memset(columns, 0, large->width * sizeof *columns);
        for (size_t row = first_covered(down, y); overlap(down, y, row) > 0; row++)
            add_row(&tables, large->rgba + 4 * row * large->width, large->width,
                    overlap(down, y, row), columns);
        for (size_t x = 0; x < small->width; x++) {
            float sums[SUM_COUNT] = {0};
            for (size_t column = first_covered(across, x); overlap(across, x, column) > 0;
                 column++) {
                for (int i = 0; i < SUM_COUNT; i++)
                    sums[i] += overlap(across, x, column) * columns[column][i];
            }
            store_mean(sums, meaning.is_srgb, small->rgba + 4 * (y * small->width + x));
        }
    }
    free(columns);
    return true;
}
