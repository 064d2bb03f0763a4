// Many spheres, as arrays. Positions are floats measured from an origin in their midst.
#pragma once

#include "base/array.h"
#include "base/bounds.h"

typedef struct {
    double radius;
    uint32_t material;
} ParticleKind;

typedef struct {
    size_t count;
    Vec3 origin;
    float *offsets; // x, y and z of each
    uint16_t *kind_of;
    ARRAY(ParticleKind) kinds;
    Bounds bounds, center_bounds; // exact, taken before the positions were narrowed
} Particles;

// Takes over both arrays, and narrows the positions where they lie. `kinds` must be filled.
void particles_adopt(Particles *particles, Vec3 *positions, uint16_t *kind_of, size_t count);
void particles_free(Particles *particles);

static inline Vec3 particle_position(const Particles *particles, size_t index) {
    const float *offset = particles->offsets + 3 * index;
    return vec3_add(particles->origin, vec3(offset[0], offset[1], offset[2]));
}
