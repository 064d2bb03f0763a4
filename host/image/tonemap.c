#include "image/tonemap.h"

#include <math.h>

// Khronos PBR Neutral: colours stay as they are up to a knee, then ease toward white.
static void neutral(float rgb[3]) {
    const float fresnel = 0.04F; // the reflection that any glossy surface adds to its colour
    const float knee = 0.8F - fresnel;
    const float desaturation = 0.15F;

    const float least = fminf(rgb[0], fminf(rgb[1], rgb[2]));
    const float offset = least <= 2 * fresnel ? least - least * least / (4 * fresnel) : fresnel;
    for (int i = 0; i < 3; i++)
        rgb[i] -= offset;
    const float peak = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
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
// before the curve, so that a bright colour fades to white without changing its hue.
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
        const float x = fminf(fmaxf((log2f(rgb[i] / 0.18F) + 10) / 16.5F, 0), 1);
        rgb[i] = 0;
        for (int power = 0; power < 7; power++)
            rgb[i] = rgb[i] * x + curve[power];
    }
    transform(outset, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = powf(fmaxf(rgb[i], 0), 2.2F);
}

static uint8_t srgb_byte(float linear) {
    if (!(linear > 0))
        return 0;
    if (linear >= 1)
        return 255;
    const float encoded =
        linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(255 * encoded);
}

void tonemap_pixel(Look look, const float linear[3], uint8_t srgb[3]) {
    float rgb[3] = {look.gain * linear[0], look.gain * linear[1], look.gain * linear[2]};
    if (look.tonemap == TONEMAP_NEUTRAL)
        neutral(rgb);
    else if (look.tonemap == TONEMAP_AGX)
        agx(rgb);
    for (int i = 0; i < 3; i++)
        srgb[i] = srgb_byte(rgb[i]);
}

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}
