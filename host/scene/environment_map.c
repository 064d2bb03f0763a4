#include "scene/environment_map.h"

#include "image/image_read.h"

void environment_adopt(Environment *environment, Image map) {
    // Lossy compression leaves negative texels, and a sun that overflowed a half leaves infinite
    // ones, which keep the brightest value that the map holds.
    float brightest = 0;
    for (size_t i = 0; i < image_value_count(&map); i++) {
        if (map.values[i] > brightest && map.values[i] <= MAX_RADIANCE)
            brightest = map.values[i];
    }
    for (size_t i = 0; i < image_value_count(&map); i++)
        map.values[i] = (float)smaller(larger(map.values[i], 0), brightest);
    image_free(&environment->map);
    *environment = (Environment){.kind = ENVIRONMENT_MAP, .map = map, .strength = 1};
}

bool environment_load(const char *path, Environment *environment, Error *error) {
    Image map;
    const bool ok = image_read_float(path, &map, error);
    if (ok)
        environment_adopt(environment, map);
    return ok;
}

// A dim room with a warm key lamp, a cool fill and a rim light. Each fades from its middle to
// nothing at the angle whose cosine is `edge`.
static Vec3 studio_radiance(Vec3 direction) {
    static const struct {
        Vec3 axis;
        double edge;
        Vec3 peak;
    } softboxes[] = {{{-0.28, 0.768, 0.576}, 0.8, {5.2, 5.0, 4.7}},
                     {{0.96, 0.168, 0.224}, 0.7, {0.9, 1.0, 1.1}},
                     {{-0.36, 0.48, -0.8}, 0.8, {2, 2, 2}}};
    Vec3 sum = vec3_scale(vec3(0.34, 0.35, 0.37), 1 + 0.2 * direction.y);
    for (size_t i = 0; i < COUNT_OF(softboxes); i++) {
        const double inside =
            (vec3_dot(direction, softboxes[i].axis) - softboxes[i].edge) / (1 - softboxes[i].edge);
        if (inside > 0)
            sum = vec3_step(sum, softboxes[i].peak, inside * inside * (3 - 2 * inside));
    }
    return sum;
}

bool studio_map(Image *map, Error *error) {
    enum { WIDTH = 256, HEIGHT = 128 };
    if (!image_create(map, WIDTH, HEIGHT, 3, error))
        return false;
    Vec3 around[WIDTH];
    for (uint32_t x = 0; x < WIDTH; x++) {
        const double longitude = 2 * M_PI * ((x + 0.5) / WIDTH - 0.5);
        around[x] = vec3(sin(longitude), 0, -cos(longitude));
    }
    for (uint32_t y = 0; y < HEIGHT; y++) {
        const double from_top = M_PI * (y + 0.5) / HEIGHT;
        const double ring = sin(from_top);
        const Vec3 level = vec3(0, cos(from_top), 0);
        for (uint32_t x = 0; x < WIDTH; x++) {
            const Vec3 radiance = studio_radiance(vec3_step(level, around[x], ring));
            for (int channel = 0; channel < 3; channel++)
                image_pixel(map, x, y)[channel] = (float)vec3_axis(radiance, channel);
        }
    }
    return true;
}

Environment studio_backdrop(void) {
    const Vec3 middle = vec3(0.80, 0.82, 0.86);
    return (Environment){.bottom = vec3_scale(middle, 0.85), .top = vec3_scale(middle, 1.15)};
}
