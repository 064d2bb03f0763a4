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

Vec3 reference_sky(const Environment *environment, Vec3 direction, bool is_seen_directly) {
    const double up = (direction.y + 1) / 2;
    const Vec3 radiance =
        environment->kind == ENVIRONMENT_STUDIO
            ? studio(direction, environment->rotate, is_seen_directly)
            : vec3_step(vec3_scale(environment->bottom, 1 - up), environment->top, up);
    return vec3_scale(radiance, environment->strength);
}
