#include "scene/particles.h"

#include <stdlib.h>
#include <string.h>

// Not the middle of the bounds, which one stray particle could pull away from all the others.
static double sampled_median(const Vec3 *positions, size_t count, int axis) {
    double sample[255];
    const size_t size = count_min(count, COUNT_OF(sample));
    for (size_t i = 0; i < size; i++)
        sample[i] = vec3_axis(positions[i * count / size], axis);
    qsort(sample, size, sizeof *sample, compare_doubles);
    return size ? sample[size / 2] : 0;
}

void particles_adopt(Particles *particles, Vec3 *positions, uint16_t *kind_of, size_t count) {
    particles->count = count;
    particles->bounds = bounds_empty();
    particles->kind_of = kind_of;
    particles->origin =
        vec3(sampled_median(positions, count, 0), sampled_median(positions, count, 1),
             sampled_median(positions, count, 2));
    for (size_t i = 0; i < count; i++) {
        const Vec3 position = positions[i];
        const double radius =
            particles->radii ? particles->radii[i] : particles->kinds.items[kind_of[i]].radius;
        particles->bounds = bounds_union(particles->bounds, bounds_around(position, radius));
        const Vec3 offset = vec3_sub(position, particles->origin);
        const float narrowed[3] = {(float)offset.x, (float)offset.y, (float)offset.z};
        memcpy((char *)positions + i * sizeof narrowed, narrowed, sizeof narrowed);
    }
    void *shrunk = count ? realloc(positions, count * 3 * sizeof(float)) : NULL;
    particles->offsets = shrunk ? shrunk : (void *)positions;
}

void particles_free(Particles *particles) {
    free(particles->offsets);
    free(particles->kind_of);
    free(particles->radii);
    free(particles->colors);
    free(particles->kinds.items);
}
