// Boxes that follow motion. A sphere's box is the union of its boxes at shutter open and close,
// which for a fast one is far larger than the sphere. So the shutter may be cut into equal slices,
// each with a tree of its own that holds all the spheres. A ray walks only that of its time.
#include "pack/packing.h"

enum { MOST_SLICES = 16, MOST_SLICED_SPHERES = 1 << 22, SAMPLE_SIZE = 1024 };
// Twice the slices must leave at most this share of the boxes' area.
#define WORTHWHILE_SHARE 0.65

Bounds sphere_bounds_in_slice(const Packing *job, size_t index, size_t slice) {
    const Sphere sphere = sphere_in_tree(job, index);
    const double length = 1.0 / job->packed->constants.slice_count;
    // The kernel finds a centre from that at shutter open, and rounds as those numbers do.
    const double reach = fabs(sphere.radius) + SLAB_PADDING * vec3_magnitude(sphere.velocity);
    return bounds_union(
        bounds_around(sphere_center_at(&sphere, length * (double)slice), reach),
        bounds_around(sphere_center_at(&sphere, length * (double)(slice + 1)), reach));
}

typedef struct {
    Sphere spheres[SAMPLE_SIZE];
    size_t count;
    double leaf_side; // if nothing moved
} Sample;

static void take_sample(const Packing *job, Sample *sample) {
    const size_t total = scene_sphere_count(job->scene);
    sample->count = count_min(total, SAMPLE_SIZE);
    Bounds swept = bounds_empty();
    for (size_t i = 0; i < sample->count; i++) {
        Sphere *sphere = &sample->spheres[i];
        *sphere = placed_sphere(job, i * total / sample->count);
        if (vec3_magnitude(sphere->velocity) > 0)
            swept = bounds_union(
                swept, bounds_union(bounds_around(sphere->center, sphere->radius),
                                    bounds_around(sphere_center_at(sphere, 1), sphere->radius)));
        else
            sphere->radius = 0; // or a ground would outweigh all the rest
    }
    const Vec3 size = bounds_is_empty(swept) ? vec3_all(0) : vec3_sub(swept.max, swept.min);
    sample->leaf_side = cbrt(size.x * size.y * size.z * 16 / (double)total);
}

// The work of a ray grows with it.
static double area_of_leaves(const Sample *sample, uint32_t slices) {
    double area = 0;
    for (const Sphere *sphere = sample->spheres; sphere < sample->spheres + sample->count;
         sphere++) {
        const double side = sample->leaf_side + 2 * fabs(sphere->radius);
        const double x = side + fabs(sphere->velocity.x) / slices;
        const double y = side + fabs(sphere->velocity.y) / slices;
        const double z = side + fabs(sphere->velocity.z) / slices;
        area += x * y + y * z + z * x;
    }
    return area;
}

uint32_t choose_slice_count(const Packing *job) {
    if (!job->packed->features.motion || job->packed->layout.builder == BUILDER_MEDIAN)
        return 1;
    Sample sample;
    take_sample(job, &sample);
    uint32_t slices = 1;
    while (slices < MOST_SLICES &&
           2 * scene_sphere_count(job->scene) * slices <= MOST_SLICED_SPHERES &&
           area_of_leaves(&sample, 2 * slices) < WORTHWHILE_SHARE * area_of_leaves(&sample, slices))
        slices *= 2;
    return slices;
}

bool pack_slice_roots(const Packing *job, Error *error) {
    const Forest *forest = &job->packed->forests[SHAPE_SPHERE];
    uint32_t roots[MOST_SLICES];
    const size_t count = forest->trees.count > 1 ? forest->trees.count : 0;
    for (size_t slice = 0; slice < count; slice++)
        roots[slice] = forest->first_node + forest->trees.items[slice].first_node;
    return pack_buffer(job, SCENE_SLICE_ROOTS, roots, count * sizeof *roots, "the tree", error);
}
