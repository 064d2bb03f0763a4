// Affine maps, in doubles.
#pragma once

#include "base/vec3.h"

#include <stdbool.h>

typedef struct {
    Vec3 x, y, z; // where the axes go
    Vec3 shift;
} Transform;

static inline Transform transform_of(Vec3 scale, Vec3 shift) {
    return (Transform){{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, shift};
}

static inline Transform transform_identity(void) {
    return transform_of(vec3_all(1), vec3_all(0));
}

static inline Vec3 transform_vector(const Transform *t, Vec3 v) {
    return vec3_step(vec3_step(vec3_scale(t->x, v.x), t->y, v.y), t->z, v.z);
}

static inline Vec3 transform_point(const Transform *t, Vec3 p) {
    return vec3_add(transform_vector(t, p), t->shift);
}

// By the transpose.
static inline Vec3 transform_back(const Transform *t, Vec3 v) {
    return vec3(vec3_dot(t->x, v), vec3_dot(t->y, v), vec3_dot(t->z, v));
}

static inline double transform_determinant(const Transform *t) {
    return vec3_dot(t->x, vec3_cross(t->y, t->z));
}

// Whether it keeps spheres round.
bool transform_scales_evenly(const Transform *t);
// Applies `inner`, then `outer`.
Transform transform_compose(Transform outer, Transform inner);
// Its linear part is the transpose of the inverse, times the determinant. It takes normals, even
// where there is no inverse.
Transform transform_cofactors(const Transform *t);
Transform transform_inverse(const Transform *t);
// The quaternion (x, y, z, w) may have any length.
Transform transform_from_quaternion(const double quaternion[4]);
// Scales, then turns, then shifts.
Transform transform_from_parts(Vec3 shift, const double quaternion[4], Vec3 scale);
// The reverse, which loses any shear. A mirror makes the scale along X negative.
void transform_split(const Transform *t, double quaternion[4], Vec3 *scale);
Transform transform_rotation(int axis, double degrees);
// From the first three rows of a matrix whose entry (row, column) is at row * row_step + column *
// column_step.
Transform transform_from_matrix(const double *entries, int row_step, int column_step);
