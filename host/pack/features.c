// Finds what the scene's shapes ask of the kernels, and whether they can fit the device.
#include "pack/packing.h"

#define MEBIBYTES(bytes) ((double)(bytes) / (1 << 20))

// With every lane filled, and a child's rows in a node for each leaf.
static bool check_scene_size(const Packing *job, Error *error) {
    const Layout *layout = &job->packed->layout;
    double least = (double)job->packed->plan.vertex_count * sizeof(PackedVertex);
    for (int shape = 0; shape < SHAPE_INSTANCE; shape++) {
        const ShapeKind kind = shape_kind(job, shape);
        least += (double)kind.count * ((double)(kind.row_count * sizeof(float) + sizeof(Slot)) +
                                       28.0 / layout->leaf_width);
    }
    return least <= (double)layout->memory_bytes ||
           FAIL(error, ERROR_DEVICE,
                "the scene needs at least %.0f MiB, and %s has %.0f MiB; use a smaller scene or "
                "another device",
                MEBIBYTES(least), device_info(job->packed->device)->name,
                MEBIBYTES(layout->memory_bytes));
}

bool choose_features(const Packing *job, Error *error) {
    DeviceScene *packed = job->packed;
    Features *features = &packed->features;
    Layout *layout = &packed->layout;
    features->motion = packed->survey.has_motion;
    features->meshes = job->scene->instances.count > 0;
    size_t total = 0;
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        features->shapes[shape] = shape_kind(job, shape).count > 0;
        total += shape_kind(job, shape).count;
    }
    // A scene with no shapes gets an empty tree of spheres.
    features->shapes[SHAPE_SPHERE] |= total == 0;
    const size_t spheres = scene_sphere_count(job->scene);
    // Files of particles share their kernels, however few they have.
    features->few_shapes = layout->path_width > 1 && layout->path_width == layout->leaf_width &&
                           !features->motion && !packed->survey.has_particle_file &&
                           total == spheres + 2 * job->scene->quads.count &&
                           total <= 4 * (size_t)layout->path_width;
    if (!features->few_shapes && packed->plan.triangle_count > spheres)
        layout_suit_triangles(layout, packed->plan.triangle_count);
    packed->constants.quad_count = (uint32_t)job->scene->quads.count;
    return check_scene_size(job, error);
}
