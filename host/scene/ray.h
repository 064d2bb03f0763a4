// A ray and its closest hit, in the scene's own coordinates.
#pragma once

#include "base/vec3.h"

#include <stdint.h>

typedef struct {
    Vec3 origin;
    Vec3 direction; // of any length; distances are multiples of it
    double time;
    double limit; // on the device, only nearer hits count; 0 is none
} Ray;

typedef struct {
    double distance;
    uint32_t id;                      // 0 for a miss
    uint32_t box_tests, sphere_tests; // where they are counted
} RayHit;
