// Decides which instances are copied into the scene's own tree, where rays find them soonest, and
// which share one tree for their mesh.
#include "pack/packing.h"

#include <stdlib.h>

// Copies may add this many triangles, and half as many as are stored.
enum { FREE_COPIES = 100000 };

static bool can_share(const Instance *instance) {
    const Transform *t = &instance->transform;
    // One that is nearly flattened has no usable inverse.
    return fabs(transform_determinant(t)) >
           1e-6 * pow(larger(vec3_length(t->x), larger(vec3_length(t->y), vec3_length(t->z))), 3);
}

// Leaves in `uses` how many instances could share each mesh, or 0 where they are all copied.
static void choose_shared_meshes(const Packing *job, uint32_t *uses) {
    const Scene *scene = job->scene;
    for (size_t i = 0; i < scene->instances.count; i++)
        uses[scene->instances.items[i].mesh] += can_share(&scene->instances.items[i]);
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

static Transform mesh_scaling(const Mesh *mesh) {
    return transform_of(vec3_all(mesh_scale(mesh)), vec3_all(0));
}

static bool dims_shadows(const Scene *scene, uint32_t material) {
    return material_dims_shadows(&scene->materials.items[material]);
}

MeshRun placed_copy(const Packing *job, const Instance *instance) {
    const Transform transform = transform_compose(
        placed_transform(job, instance), mesh_scaling(&job->scene->meshes.items[instance->mesh]));
    return (MeshRun){0,
                     instance->mesh,
                     instance,
                     transform,
                     transform_determinant(&transform) < 0,
                     dims_shadows(job->scene, instance->material)};
}

static bool add_run(const Packing *job, MeshRun run, Error *error) {
    MeshPlan *plan = &job->packed->plan;
    const uint32_t count = job->scene->meshes.items[run.mesh].triangle_count;
    run.first_triangle = plan->triangle_count;
    plan->triangle_count += count;
    plan->structure = KEY(plan->structure, count, run.stays_whole, !run.instance);
    plan->content =
        KEY(hash_bytes(plan->content, &run.transform, sizeof run.transform), run.mesh,
            run.instance ? run.instance->id : 0, run.instance ? run.instance->material : 0);
    return ARRAY_PUSH(&plan->runs, run, error);
}

// Until a shared mesh gets its run, that member of its place tells whether it must stay whole.
static bool list_runs(const Packing *job, const uint32_t *uses, Error *error) {
    const Scene *scene = job->scene;
    MeshPlan *plan = &job->packed->plan;
    plan->triangle_count = 2 * scene->quads.count;
    for (size_t i = 0; i < scene->quads.count; i++)
        plan->structure =
            scramble(plan->structure + 1 + dims_shadows(scene, scene->quads.items[i].material));
    bool ok = true;
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const bool shares = uses[instance->mesh] && can_share(instance);
        plan->places[instance->mesh].run |= shares && dims_shadows(scene, instance->material);
        ok = shares ? ARRAY_PUSH(&plan->sharers, (uint32_t)i, error)
                    : add_run(job, placed_copy(job, instance), error);
    }
    plan->copied_runs = plan->runs.count;
    plan->copied_triangles = plan->triangle_count;
    for (uint32_t index = 0; ok && index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        const MeshRun shared = {0, index, NULL, mesh_scaling(mesh),
                                .stays_whole = plan->places[index].run};
        plan->places[index] = (MeshPlace){(uint32_t)plan->vertex_count, (uint32_t)plan->runs.count};
        plan->vertex_count += mesh_flags(mesh) ? mesh->vertex_count : 0;
        ok = !uses[index] || add_run(job, shared, error);
    }
    return ok && ((plan->triangle_count <= MAX_TRIANGLES && plan->vertex_count <= INT32_MAX) ||
                  FAIL(error, ERROR_INPUT,
                       "the scene has %zu triangles that are no instances, and the limit is %d",
                       plan->triangle_count, MAX_TRIANGLES));
}

bool plan_meshes(const Packing *job, Error *error) {
    MeshPlan *plan = &job->packed->plan;
    free(plan->runs.items);
    free(plan->sharers.items);
    free(plan->places);
    const size_t count = job->scene->meshes.count + 1;
    uint32_t *uses = calloc(count, sizeof *uses);
    *plan = (MeshPlan){.places = calloc(count, sizeof *plan->places)};
    bool ok = (uses && plan->places) || FAIL_NO_MEMORY(error);
    if (ok)
        choose_shared_meshes(job, uses);
    ok = ok && list_runs(job, uses, error);
    free(uses);
    // The records of copies count the sharers.
    plan->content = KEY(plan->content, plan->copied_runs ? (double)plan->sharers.count : 0,
                        VERSION(job, MESHES), VERSION(job, QUADS));
    return ok;
}

const MeshRun *run_of_triangle(const Packing *job, size_t index) {
    const MeshRun *runs = job->packed->plan.runs.items;
    for (size_t count = job->packed->plan.runs.count; count > 1;) {
        const size_t half = count / 2;
        runs += runs[half].first_triangle <= index ? half : 0;
        count -= half;
    }
    return runs;
}
