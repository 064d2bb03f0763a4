// Morph targets and linear blend skinning. A mesh is always made anew from its rest vertices.
#include "scene/rig/pose.h"

#include "base/random.h"

#include <stdlib.h>

// Vertices go in blocks that stay in the cache from one target to the next.
enum { BLOCK = 1024 };

typedef struct {
    const Rig *rig;
    const RigDeformer *deformer;
    const uint32_t *sources;
    const float *weights;
    size_t weight_count;
    const Transform *joints;
    Mesh *mesh;
} Deforming;

static void morph(const Deforming *job, VertexAttribute attribute, size_t first, size_t end) {
    const size_t size = attribute_size(attribute);
    const size_t moved = shift_size(attribute);
    const float *rest = job->rig->numbers.items + job->deformer->rest.attributes[attribute];
    float *values = job->mesh->attributes[attribute];
    for (size_t v = first; v < end; v++) {
        for (size_t i = 0; i < size; i++)
            values[v * size + i] = rest[job->sources[v] * size + i];
    }
    for (size_t t = 0; t < job->weight_count; t++) {
        const size_t offset =
            job->rig->targets.items[job->deformer->first_target + t].attributes[attribute];
        const float weight = job->weights[t];
        if (weight == 0 || offset == NO_NUMBERS)
            continue;
        const float *shifts = job->rig->numbers.items + offset;
        for (size_t v = first; v < end; v++) {
            for (size_t i = 0; i < moved; i++)
                values[v * size + i] += weight * shifts[job->sources[v] * moved + i];
        }
    }
}

static Transform blend_joints(const Deforming *job, size_t vertex) {
    const size_t count = job->deformer->influence_count;
    const size_t start = job->deformer->influences + 2 * count * job->sources[vertex];
    Transform sum = {0};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const float *pair = job->rig->numbers.items + start + 2 * i;
        const double weight = pair[1];
        if (!(weight > 0))
            continue;
        const Transform *t = &job->joints[(uint32_t)pair[0]];
        sum = (Transform){vec3_step(sum.x, t->x, weight), vec3_step(sum.y, t->y, weight),
                          vec3_step(sum.z, t->z, weight), vec3_step(sum.shift, t->shift, weight)};
        total += weight;
    }
    const double scale = 1 / total;
    return total > 0 ? (Transform){vec3_scale(sum.x, scale), vec3_scale(sum.y, scale),
                                   vec3_scale(sum.z, scale), vec3_scale(sum.shift, scale)}
                     : job->joints[0];
}

static void turn(const Mesh *mesh, VertexAttribute attribute, size_t vertex, Transform by) {
    if (mesh->attributes[attribute])
        mesh_set_vector(mesh, attribute, vertex,
                        vec3_unit(transform_vector(&by, mesh_vector(mesh, attribute, vertex))));
}

static void skin(const Deforming *job, size_t vertex) {
    const Mesh *mesh = job->mesh;
    const Transform blend = blend_joints(job, vertex);
    const Vec3 rest = vec3_add(mesh_vector(mesh, VERTEX_POSITION, vertex), job->deformer->origin);
    mesh_set_vector(mesh, VERTEX_POSITION, vertex,
                    vec3_sub(transform_point(&blend, rest), mesh->origin));
    turn(mesh, VERTEX_NORMAL, vertex, transform_cofactors(&blend));
    turn(mesh, VERTEX_TANGENT, vertex, blend);
}

static void move_vertices(const Deforming *job) {
    const size_t count = job->mesh->vertex_count;
#pragma omp parallel for if (count / BLOCK > 1)
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t end = count_min(first + BLOCK, count);
        for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++) {
            if (job->deformer->rest.attributes[a] != NO_NUMBERS)
                morph(job, a, first, end);
        }
        for (size_t v = first; job->deformer->joint_count > 0 && v < end; v++)
            skin(job, v);
    }
}

static void set_winding(RigDeformer *deformer, bool is_reversed, const Mesh *mesh) {
    for (size_t t = 0; is_reversed != deformer->is_reversed && t < mesh->triangle_count; t++) {
        const uint32_t first = mesh->indices[3 * t];
        mesh->indices[3 * t] = mesh->indices[3 * t + 1];
        mesh->indices[3 * t + 1] = first;
    }
    deformer->is_reversed = is_reversed;
}

bool pose_deform(const Rig *rig, const Pose *pose, RigDeformer *deformer, Mesh *mesh,
                 bool *has_changed, const char *name, Error *error) {
    Transform *joints = calloc(deformer->joint_count + 1, sizeof *joints);
    if (!joints)
        return FAIL_NO_MEMORY(error);
    for (size_t j = 0; j < deformer->joint_count; j++) {
        const RigJoint *joint = &rig->joints.items[deformer->first_joint + j];
        joints[j] = transform_compose(pose->nodes[joint->node].world, joint->inverse_bind);
    }
    const RigNode *node = &pose->nodes[deformer->node];
    const Deforming job = {rig,
                           deformer,
                           rig->sources.items + deformer->first_source,
                           pose->weights + node->first_weight,
                           count_min(node->weight_count, deformer->target_count),
                           joints,
                           mesh};
    const uint64_t key = hash_bytes(hash_bytes(0, joints, deformer->joint_count * sizeof *joints),
                                    job.weights, job.weight_count * sizeof(float)) |
                         1;
    bool ok = true;
    if (key != deformer->pose_key) {
        mesh->origin = deformer->joint_count > 0 ? joints[0].shift : deformer->origin;
        move_vertices(&job);
        set_winding(deformer, transform_determinant(joints) < 0, mesh);
        ok = mesh_refresh(mesh, name, error);
        deformer->pose_key = ok ? key : 0;
        *has_changed = true;
    }
    free(joints);
    return ok;
}

bool rig_bake_last_mesh(Rig *rig, Scene *scene, const char *name, Error *error) {
    RigDeformer *deformer = &rig->deformers.items[--rig->deformers.count];
    const Pose saved = {rig->nodes.items, rig->weights.items ? rig->weights.items : &(float){0}};
    return pose_deform(rig, &saved, deformer, &scene->meshes.items[deformer->mesh], &(bool){false},
                       name, error);
}
