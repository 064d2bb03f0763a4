// Finds what the scene's shapes ask of the kernels, and whether they can fit the device.
#include "pack/packing.h"

#define MEBIBYTES(bytes) ((double)(bytes) / (1 << 20))

enum { FEW_POINTS = 4096 };

// With every lane filled, and a child's rows in a node for each leaf.
static bool check_scene_size(const Packing *job, Error *error) {
    const Layout *layout = &job->packed->layout;
    double least = (double)job->packed->plan.vertex_count * sizeof(PackedVertex);
    for (int shape = 0; shape < SHAPE_INSTANCE; shape++) {
        const ShapeKind kind = shape_kind(job, shape);
        least +=
            (double)kind.count *
            ((double)(kind.row_count * sizeof(float) + slot_words(job, shape) * sizeof(uint32_t)) +
             28.0 / layout->leaf_width);
    }
    return least <= (double)layout->memory_bytes ||
           FAIL(error, ERROR_DEVICE,
                "the scene needs at least %.0f MiB, and %s has %.0f MiB; use a smaller scene or "
                "another device",
                MEBIBYTES(least), device_info(job->packed->device)->name,
                MEBIBYTES(layout->memory_bytes));
}

static SphereSlots choose_sphere_slots(const Scene *scene) {
    const Particles *set = scene->particle_sets.items;
    if (scene->spheres.count > 0 || scene->particle_sets.count != 1 || set->count == 0)
        return (SphereSlots){SLOT_WORDS};
    const bool are_alike = !set->materials && !set->colors && !set->clearness &&
                           (!set->kind_of || set->kinds.count == 1);
    return (SphereSlots){are_alike ? 1 : 2, !set->id, particle_id(set, 0),
                         particle_material(set, 0)};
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
                           !(layout->left_out & SHORT_CUT_FEW_SHAPES) && !features->motion &&
                           !packed->survey.has_particle_file &&
                           total == spheres + 2 * job->scene->quads.count &&
                           total <= 4 * (size_t)layout->path_width;
    // A few points beside a model are not worth kernels of their own.
    if (!features->few_shapes &&
        packed->plan.triangle_count + (features->meshes ? FEW_POINTS : 0) > spheres)
        layout_suit_triangles(layout, packed->plan.triangle_count);
    packed->constants.quad_count = (uint32_t)job->scene->quads.count;
    packed->constants.sphere_slots = choose_sphere_slots(job->scene);
    packed->constants.slice_count = choose_slice_count(job);
    return check_scene_size(job, error);
}

// A smaller picture cannot pay for the training.
enum { LEAST_GUIDED_PIXELS = 1 << 12 };

// Only a pilot render can tell whether it is one that gains from a guide.
static bool may_be_room(const Packing *job) {
    return job->packed->plan.triangle_count > 0 &&
           bounds_hold(job->packed->survey.bounds, job->shot->camera.from) &&
           (uint64_t)job->shot->settings.width * job->shot->settings.height >= LEAST_GUIDED_PIXELS;
}

// From within, a room's walls keep the light out.
static bool sees_through_shells(const Packing *job) {
    const Scene *scene = job->scene;
    Bounds bounds = bounds_empty();
    for (size_t i = 0; job->packed->materials.has_shells && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Transform transform = instance_transform(instance, mesh);
        if (scene->materials.items[instance->material].is_shell)
            bounds = bounds_union(bounds, bounds_transformed(mesh->bounds, &transform));
    }
    return !bounds_is_empty(bounds) && !bounds_hold(bounds, job->shot->camera.from);
}

bool choose_light_features(const Packing *job, Error *error) {
    (void)error;
    DeviceScene *packed = job->packed;
    Features *features = &packed->features;
    const MaterialSurvey *materials = &packed->materials;
    const bool has_lights = features->near_lights || features->far_lights;
    features->guiding = may_be_room(job);
    features->glass = materials->has_glass && (has_lights || shot_is_cut_out(job->shot) ||
                                               materials->has_thin_glass || features->guiding);
    features->nesting = materials->has_unlike_solids;
    features->rare_lobes = false;
    for (size_t i = 0; i < job->scene->materials.count; i++)
        features->rare_lobes |= material_has_rare_lobes(&job->scene->materials.items[i]);
    const bool shadows_pass = features->glass && (materials->has_thin_glass || features->caustics ||
                                                  job->shot->has_floor);
    packed->constants.alpha_test =
        materials->alpha_test | (sees_through_shells(job) ? TEST_ALL_RAYS | TEST_SHELLS : 0) |
        (shadows_pass ? TEST_SHADOW_RAYS : 0) |
        (materials->has_unlike_solids && features->shapes[SHAPE_TRIANGLE] ? TEST_PATH_RAYS : 0);
    features->alpha_tests = features->meshes || packed->constants.alpha_test;
    return true;
}
