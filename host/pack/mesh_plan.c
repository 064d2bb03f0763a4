// Decides which instances are copied into the scene's own tree, where rays find them soonest, and
// which share one tree for their mesh.
#include "pack/packing.h"

#include <stdlib.h>

// Copies may add this many triangles, and half as many as are stored.
enum { FREE_COPIES = 100000, FREE_EMITTING_COPIES = 1000000 };

static bool can_share(const Instance *instance) {
    const Transform *t = &instance->transform;
    // One that is nearly flattened has no usable inverse.
    return fabs(transform_determinant(t)) >
           1e-6 * pow(larger(vec3_length(t->x), larger(vec3_length(t->y), vec3_length(t->z))), 3);
}

// Leaves in `uses` how many instances could share each mesh, or 0 where they are all copied.
static void choose_shared_meshes(const Packing *job, uint32_t *uses) {
    const Scene *scene = job->scene;
    uint64_t emitting = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        uses[instance->mesh] += can_share(instance);
        if (material_emits(&scene->materials.items[instance->material]))
            emitting += scene->meshes.items[instance->mesh].triangle_count;
    }
    // Only copied triangles can be sampled as lights.
    for (size_t i = 0; i < scene->instances.count && emitting <= FREE_EMITTING_COPIES; i++) {
        if (material_emits(&scene->materials.items[scene->instances.items[i].material]))
            uses[scene->instances.items[i].mesh] = 0;
    }
    uint64_t stored = 0;
    uint64_t copies = 0;
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++) {
        stored += scene->meshes.items[mesh].triangle_count;
        copies +=
            (uint64_t)scene->meshes.items[mesh].triangle_count * (uses[mesh] ? uses[mesh] - 1 : 0);
    }
    const bool copies_all =
        copies <= FREE_COPIES + stored / 2 && !job->packed->layout.shares_meshes;
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++) {
        if (copies_all || uses[mesh] < 2)
            uses[mesh] = 0;
    }
}

// Meshes are scaled to a size near 1, so that no product of their coordinates leaves a float's
// range.
static double mesh_scale(const Mesh *mesh) {
    const double size = larger(vec3_magnitude(mesh->bounds.min), vec3_magnitude(mesh->bounds.max));
    return size > 0 ? ldexp(1, -ilogb(size)) : 1;
}

Transform placed_transform(const Packing *job, const Instance *instance) {
    const Placement *placement = &job->packed->placement;
    const Mesh *mesh = &job->scene->meshes.items[instance->mesh];
    const Transform own = instance_transform(instance, mesh);
    Transform placed = transform_compose(
        transform_of(vec3_all(placement->scale / mesh_scale(mesh)), vec3_all(0)), own);
    placed.shift = place_point(placement, own.shift);
    return placed;
}

static bool add_part(Packing *job, uint32_t mesh_index, const Instance *instance, Error *error) {
    const Mesh *mesh = &job->scene->meshes.items[mesh_index];
    const Transform scaled = transform_of(vec3_all(mesh_scale(mesh)), vec3_all(0));
    Part part = {job->triangle_count, mesh_index, instance,
                 instance ? transform_compose(placed_transform(job, instance), scaled) : scaled};
    part.is_mirrored = transform_determinant(&part.transform) < 0;
    job->triangle_count += mesh->triangle_count;
    return ARRAY_PUSH(&job->parts, part, error);
}

static bool list_parts(Packing *job, const uint32_t *uses, Error *error) {
    const Scene *scene = job->scene;
    bool ok = true;
    job->triangle_count = 2 * scene->quads.count;
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        ok = uses[instance->mesh] && can_share(instance)
                 ? ARRAY_PUSH(&job->sharers, (uint32_t)i, error)
                 : add_part(job, instance->mesh, instance, error);
    }
    job->copied_parts = job->parts.count;
    job->copied_triangles = job->triangle_count;
    uint64_t vertices = 0;
    for (uint32_t mesh = 0; ok && mesh < scene->meshes.count; mesh++) {
        job->mesh_plans[mesh] = (MeshPlan){.first_vertex = (uint32_t)vertices};
        if (mesh_flags(&scene->meshes.items[mesh]))
            vertices += scene->meshes.items[mesh].vertex_count;
        ok = !uses[mesh] || add_part(job, mesh, NULL, error);
    }
    job->vertex_count = vertices;
    return ok && ((job->triangle_count <= MAX_TRIANGLES && vertices <= INT32_MAX) ||
                  FAIL(error, ERROR_INPUT,
                       "the scene has %zu triangles that are no instances, and the limit is %d",
                       job->triangle_count, MAX_TRIANGLES));
}

bool plan_meshes(Packing *job, Error *error) {
    const size_t count = job->scene->meshes.count + 1;
    uint32_t *uses = calloc(count, sizeof *uses);
    job->mesh_plans = calloc(count, sizeof *job->mesh_plans);
    bool ok = (uses && job->mesh_plans) || FAIL_NO_MEMORY(error);
    if (ok)
        choose_shared_meshes(job, uses);
    ok = ok && list_parts(job, uses, error);
    free(uses);
    Features *features = &job->packed->features;
    features->meshes = job->scene->instances.count > 0;
    features->instances = job->sharers.count > 0;
    return ok;
}

const Part *part_of_triangle(const Packing *job, size_t index) {
    const Part *parts = job->parts.items;
    for (size_t count = job->parts.count; count > 1;) {
        const size_t half = count / 2;
        parts += parts[half].first_triangle <= index ? half : 0;
        count -= half;
    }
    return parts;
}
