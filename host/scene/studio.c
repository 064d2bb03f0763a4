// Metal needs edges to reflect, so there is a horizon, and softboxes with dark walls between them.
// The backdrop darkens toward the floor, where the usual camera looks, so that a white model is
// brighter than what lies behind it.
#include "scene/studio.h"

// In degrees. Longitude goes from +Z toward +X.
static const struct {
    double longitude[2], latitude[2];
    Vec3 radiance;
} softboxes[] = {{{-32, 30}, {26, 72}, {5.2, 5.1, 4.9}},
                 {{92, 112}, {4, 44}, {2.0, 2.1, 2.2}},
                 {{160, 204}, {4, 38}, {2.4, 2.4, 2.4}},
                 {{-108, -84}, {4, 44}, {2.4, 2.4, 2.4}}};
#define SOFTBOX_EDGE 3

static double ease(double from, double to, double x) {
    const double share = smaller(larger((x - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

static double within(const double ends[2], double x) {
    return ease(ends[0] - SOFTBOX_EDGE, ends[0] + SOFTBOX_EDGE, x) *
           ease(ends[1] + SOFTBOX_EDGE, ends[1] - SOFTBOX_EDGE, x);
}

// The walls darken toward the ceiling, and the ground toward the horizon.
static double room_brightness(double latitude) {
    return latitude > 0 ? 0.55 - 0.37 * ease(0, 35, latitude)
                        : 0.03 + 0.37 * ease(0, -50, latitude);
}

bool studio_map(Image *map, Error *error) {
    enum { WIDTH = 256, HEIGHT = 128 };
    if (!image_create(map, WIDTH, HEIGHT, 3, error))
        return false;
    for (uint32_t y = 0; y < HEIGHT; y++) {
        const double latitude = 90 - 180 * (y + 0.5) / HEIGHT;
        const Vec3 room = vec3_scale(vec3(0.97, 1, 1.05), room_brightness(latitude));
        for (uint32_t x = 0; x < WIDTH; x++)
            vec3_store(image_pixel(map, x, y), room);
        for (size_t i = 0; i < COUNT_OF(softboxes); i++) {
            const double share = within(softboxes[i].latitude, latitude);
            for (uint32_t x = 0; share > 0 && x < WIDTH; x++) {
                const double longitude =
                    remainder(-360 * (x + 0.5) / WIDTH - softboxes[i].longitude[0], 360) +
                    softboxes[i].longitude[0];
                float *texel = image_pixel(map, x, y);
                vec3_store(texel, vec3_step(vec3_widen(texel), softboxes[i].radiance,
                                            share * within(softboxes[i].longitude, longitude)));
            }
        }
    }
    return true;
}

Environment studio_backdrop(void) {
    const Vec3 middle = vec3(0.80, 0.82, 0.86);
    return (Environment){.bottom = vec3_scale(middle, 0.5), .top = vec3_scale(middle, 1.5)};
}
