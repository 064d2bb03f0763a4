// Writes vertices and instances.
#include "pack/packing.h"

uint32_t mesh_flags(const Mesh *mesh) {
    float *const *has = mesh->attributes;
    uint32_t flags = has[VERTEX_UV] ? INSTANCE_HAS_UV : 0;
    if (has[VERTEX_NORMAL])
        flags |= INSTANCE_HAS_NORMALS | (has[VERTEX_TANGENT] ? INSTANCE_HAS_TANGENTS : 0);
    flags |= has[VERTEX_SECOND_UV] ? INSTANCE_HAS_SECOND_UV : 0;
    flags |= has[VERTEX_COLOR] ? INSTANCE_HAS_COLORS : 0;
    return flags ? flags | INSTANCE_HAS_VERTICES : 0;
}

// Projects onto an octahedron, and folds its lower half outward.
static uint32_t pack_direction(Vec3 v) {
    const double size = fabs(v.x) + fabs(v.y) + fabs(v.z);
    if (!isnormal(size))
        return 0;
    v = vec3_scale(v, 1 / size);
    if (v.z < 0)
        v = vec3(copysign(1 - fabs(v.y), v.x), copysign(1 - fabs(v.x), v.y), 0);
    return ((uint32_t)lrint(v.x * 32767) & 0xFFFF) | (uint32_t)lrint(v.y * 32767) << 16;
}

static uint32_t pack_shares(const float pair[2]) {
    return (uint32_t)lrint(smaller(larger(pair[0], 0), 1) * 65535) |
           (uint32_t)lrint(smaller(larger(pair[1], 0), 1) * 65535) << 16;
}

static PackedVertex pack_vertex(const Mesh *mesh, size_t index) {
    float *const *has = mesh->attributes;
    PackedVertex vertex = {0};
    for (size_t axis = 0; axis < 2; axis++) {
        vertex.uv[axis] = mesh_uv(mesh, 0, index, axis);
        vertex.second_uv[axis] = mesh_uv(mesh, 1, index, axis);
    }
    if (has[VERTEX_NORMAL])
        vertex.normal = pack_direction(mesh_vector(mesh, VERTEX_NORMAL, index));
    if (has[VERTEX_TANGENT])
        vertex.tangent = (pack_direction(mesh_vector(mesh, VERTEX_TANGENT, index)) & ~1U) |
                         (has[VERTEX_TANGENT][4 * index + 3] < 0);
    if (has[VERTEX_COLOR]) {
        vertex.red_green = pack_shares(has[VERTEX_COLOR] + 4 * index);
        vertex.blue_alpha = pack_shares(has[VERTEX_COLOR] + 4 * index + 2);
    }
    return vertex;
}

bool pack_vertices(const Packing *job, Error *error) {
    PackedVertex *vertices =
        pack_mapped(job, SCENE_VERTICES, job->packed->plan.vertex_count * sizeof *vertices,
                    "the vertices", error);
    if (!vertices)
        return false;
    vertices[0] = (PackedVertex){0}; // triangles with no vertices of their own read the first
    for (size_t m = 0; m < job->scene->meshes.count; m++) {
        const Mesh *mesh = &job->scene->meshes.items[m];
        const size_t count = mesh_flags(mesh) ? mesh->vertex_count : 0;
#pragma omp parallel for if (count > PARALLEL_COUNT)
        for (size_t i = 0; i < count; i++)
            vertices[job->packed->plan.places[m].first_vertex + i] = pack_vertex(mesh, i);
    }
    return pack_unmap(job, SCENE_VERTICES, vertices, error);
}

static void pack_rows(const Transform *t, Float4 rows[3]) {
    for (int axis = 0; axis < 3; axis++)
        rows[axis] =
            narrow(vec3(vec3_axis(t->x, axis), vec3_axis(t->y, axis), vec3_axis(t->z, axis)),
                   vec3_axis(t->shift, axis));
}

// `run` has its triangles.
static PackedInstance pack_instance(const Packing *job, const Instance *instance,
                                    const MeshRun *run, bool is_shared) {
    const MeshPlan *plan = &job->packed->plan;
    const Forest *forest = &job->packed->forests[SHAPE_TRIANGLE];
    PackedInstance packed = {.id = instance->id,
                             .material = instance->material,
                             .flags = mesh_flags(&job->scene->meshes.items[instance->mesh]) |
                                      (run->is_mirrored ? INSTANCE_IS_REVERSED : 0),
                             .number = (uint32_t)(instance - job->scene->instances.items),
                             .first_primitive = (uint32_t)run->first_triangle};
    const Transform to_scene = placed_transform(job, instance);
    pack_rows(&to_scene, packed.to_scene);
    if (is_shared) {
        packed.root = forest->first_node +
                      forest->trees.items[1 + (size_t)(run - plan->runs.items) - plan->copied_runs]
                          .first_node;
        const Transform to_mesh = transform_inverse(&to_scene);
        pack_rows(&to_mesh, packed.to_mesh);
        packed.flags |= transform_determinant(&to_scene) < 0 ? INSTANCE_IS_MIRRORED : 0;
        return packed;
    }
    // A copy needs it only for normals, whose length and sign do not matter.
    const Transform turn = transform_cofactors(&to_scene);
    const double size = vec3_length(turn.x) + vec3_length(turn.y) + vec3_length(turn.z) + 1e-300;
    packed.to_mesh[0] = narrow(vec3_scale(turn.x, 1 / size), 0);
    packed.to_mesh[1] = narrow(vec3_scale(turn.y, 1 / size), 0);
    packed.to_mesh[2] = narrow(vec3_scale(turn.z, 1 / size), 0);
    return packed;
}

bool pack_instances(const Packing *job, Error *error) {
    const MeshPlan *plan = &job->packed->plan;
    const size_t shared = plan->sharers.count;
    PackedInstance *packed =
        pack_mapped(job, SCENE_INSTANCES, (shared + plan->copied_runs) * sizeof *packed,
                    "the instances", error);
    if (!packed)
        return false;
    for (size_t i = 0; i < shared; i++) {
        const Instance *instance =
            &job->scene->instances.items[plan->sharers.items[job->packed->instance_order[i]]];
        packed[i] =
            pack_instance(job, instance, &plan->runs.items[plan->places[instance->mesh].run], true);
    }
    for (size_t i = 0; i < plan->copied_runs; i++)
        packed[shared + i] =
            pack_instance(job, plan->runs.items[i].instance, &plan->runs.items[i], false);
    return pack_unmap(job, SCENE_INSTANCES, packed, error);
}
