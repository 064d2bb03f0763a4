// An axis-aligned box of doubles.
#pragma once

#include "base/vec3.h"

#include <stdbool.h>

typedef struct {
    Vec3 min, max;
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){vec3_all(INFINITY), vec3_all(-INFINITY)};
}

static inline bool bounds_is_empty(Bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline Bounds bounds_around(Vec3 center, double radius) {
    const Vec3 reach = vec3_all(fabs(radius));
    return (Bounds){vec3_sub(center, reach), vec3_add(center, reach)};
}

static inline Vec3 bounds_center(Bounds bounds) {
    return vec3_scale(vec3_add(bounds.min, bounds.max), 0.5);
}

static inline double bounds_diagonal(Bounds bounds) {
    return bounds_is_empty(bounds) ? 0 : vec3_distance(bounds.min, bounds.max);
}

// Strictly.
static inline bool bounds_hold(Bounds bounds, Vec3 point) {
    const Vec3 inside = vec3_min(vec3_sub(point, bounds.min), vec3_sub(bounds.max, point));
    return inside.x > 0 && inside.y > 0 && inside.z > 0;
}
