#include "reference/sky.h"

// docs/scene-format.md gives the studio's formula.
static Vec3 studio(Vec3 direction, double rotate, bool is_seen_directly) {
    static const struct {
        Vec3 axis, radiance;
        double edge_cosine;
    } lamps[] = {
        {{-0.28, 0.768, 0.576}, {5.2, 5.0, 4.7}, 0.8},
        {{0.96, 0.168, 0.224}, {0.9, 1.0, 1.1}, 0.7},
        {{-0.36, 0.48, -0.8}, {2.0, 2.0, 2.0}, 0.8},
    };
    if (is_seen_directly)
        return vec3_scale(vec3(0.80, 0.82, 0.86), 1 + 0.15 * direction.y);
    Vec3 radiance = vec3_scale(vec3(0.34, 0.35, 0.37), 1 + 0.2 * direction.y);
    for (size_t i = 0; i < COUNT_OF(lamps); i++) {
        const Vec3 a = lamps[i].axis;
        const double angle = radians(rotate);
        const Vec3 axis =
            vec3(a.x * cos(angle) + a.z * sin(angle), a.y, a.z * cos(angle) - a.x * sin(angle));
        const double edge = lamps[i].edge_cosine;
        const double s = larger(0, (vec3_dot(direction, axis) - edge) / (1 - edge));
        radiance = vec3_step(radiance, lamps[i].radiance, 3 * s * s - 2 * s * s * s);
    }
    return radiance;
}

// Bilinear between the texels' middles, wrapping round and holding at the poles.
static Vec3 map_radiance(const Image *map, Vec3 direction, double rotate) {
    const double longitude = atan2(direction.x, -direction.z) + radians(fmod(rotate, 360));
    const double x = (longitude / (2 * M_PI) + 2.5) * map->width - 0.5;
    const double y = acos(fmin(fmax(direction.y, -1), 1)) / M_PI * map->height - 0.5;
    Vec3 sum = vec3_all(0);
    for (int corner = 0; corner < 4; corner++) {
        const double column = floor(x) + (corner & 1);
        const double row = floor(y) + (corner >> 1);
        const float *rgb = image_pixel(map, (uint32_t)column % map->width,
                                       (uint32_t)fmin(fmax(row, 0), map->height - 1));
        sum = vec3_step(sum, vec3(rgb[0], rgb[1], rgb[2]),
                        (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    return sum;
}

Vec3 reference_sky(const Environment *environment, Vec3 direction, bool is_seen_directly) {
    const double up = (direction.y + 1) / 2;
    Vec3 radiance = vec3_step(vec3_scale(environment->bottom, 1 - up), environment->top, up);
    if (environment->kind == ENVIRONMENT_STUDIO)
        radiance = studio(direction, environment->rotate, is_seen_directly);
    else if (environment->kind == ENVIRONMENT_MAP)
        radiance = map_radiance(&environment->map, direction, environment->rotate);
    return vec3_scale(radiance, environment->strength);
}

Vec3 reference_suns(const Scene *scene, Vec3 direction) {
    Vec3 radiance = vec3_all(0);
    for (size_t i = 0; i < scene->lamps.count; i++) {
        const Lamp *sun = &scene->lamps.items[i];
        if (vec3_dot(direction, sun->direction) > cos(radians(sun->outer)))
            radiance =
                vec3_step(radiance, sun->color, 1 / (M_PI * pow(sin(radians(sun->outer)), 2)));
    }
    return radiance;
}
