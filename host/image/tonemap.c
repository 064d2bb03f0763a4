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

static uint8_t srgb_byte(float linear) {
    if (!(linear > 0))
        return 0;
    if (linear >= 1)
        return 255;
    const float encoded =
        linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(255 * encoded);
}

void tonemap_pixel(Tonemap tonemap, const float linear[3], uint8_t srgb[3]) {
    float rgb[3] = {linear[0], linear[1], linear[2]};
    if (tonemap == TONEMAP_NEUTRAL)
        neutral(rgb);
    for (int i = 0; i < 3; i++)
        srgb[i] = srgb_byte(rgb[i]);
}

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}
