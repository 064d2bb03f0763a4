// Many spheres, as arrays. Positions are floats measured from an origin in their midst.
#pragma once

#include "base/array.h"
#include "base/bounds.h"

typedef struct {
    Vec3 center; // at time 0
    Vec3 velocity;
    double radius; // negative turns the normal inward
    uint32_t material;
    uint32_t id; // as in the id pass
} Sphere;

// As a material: plain diffuse, with the sRGB colour in the low three bytes.
#define PLAIN_COLOR 0x80000000U

enum { MAX_PARTICLES = 500000000, MAX_PARTICLE_TYPES = 4096 };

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
    float *radii;     // may be NULL; they go before the kinds'
    uint32_t *colors; // likewise
    uint32_t id;      // of all of them; with 0, each has 1 + `ids_before` + its index
    uint32_t ids_before;
    Bounds bounds; // exact, taken before the positions were narrowed
} Particles;

// Takes over both arrays, and narrows the positions where they lie. `kinds` must be filled.
void particles_adopt(Particles *particles, Vec3 *positions, uint16_t *kind_of, size_t count);
void particles_free(Particles *particles);

static inline Sphere particle_sphere(const Particles *particles, size_t index) {
    const float *offset = particles->offsets + 3 * index;
    const ParticleKind *kind = &particles->kinds.items[particles->kind_of[index]];
    return (Sphere){
        .center = vec3_add(particles->origin, vec3(offset[0], offset[1], offset[2])),
        .radius = particles->radii ? particles->radii[index] : kind->radius,
        .material = particles->colors ? PLAIN_COLOR | particles->colors[index] : kind->material,
        .id = particles->id ? particles->id : particles->ids_before + (uint32_t)index + 1};
}
