// Traces the floor's shadow ahead of a picture, with several pixels to each point. The same number
// of rays then leaves a fraction of the grain. See kernels/integrator/floor.cl.
#pragma once

#include "render/heartbeat.h"
#include "render/tracer.h"

typedef struct {
    Buffer values;
    FloorLattice lattice;
    uint32_t layers; // that are traced; 0 once the scene or the shot has changed
} FloorShadow;

bool floor_shadow_warm_up(const Tracer *tracer, const Shot *shot, Chain *chain, Buffer spare,
                          Error *error);
// Gives `scene`, which is the tracer's, the lattice that the shot calls for.
bool floor_shadow_prepare(FloorShadow *shadow, const Tracer *tracer, DeviceScene *scene,
                          const Shot *shot, Heartbeat heartbeat, Error *error);
