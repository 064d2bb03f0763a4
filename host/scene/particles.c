#include "scene/particles.h"

#include <stdlib.h>
#include <string.h>

// Not the middle of the bounds, which one stray particle could pull away from all the others.
Vec3 particles_middle(PositionOf *position_of, const void *source, size_t count) {
    double samples[3][255];
    const size_t size = count_min(count, COUNT_OF(samples[0]));
    for (size_t i = 0; i < size; i++) {
        const Vec3 position = position_of(source, i * count / size);
        for (int axis = 0; axis < 3; axis++)
            samples[axis][i] = vec3_axis(position, axis);
    }
    for (int axis = 0; size > 1 && axis < 3; axis++)
        qsort(samples[axis], size, sizeof(double), compare_doubles);
    return size ? vec3(samples[0][size / 2], samples[1][size / 2], samples[2][size / 2])
                : vec3_all(0);
}

static Vec3 listed_position(const void *positions, size_t index) {
    return ((const Vec3 *)positions)[index];
}

void particles_measure(Particles *particles, PositionOf *position_of, const void *source) {
    Bounds bounds = bounds_empty();
    double least = INFINITY;
    for (size_t i = 0; i < particles->count; i++) {
        const double radius = particle_radius(particles, i);
        const Vec3 center = position_of
                                ? position_of(source, i)
                                : vec3_add(particles->origin, particle_offset(particles, i));
        bounds = bounds_union(bounds, bounds_around(center, radius));
        least = smaller(least, fabs(radius));
    }
    particles->bounds = bounds;
    particles->least_radius = least;
}

void particles_adopt(Particles *particles, Vec3 *positions, uint16_t *kind_of, size_t count) {
    particles->count = count;
    particles->kind_of = kind_of;
    particles->is_from_file = true;
    particles->origin = particles_middle(listed_position, positions, count);
    particles_measure(particles, listed_position, positions);
    for (size_t i = 0; i < count; i++) {
        float narrowed[3];
        vec3_store(narrowed, vec3_sub(positions[i], particles->origin));
        memcpy((char *)positions + i * sizeof narrowed, narrowed, sizeof narrowed);
    }
    void *shrunk = count ? realloc(positions, count * 3 * sizeof(float)) : NULL;
    particles->offsets = shrunk ? shrunk : (void *)positions;
}

void particles_free(Particles *particles) {
    void *const arrays[] = {particles->offsets, particles->kinds.items, particles->remainders,
                            particles->kind_of, particles->radii,       particles->velocities,
                            particles->colors,  particles->materials,   particles->clearness,
                            particles->sticks};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    if (particles->notes) {
        free(particles->notes->elements.items);
        free(particles->notes->types.items);
        free(particles->notes->columns.items);
        free(particles->notes->kinds.items);
    }
    free(particles->notes);
}
