// A camera as the user states it. NaN marks what was left unsaid.
#pragma once

#include "base/vec3.h"

#include <cltrace/cltrace.h>

typedef struct {
    Vec3 from, at, up;
    double fov;    // vertical, in degrees
    double height; // of an orthographic view; stands in place of `fov`
    double aperture, focus;
    double shutter[2];
    double clip[2]; // the depths between which it sees; 0 too is no limit
} CameraSpec;

static inline bool is_set(double value) {
    return !isnan(value);
}

static inline double value_or(double value, double otherwise) {
    return is_set(value) ? value : otherwise;
}

static inline CameraSpec camera_spec_unset(void) {
    const Vec3 unset = vec3_all(NAN);
    return (CameraSpec){unset, unset, unset, NAN, NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN}};
}

static inline CameraSpec camera_of_settings(const cltrace_settings *s) {
    return (CameraSpec){
        vec3_load(s->from),      vec3_load(s->at), vec3_load(s->up), s->fov,
        s->view_height,          s->aperture,      s->focus,         {s->shutter[0], s->shutter[1]},
        {s->clip[0], s->clip[1]}};
}

static inline void camera_to_settings(const CameraSpec *camera, cltrace_settings *s) {
    vec3_save(s->from, camera->from);
    vec3_save(s->at, camera->at);
    vec3_save(s->up, camera->up);
    s->fov = camera->fov;
    s->view_height = camera->height;
    s->aperture = camera->aperture;
    s->focus = camera->focus;
    s->shutter[0] = camera->shutter[0];
    s->shutter[1] = camera->shutter[1];
    s->clip[0] = camera->clip[0];
    s->clip[1] = camera->clip[1];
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
