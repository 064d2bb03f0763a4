#include "reference/sky.h"

#include "scene/environment_map.h"

static double smooth_step(double s) {
    return s < 0 ? 0 : s > 1 ? 1 : 3 * s * s - 2 * s * s * s;
}

// docs/scene-format.md gives the studio's formula.
static Vec3 studio(Vec3 direction, double rotate, bool is_seen_directly) {
    static const struct {
        double longitude, width, latitude, height;
        Vec3 radiance;
    } lamps[] = {
        {-1, 62, 49, 46, {5.2, 5.1, 4.9}},
        {102, 20, 24, 40, {2.0, 2.1, 2.2}},
        {182, 44, 21, 34, {2.4, 2.4, 2.4}},
        {-96, 24, 24, 40, {2.4, 2.4, 2.4}},
    };
    if (is_seen_directly)
        return vec3_scale(vec3(0.80, 0.82, 0.86), 1 + 0.5 * direction.y);
    const double longitude = atan2(direction.x, direction.z) * 180 / M_PI - rotate;
    const double latitude = atan2(direction.y, hypot(direction.x, direction.z)) * 180 / M_PI;
    Vec3 radiance =
        vec3_scale(vec3(0.97, 1, 1.05), latitude > 0 ? 0.55 - 0.37 * smooth_step(latitude / 35)
                                                     : 0.03 + 0.37 * smooth_step(-latitude / 50));
    for (size_t i = 0; i < COUNT_OF(lamps); i++) {
        const double across =
            lamps[i].width / 2 - fabs(remainder(longitude - lamps[i].longitude, 360));
        const double up = lamps[i].height / 2 - fabs(latitude - lamps[i].latitude);
        radiance = vec3_step(radiance, lamps[i].radiance,
                             smooth_step(across / 6 + 0.5) * smooth_step(up / 6 + 0.5));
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

Vec3 reference_sky(const Shot *shot, Vec3 direction, bool is_seen_directly) {
    // A quarter turn takes the up axis to the sky's +Y.
    if (shot->up_axis != 1)
        direction =
            turned_about(direction, shot->up_axis == 2 ? vec3(-1, 0, 0) : vec3(0, 0, 1), 90);
    const Environment *environment = &shot->environment;
    const double up = (direction.y + 1) / 2;
    Vec3 radiance = vec3_step(vec3_scale(environment->bottom, 1 - up), environment->top, up);
    if (environment->kind == ENVIRONMENT_STUDIO)
        radiance = studio(direction, environment->rotate, is_seen_directly);
    else if (environment->kind == ENVIRONMENT_MAP)
        radiance = map_radiance(&environment->map->image, direction, environment->rotate);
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
