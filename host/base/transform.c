#include "base/transform.h"

#include <stddef.h>

Transform transform_compose(Transform outer, Transform inner) {
    return (Transform){transform_vector(&outer, inner.x), transform_vector(&outer, inner.y),
                       transform_vector(&outer, inner.z), transform_point(&outer, inner.shift)};
}

Transform transform_cofactors(const Transform *t) {
    return (Transform){vec3_cross(t->y, t->z), vec3_cross(t->z, t->x), vec3_cross(t->x, t->y)};
}

Transform transform_inverse(const Transform *t) {
    const Transform cofactors = transform_cofactors(t);
    const double scale = 1 / transform_determinant(t);
    return (Transform){transform_back(&cofactors, vec3(scale, 0, 0)),
                       transform_back(&cofactors, vec3(0, scale, 0)),
                       transform_back(&cofactors, vec3(0, 0, scale)),
                       transform_back(&cofactors, vec3_scale(t->shift, -scale))};
}

Transform transform_from_quaternion(const double quaternion[4]) {
    const Vec3 axis = vec3(quaternion[0], quaternion[1], quaternion[2]);
    const double norm = vec3_dot(axis, axis) + quaternion[3] * quaternion[3];
    Transform result = transform_identity();
    Vec3 *columns[] = {&result.x, &result.y, &result.z};
    for (int i = 0; i < 3 && norm > 0; i++) {
        const Vec3 swing = vec3_scale(vec3_cross(axis, *columns[i]), 2 / norm);
        *columns[i] =
            vec3_add(vec3_step(*columns[i], swing, quaternion[3]), vec3_cross(axis, swing));
    }
    return result;
}

Transform transform_from_parts(Vec3 shift, const double quaternion[4], Vec3 scale) {
    Transform result =
        transform_compose(transform_from_quaternion(quaternion), transform_of(scale, vec3_all(0)));
    result.shift = shift;
    return result;
}

void transform_split(const Transform *t, double quaternion[4], Vec3 *scale) {
    *scale = vec3(transform_determinant(t) < 0 ? -vec3_length(t->x) : vec3_length(t->x),
                  vec3_length(t->y), vec3_length(t->z));
    const Vec3 x = scale->x != 0 ? vec3_scale(t->x, 1 / scale->x) : axis_vector(0);
    const Vec3 y = scale->y != 0 ? vec3_scale(t->y, 1 / scale->y) : axis_vector(1);
    const Vec3 z = scale->z != 0 ? vec3_scale(t->z, 1 / scale->z) : axis_vector(2);
    // Each row is the quaternion times four times one of its own numbers. The largest is safest.
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    for (int i = 0; i < 4; i++)
        quaternion[i] = rows[best][i] / (2 * sqrt(rows[best][best]));
}

Transform transform_rotation(int axis, double degrees) {
    double quaternion[4] = {0, 0, 0, cos(radians(degrees) / 2)};
    quaternion[axis] = sin(radians(degrees) / 2);
    return transform_from_quaternion(quaternion);
}

Transform transform_from_matrix(const double *entries, int row_step, int column_step) {
    Vec3 columns[4];
    for (ptrdiff_t i = 0; i < 4; i++) {
        const double *top = entries + i * column_step;
        columns[i] = vec3(top[0], top[row_step], top[2 * (ptrdiff_t)row_step]);
    }
    return (Transform){columns[0], columns[1], columns[2], columns[3]};
}

bool transform_scales_evenly(const Transform *t) {
    const double size = vec3_length(t->x);
    return size > 0 && fabs(vec3_length(t->y) / size - 1) < 1e-4 &&
           fabs(vec3_length(t->z) / size - 1) < 1e-4 &&
           fabs(fabs(transform_determinant(t)) / pow(size, 3) - 1) < 1e-3;
}
