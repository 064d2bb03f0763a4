#include "image/colormap.h"

#include "image/tonemap.h"

// Samples of Matplotlib's maps, which are perceptually uniform but for the diverging coolwarm.
enum { STEPS = 16 };
static const uint32_t maps[][STEPS + 1] = {
    {0x540144, 0x6A1848, 0x7B2D47, 0x864042, 0x8B523B, 0x8D6333, 0x8E722C, 0x8E8226, 0x8C9121,
     0x88A01F, 0x80AE28, 0x73BC3F, 0x62C95E, 0x4BD484, 0x30DCAD, 0x19E2D8, 0x25E7FD},
    {0x87080D, 0x970531, 0xA1024C, 0xA70066, 0xA8037E, 0xA11195, 0x9523AA, 0x8735BC, 0x7847CC,
     0x6A5ADA, 0x5C6CE6, 0x4E80F0, 0x4095F8, 0x33ACFD, 0x27C5FD, 0x25DFF8, 0x21F9F0},
    {0x040000, 0x22080A, 0x47111D, 0x6B1036, 0x7C1251, 0x811C6A, 0x812683, 0x7F2E9C, 0x7937B7,
     0x6F41D0, 0x6352E7, 0x5C6BF5, 0x6189FC, 0x72A7FE, 0x88C4FE, 0xA3E2FD, 0xBFFDFC},
    {0x040000, 0x24070B, 0x4A0C21, 0x65093D, 0x6E1057, 0x6E1971, 0x6A228A, 0x612CA3, 0x5437BC,
     0x4446D2, 0x315AE4, 0x1D73F1, 0x098EF9, 0x11ACFC, 0x35CBF9, 0x69EAF2, 0xA4FFFC},
    {0x4E2200, 0x6A2E00, 0x6F381A, 0x6D4332, 0x6C4E43, 0x6D5A53, 0x6F6561, 0x73706F, 0x787C7D,
     0x78888C, 0x76949B, 0x72A0AB, 0x6CAEBC, 0x63BBCD, 0x58C9DE, 0x46D8F0, 0x38E8FE},
    {0xC04C3B, 0xD8684E, 0xEA8262, 0xF79A77, 0xFEB08D, 0xFEC2A3, 0xF9D0B9, 0xEDD9CC, 0xDCDCDD,
     0xC5D3EC, 0xACC4F5, 0x93B0F7, 0x7A98F4, 0x627DEB, 0x4B5FDD, 0x373BCA, 0x2604B4},
};

uint32_t colormap_srgb(Colormap colormap, double share) {
    const int step = (int)smaller(share * STEPS, STEPS - 1);
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double low = maps[colormap][step] >> shift & 0xFF;
        const double high = maps[colormap][step + 1] >> shift & 0xFF;
        mixed |= (uint32_t)lrint(low + (share * STEPS - step) * (high - low)) << shift;
    }
    return mixed;
}

Vec3 color_from_srgb(uint32_t srgb) {
    return vec3(srgb_to_linear((float)(srgb & 0xFF) / 255),
                srgb_to_linear((float)(srgb >> 8 & 0xFF) / 255),
                srgb_to_linear((float)(srgb >> 16 & 0xFF) / 255));
}

// Tableau's ten, dimmed so that none reflects all of a primary.
Vec3 category_color(uint64_t index) {
    static const uint32_t colors[CATEGORY_COUNT] = {0xB4771F, 0x0E7FFF, 0x2CA02C, 0x2827D6,
                                                    0xBD6794, 0x4B568C, 0xC277E3, 0x7F7F7F,
                                                    0x22BDBC, 0xCFBE17};
    return vec3_step(vec3_all(0.02), color_from_srgb(colors[index % CATEGORY_COUNT]), 0.83);
}

uint32_t color_to_srgb(Vec3 color) {
    float linear[3];
    uint8_t bytes[3];
    vec3_store(linear, color);
    tonemap_pixel((Look){TONEMAP_NONE, 1}, linear, bytes);
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}
