// A camera as the user states it. NaN marks what was left unsaid.
#pragma once

#include "base/vec3.h"

#include <stdbool.h>

typedef struct {
    Vec3 from, at, up;
    double fov;    // vertical, in degrees
    double height; // of an orthographic view; stands in place of `fov`
    double aperture, focus;
    double shutter[2];
} CameraSpec;

static inline bool is_set(double value) {
    return !isnan(value);
}

static inline double value_or(double value, double otherwise) {
    return is_set(value) ? value : otherwise;
}

static inline CameraSpec camera_spec_unset(void) {
    const Vec3 unset = vec3_all(NAN);
    return (CameraSpec){unset, unset, unset, NAN, NAN, NAN, NAN, {NAN, NAN}};
}

typedef struct {
    Vec3 right, up, forward;
} CameraAxes;

// `up` must not be parallel to `forward`.
static inline CameraAxes camera_axes(Vec3 forward, Vec3 up) {
    const Vec3 ahead = vec3_unit(forward);
    const Vec3 right = vec3_unit(vec3_cross(ahead, up));
    return (CameraAxes){right, vec3_cross(right, ahead), ahead};
}
