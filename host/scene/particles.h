// Many spheres, as arrays. Positions are floats measured from an origin in their midst.
#pragma once

#include "base/array.h"
#include "base/bounds.h"
#include "base/limits.h"
#include "base/transform.h"
#include "shared.h"

typedef struct {
    Vec3 center; // at time 0
    Vec3 velocity;
    double radius;     // negative turns the normal inward
    uint32_t material; // as in a Slot
    uint32_t id;       // as in the id pass
} Sphere;

// With open ends.
typedef struct {
    Vec3 start, axis;
    double radius;
    uint32_t material;
    uint32_t id;
} Cylinder;

enum { MAX_PARTICLE_TYPES = 16384 };

typedef struct {
    double radius;
    uint32_t material;
} ParticleKind;

typedef struct {
    char name[24];
    uint64_t count;
} NameCount;

typedef ARRAY(NameCount) NameCounts;

typedef struct {
    char text[64];
} ColumnName;

// Each may be empty.
typedef struct {
    const char *element;
    char type[48], category[48];
} KindNames;

// About a set that was read from a file. They change no picture.
typedef struct {
    NameCounts elements, types;
    ARRAY(ColumnName) columns;
    ARRAY(KindNames) kinds;
    Transform cell; // from its fractions
    bool has_cell, is_periodic[3];
    uint64_t bond_count;
} ParticleNotes;

// A cylinder from one particle of a set toward another. It has the first's material and id.
typedef struct {
    uint32_t from;
    uint32_t to : 31;
    uint32_t is_half : 1;
} Stick;

typedef struct {
    size_t count, first; // `first` is its place among the scene's particles
    uint32_t id;         // of all of them; with 0, each has 1 + `ids_before` + its index
    uint32_t ids_before;
    Vec3 origin;
    float *offsets; // x, y and z of each
    ARRAY(ParticleKind) kinds;
    // Each of these may be NULL. They go before the kinds.
    float *remainders; // what the offsets have lost
    uint16_t *kind_of;
    float *radii, *velocities;
    uint32_t *colors, *materials;
    uint8_t *clearness;

    Stick *sticks;
    size_t stick_count, first_stick; // the second is its place among the scene's sticks
    double stick_radius;

    Bounds bounds; // at time 0; exact, taken before the positions were narrowed
    double least_radius;
    bool is_from_file;
    bool is_in_legend;    // which tells its colours
    ParticleNotes *notes; // may be NULL
} Particles;

// Gives the position of a particle.
typedef Vec3 PositionOf(const void *source, size_t index);

// The origin for a set with these positions.
Vec3 particles_middle(PositionOf *position_of, const void *source, size_t count);
// Takes over both arrays, and narrows the positions where they lie. `kinds` must be filled.
void particles_adopt(Particles *particles, Vec3 *positions, uint16_t *kind_of, size_t count);
// Finds the bounds and the least radius anew: from exact positions, unless `position_of` is NULL.
void particles_measure(Particles *particles, PositionOf *position_of, const void *source);
void particles_free(Particles *particles);

static inline Vec3 vec3_widen(const float *floats) {
    return vec3(floats[0], floats[1], floats[2]);
}

static inline const ParticleKind *particle_kind(const Particles *particles, size_t index) {
    return &particles->kinds.items[particles->kind_of ? particles->kind_of[index] : 0];
}

static inline double particle_radius(const Particles *particles, size_t index) {
    return particles->radii ? particles->radii[index] : particle_kind(particles, index)->radius;
}

static inline Vec3 particle_offset(const Particles *particles, size_t index) {
    const Vec3 offset = vec3_widen(particles->offsets + 3 * index);
    return particles->remainders ? vec3_add(offset, vec3_widen(particles->remainders + 3 * index))
                                 : offset;
}

static inline void particle_set_offset(Particles *particles, size_t index, Vec3 offset) {
    float *narrowed = particles->offsets + 3 * index;
    vec3_store(narrowed, offset);
    if (!particles->remainders)
        return;
    // The vectoriser of GCC 12 would take doubles to floats and back without rounding them.
    const volatile float *rounded = narrowed;
    vec3_store(particles->remainders + 3 * index,
               vec3_sub(offset, vec3(rounded[0], rounded[1], rounded[2])));
}

static inline uint32_t particle_id(const Particles *particles, size_t index) {
    return particles->id ? particles->id : particles->ids_before + (uint32_t)index + 1;
}

static inline uint32_t particle_material(const Particles *particles, size_t index) {
    const uint32_t material = particles->materials ? particles->materials[index]
                              : particles->colors  ? MATERIAL_IS_COLOR | particles->colors[index]
                                                   : particle_kind(particles, index)->material;
    return material |
           (particles->clearness ? (uint32_t)particles->clearness[index] << CLEARNESS_SHIFT : 0);
}

static inline Sphere particle_sphere(const Particles *particles, size_t index) {
    return (Sphere){vec3_add(particles->origin, particle_offset(particles, index)),
                    particles->velocities ? vec3_widen(particles->velocities + 3 * index)
                                          : vec3_all(0),
                    particle_radius(particles, index), particle_material(particles, index),
                    particle_id(particles, index)};
}

static inline Cylinder particle_stick(const Particles *particles, size_t index) {
    const Stick stick = particles->sticks[index];
    const Vec3 start = vec3_add(particles->origin, particle_offset(particles, stick.from));
    const Vec3 end = vec3_add(particles->origin, particle_offset(particles, stick.to));
    Vec3 axis = vec3_scale(vec3_sub(end, start), stick.is_half ? 0.5 : 1);
    // An edit may have moved one onto the other.
    axis.x = vec3_magnitude(axis) > 0 ? axis.x : 1e-3 * particles->stick_radius;
    return (Cylinder){start, axis, particles->stick_radius,
                      particle_material(particles, stick.from), particle_id(particles, stick.from)};
}
