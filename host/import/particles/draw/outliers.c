// Keeps a few particles that lie far from the rest out of the framing.
#include "import/particles/draw/styling.h"

#include <stdlib.h>

// Distances are counted in half octaves, and an outlier lies past so many empty ones.
enum { SAMPLE_COUNT = 255, SHELL_COUNT = 128, GAP = 5 };

static double reach_of(const Particles *set, size_t index) {
    return vec3_length(particle_offset(set, index)) + particle_radius(set, index);
}

// The distance from the origin beyond which there are only outliers; infinite if there are none.
static double crowd_radius(const Particles *set) {
    double reaches[SAMPLE_COUNT];
    const size_t size = count_min(set->count, SAMPLE_COUNT);
    for (size_t i = 0; i < size; i++)
        reaches[i] = reach_of(set, i * set->count / size);
    qsort(reaches, size, sizeof *reaches, compare_doubles);
    const double core = size > 0 ? reaches[size * 3 / 4] : 0;
    if (core == 0 || bounds_diagonal(set->bounds) < core * exp2(GAP / 2.0))
        return INFINITY;
    size_t counts[SHELL_COUNT] = {0};
    for (size_t i = 0; i < set->count; i++) {
        const double ratio = reach_of(set, i) / core;
        counts[ratio > 1 ? (int)smaller(ceil(2 * log2(ratio)), SHELL_COUNT - 1) : 0]++;
    }
    const size_t few = count_max(set->count / 100, count_min(set->count / 8, 3));
    double radius = INFINITY;
    size_t beyond = 0;
    for (int shell = SHELL_COUNT - 1, empty = 0; shell > 0; shell--) {
        beyond += counts[shell];
        empty = counts[shell] ? 0 : empty + 1;
        if (empty >= GAP && beyond > 0 && beyond <= few)
            radius = core * exp2(shell / 2.0);
    }
    return radius;
}

bool frame_on_crowd(const Styling *job, const Particles *set) {
    enum { CELL_EDGES = 12 };
    const double radius = crowd_radius(set);
    if (radius == INFINITY)
        return true;
    Scene *scene = job->scene;
    Outline outline;
    outline_start(&outline);
    for (size_t i = 0; i < set->count; i++) {
        if (reach_of(set, i) <= radius)
            outline_add(&outline, (Ball){particle_sphere(set, i).center, particle_radius(set, i)});
    }
    for (size_t i = 0; job->file->options->cell && i < (size_t)2 * CELL_EDGES; i++) {
        const Cylinder *edge = &scene->cylinders.items[scene->cylinders.count - 1 - i / 2];
        outline_add(&outline, (Ball){cylinder_end(edge, i % 2), edge->radius});
    }
    return scene_frame_on(scene, &outline, job->file->error) &&
           scene_warn_of(scene, job->file->path,
                         "a few particles far from the rest are left out of the framing",
                         job->file->error);
}

void outline_add_frame(Outline *outline, const Scene *scene) {
    if (scene->stand_ins.count == 0)
        outline_add_shapes(outline, scene);
    for (size_t i = 0; i < scene->stand_ins.count; i++)
        outline_add(outline,
                    (Ball){scene->stand_ins.items[i].center, scene->stand_ins.items[i].radius});
}
