#include "image/tonemap.h"

#include <math.h>
#include <string.h>

#define AGX_GAMMA 2.2F

// fminf and fmaxf would be calls.
static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float greater(float a, float b) {
    return a > b ? a : b;
}

// Khronos PBR Neutral: colours stay as they are up to a knee, then ease toward white.
static inline void neutral(float rgb[3]) {
    const float fresnel = 0.04F; // the reflection that any glossy surface adds to its colour
    const float knee = 0.8F - fresnel;
    const float desaturation = 0.15F;

    const float least = lesser(rgb[0], lesser(rgb[1], rgb[2]));
    const float dark = lesser(2 * fresnel, least);
    const float offset = dark - dark * dark * (1 / (4 * fresnel));
    for (int i = 0; i < 3; i++)
        rgb[i] -= offset;
    const float peak = greater(rgb[0], greater(rgb[1], rgb[2]));
    if (peak <= knee)
        return;
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const float kept = 1 / (desaturation * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++)
        rgb[i] = new_peak * (kept * rgb[i] / peak + 1 - kept);
}

static void transform(const float matrix[3][3], float rgb[3]) {
    const float given[3] = {rgb[0], rgb[1], rgb[2]};
    for (int row = 0; row < 3; row++)
        rgb[row] =
            matrix[row][0] * given[0] + matrix[row][1] * given[1] + matrix[row][2] * given[2];
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve. The primaries are drawn in
// before the curve, so that a bright colour fades to white without changing its hue. The result is
// still to be raised to AGX_GAMMA.
static void agx(float rgb[3]) {
    static const float inset[3][3] = {{0.8424791F, 0.0784336F, 0.0792237F},
                                      {0.0423282F, 0.8784686F, 0.0791661F},
                                      {0.0423757F, 0.0784336F, 0.8791430F}};
    static const float outset[3][3] = {{1.1968790F, -0.0980209F, -0.0990297F},
                                       {-0.0528969F, 1.1519031F, -0.0989612F},
                                       {-0.0529716F, -0.0980435F, 1.1510737F}};
    static const float curve[] = {15.5F, -40.14F, 31.96F, -6.868F, 0.4298F, 0.1191F, -0.00232F};
    transform(inset, rgb);
    for (int i = 0; i < 3; i++) {
        // From 10 stops below middle grey to 6.5 above.
        const float x = lesser(greater((log2f(rgb[i] / 0.18F) + 10) / 16.5F, 0), 1);
        rgb[i] = 0;
        for (int power = 0; power < 7; power++)
            rgb[i] = rgb[i] * x + curve[power];
    }
    transform(outset, rgb);
}

static inline void map_tones(Look look, const float linear[3], float rgb[3]) {
    for (int i = 0; i < 3; i++)
        rgb[i] = look.gain * linear[i];
    if (look.tonemap == TONEMAP_NEUTRAL)
        neutral(rgb);
    else if (look.tonemap == TONEMAP_AGX)
        agx(rgb);
}

static uint8_t srgb_byte(Tonemap tonemap, float mapped) {
    if (!(mapped > 0))
        return 0;
    if (mapped >= 1)
        return 255;
    const float linear = tonemap == TONEMAP_AGX ? powf(mapped, AGX_GAMMA) : mapped;
    const float encoded =
        linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(255 * encoded);
}

void tonemap_pixel(Look look, const float linear[3], uint8_t srgb[3]) {
    float rgb[3];
    map_tones(look, linear, rgb);
    for (int i = 0; i < 3; i++)
        srgb[i] = srgb_byte(look.tonemap, rgb[i]);
}

// srgb_byte, by the leading bits of the floats from 2^-13, which gives 0, up to 1. No bin is so
// wide that its byte rises twice.
enum { DARKEST_BITS = 114 << 23, ONE_BITS = 127 << 23, INFINITY_BITS = 255 << 23 };
enum { BIN_SHIFT = 14, BIN_COUNT = ((ONE_BITS - DARKEST_BITS) >> BIN_SHIFT) + 1 };
typedef struct {
    uint8_t first_bytes[BIN_COUNT];
    int32_t ends[256]; // the bits of the least float that gives a higher byte
} ByteTable;

static void fill_table(Tonemap tonemap, ByteTable *table) {
    for (int byte = 0, bin = 0; byte < 256; byte++) {
        int32_t low = DARKEST_BITS;
        int32_t high = ONE_BITS + 1;
        while (high - low > 1) {
            const int32_t middle = low + (high - low) / 2;
            float value = 0;
            memcpy(&value, &middle, sizeof value);
            *(srgb_byte(tonemap, value) > byte ? &high : &low) = middle;
        }
        table->ends[byte] = high;
        for (; bin < BIN_COUNT && DARKEST_BITS + (bin << BIN_SHIFT) < high; bin++)
            table->first_bytes[bin] = (uint8_t)byte;
    }
}

static uint8_t table_byte(const ByteTable *table, float mapped) {
    int32_t bits = 0;
    memcpy(&bits, &mapped, sizeof bits);
    // As integers, which takes no branch. Negative numbers are below, and NaN is above infinity.
    bits = bits < DARKEST_BITS || bits > INFINITY_BITS ? DARKEST_BITS : bits;
    bits = bits < ONE_BITS ? bits : ONE_BITS;
    const uint8_t byte = table->first_bytes[(bits - DARKEST_BITS) >> BIN_SHIFT];
    return (uint8_t)(byte + (bits >= table->ends[byte]));
}

void put_background(Look look, const Image *image, float *rgb) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const float *pixel = image->values + 4 * i;
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * i + channel] = pixel[channel] + (1 - pixel[3]) * look.background[channel];
    }
}

// `rgb` is what map_tones gave, and stays in those terms.
static void cover_background(Look look, float alpha, float rgb[3]) {
    const bool is_agx = look.tonemap == TONEMAP_AGX;
    for (int i = 0; i < 3; i++) {
        const float own = lesser(greater(rgb[i], 0), 1);
        rgb[i] = alpha * (is_agx ? powf(own, AGX_GAMMA) : own) + (1 - alpha) * look.background[i];
        rgb[i] = is_agx ? powf(rgb[i], 1 / AGX_GAMMA) : rgb[i];
    }
}

void tonemap_image(Look look, const Image *image, uint8_t *bytes) {
    ByteTable table;
    fill_table(look.tonemap, &table);
    const size_t count = (size_t)image->width * image->height;
    const size_t channels = image->channels;
    const size_t shown = shown_channels(look, image);
    const float *values = image->values;
#pragma omp parallel for if (count > 3000000)
    for (size_t i = 0; i < count; i++) {
        const float alpha = channels == 4 ? greater(lesser(values[4 * i + 3], 1), 0) : 1;
        Look own = look;
        own.gain = alpha > 0 ? look.gain / alpha : 0;
        float rgb[3];
        map_tones(own, values + i * channels, rgb);
        if (shown == 4)
            bytes[4 * i + 3] = (uint8_t)lrintf(255 * alpha);
        else if (alpha < 1)
            cover_background(look, alpha, rgb);
        memcpy(bytes + i * shown,
               (uint8_t[]){table_byte(&table, rgb[0]), table_byte(&table, rgb[1]),
                           table_byte(&table, rgb[2])},
               3);
    }
}

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}
