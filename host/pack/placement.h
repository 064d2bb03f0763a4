// Maps the scene's doubles to the device's floats: recentred on the detail, and rescaled by a power
// of two so that the detail has a size near 1.
#pragma once

#include "shared.h"
#include "shot/shot.h"

typedef struct {
    Vec3 origin;
    double scale;
} Placement;

Placement placement_choose(const Scene *scene, const CameraSpec *camera);

static inline Vec3 place_point(const Placement *placement, Vec3 point) {
    return vec3_scale(vec3_sub(point, placement->origin), placement->scale);
}

static inline Float4 narrow(Vec3 v, double w) {
    return (Float4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}
