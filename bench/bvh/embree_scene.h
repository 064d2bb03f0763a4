// A workload in Embree, built in each of the ways that may be its fastest.
#pragma once

#include "embree_trace.h"
#include "workloads.h"

#include <embree4/rtcore.h>

enum { EMBREE_SETTINGS = 3 };

typedef struct {
    RTCDevice device;
    RTCScene scene;
    double build_seconds;
} Embree;

// Setting 0 is Embree's default. `isa` is added to its configuration.
Embree embree_create(const Workload *workload, int setting, const char *isa);
void embree_free(Embree *embree);

static inline struct RTCRayHit embree_query(Vec3 o, Vec3 d) {
    return (struct RTCRayHit){{(float)o.x, (float)o.y, (float)o.z, 0, (float)d.x, (float)d.y,
                               (float)d.z, 0, INFINITY, UINT32_MAX},
                              {.geomID = RTC_INVALID_GEOMETRY_ID}};
}

// As workload_rays, which would need every instance copied. With `bounces` 0, the camera's rays
// come in squares of 16.
Rays embree_rays(const Embree *embree, const Workload *workload, uint32_t width, uint32_t height,
                 int bounces);
// Frees the rays.
RayArrays ray_arrays(Rays rays);
