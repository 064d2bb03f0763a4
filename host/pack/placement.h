// Maps the scene's doubles to the device's floats: recentred on the detail, and rescaled by a power
// of two so that the detail has a size near 1.
#pragma once

#include "shared.h"
#include "shot/shot.h"

typedef struct {
    Vec3 origin;
    double scale;
} Placement;

// What one pass over the geometry has found. Zeroed, it is out of date.
typedef struct {
    uint64_t version;
    double shutter[2];
    Bounds bounds;
    Vec3 home;       // the origin that suits the scene as a whole
    double size;     // of its finer detail; 0 if it has none
    bool is_compact; // no shape is too small for floats, at its distance from there
    bool has_motion, has_clear_spheres, has_particle_file;
} Survey;

void survey_update(Survey *survey, const Scene *scene, const double shutter[2]);
// It depends on nothing else, and for most scenes it is the same for any ordinary camera.
Placement placement_choose(const Survey *survey, const Scene *scene, const CameraSpec *camera);

static inline Vec3 place_point(const Placement *placement, Vec3 point) {
    return vec3_scale(vec3_sub(point, placement->origin), placement->scale);
}

static inline Float4 narrow(Vec3 v, double w) {
    return (Float4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

static inline Vec3 widen(Float4 v) {
    return vec3(v.x, v.y, v.z);
}
