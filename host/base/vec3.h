// Three doubles: a point, a direction or a linear RGB colour.
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 vec3(double x, double y, double z) {
    return (Vec3){x, y, z};
}

static inline Vec3 vec3_all(double value) {
    return vec3(value, value, value);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

// from + distance * direction
static inline Vec3 vec3_step(Vec3 from, Vec3 direction, double distance) {
    return vec3_add(from, vec3_scale(direction, distance));
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static inline Vec3 vec3_unit(Vec3 v) {
    return vec3_scale(v, 1 / vec3_length(v));
}

// Unlike fmin and fmax, these compile to one instruction.
static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z));
}

// The largest absolute component.
static inline double vec3_magnitude(Vec3 v) {
    return larger(fabs(v.x), larger(fabs(v.y), fabs(v.z)));
}

static inline double vec3_axis(Vec3 v, int axis) {
    const double components[] = {v.x, v.y, v.z};
    return components[axis];
}

static inline Vec3 axis_vector(int axis) {
    return vec3(axis == 0, axis == 1, axis == 2);
}

static inline Vec3 vec3_load(const double v[3]) {
    return vec3(v[0], v[1], v[2]);
}

static inline void vec3_save(double doubles[3], Vec3 v) {
    doubles[0] = v.x;
    doubles[1] = v.y;
    doubles[2] = v.z;
}

static inline void vec3_store(float *floats, Vec3 v) {
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

static inline double radians(double degrees) {
    return degrees * (M_PI / 180);
}
