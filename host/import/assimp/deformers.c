// Assimp's bones and "anim meshes", as the rig's skins and morph targets.
#include "import/assimp/reader.h"

#include <stdlib.h>

static bool morphs(const Conversion *job, const struct aiMesh *given) {
    bool does = false;
    for (unsigned i = 0; i < given->mNumAnimMeshes; i++)
        does |= given->mAnimMeshes[i]->mWeight != 0 || job->rig->animations.count > 0;
    return does;
}

bool assimp_is_deformed(const Conversion *job, const struct aiMesh *given) {
    return given->mNumBones > 0 || morphs(job, given);
}

// Returns whether any is more than rounding.
static bool store_shifts(const struct aiVector3D *target, const struct aiVector3D *base,
                         size_t count, float *shifts) {
    bool moves = false;
    for (size_t v = 0; target && v < count; v++) {
        const Vec3 shift = vec3_sub(widen(target[v]), widen(base[v]));
        vec3_store(shifts + 3 * v, shift);
        moves |= vec3_magnitude(shift) > 1e-3;
    }
    return moves;
}

static bool add_target(const Conversion *job, const struct aiMesh *given,
                       const struct aiAnimMesh *target) {
    Rig *rig = job->rig;
    Error *error = job->model->error;
    const size_t count = given->mNumVertices;
    RigVertices shifts = rig_no_vertices();
    size_t *positions = &shifts.attributes[VERTEX_POSITION];
    size_t *normals = &shifts.attributes[VERTEX_NORMAL];
    if (target->mNumVertices != count)
        return model_warn(job->model, "a morph target that does not fit its mesh is left out") &&
               ARRAY_PUSH(&rig->targets, shifts, error);
    if (!rig_add_numbers(rig, NULL, 3 * count, positions, error) ||
        (given->mNormals && !rig_add_numbers(rig, NULL, 3 * count, normals, error)))
        return false;
    float *numbers = rig->numbers.items;
    store_shifts(target->mVertices, given->mVertices, count, numbers + *positions);
    return (!given->mNormals ||
            store_shifts(target->mNormals, given->mNormals, count, numbers + *normals) ||
            derive_normal_shifts(given, numbers + *positions, numbers + *normals, error)) &&
           ARRAY_PUSH(&rig->targets, shifts, error);
}

static bool add_joints(const Conversion *job, const struct aiMesh *given, RigDeformer *deformer) {
    Rig *rig = job->rig;
    // A vertex that no bone holds follows the first joint, so that is the mesh's own node.
    const RigJoint own = {deformer->node, transform_identity()};
    deformer->first_joint = rig->joints.count;
    deformer->joint_count = given->mNumBones + 1;
    bool ok = ARRAY_PUSH(&rig->joints, own, job->model->error);
    for (unsigned b = 0; ok && b < given->mNumBones; b++) {
        const struct aiBone *bone = given->mBones[b];
        const RigJoint joint = {bone->mNode ? assimp_place_of(job, bone->mNode)
                                            : assimp_find_node(job, bone->mName.data),
                                widen_matrix(&bone->mOffsetMatrix)};
        ok = ARRAY_PUSH(&rig->joints, joint.node == NO_NODE ? own : joint, job->model->error) &&
             (joint.node != NO_NODE ||
              model_warn(job->model, "a skin names a bone that is not in the scene"));
    }
    return ok;
}

// Counts each vertex's influences, and with `pairs` writes them too. Returns the most.
static size_t list_influences(const struct aiMesh *given, uint32_t *counts, float *pairs,
                              size_t width) {
    size_t most = 0;
    memset(counts, 0, given->mNumVertices * sizeof *counts);
    for (unsigned b = 0; b < given->mNumBones; b++) {
        for (unsigned i = 0; i < given->mBones[b]->mNumWeights; i++) {
            const struct aiVertexWeight weight = given->mBones[b]->mWeights[i];
            if (weight.mVertexId >= given->mNumVertices || !(weight.mWeight > 0))
                continue;
            const size_t place = 2 * (weight.mVertexId * width + counts[weight.mVertexId]);
            if (pairs) {
                pairs[place] = (float)(b + 1);
                pairs[place + 1] = weight.mWeight;
            }
            most = count_max(most, ++counts[weight.mVertexId]);
        }
    }
    return most;
}

static bool add_influences(const Conversion *job, const struct aiMesh *given,
                           RigDeformer *deformer) {
    uint32_t *counts = calloc((size_t)given->mNumVertices + 1, sizeof *counts);
    if (!counts)
        return FAIL_NO_MEMORY(job->model->error);
    const size_t width = deformer->influence_count = list_influences(given, counts, NULL, 0);
    const bool ok = rig_add_numbers(job->rig, NULL, 2 * width * given->mNumVertices,
                                    &deformer->influences, job->model->error);
    if (ok)
        list_influences(given, counts, job->rig->numbers.items + deformer->influences, width);
    free(counts);
    return ok;
}

bool assimp_deformer(Conversion *job, const struct aiMesh *given, uint32_t node,
                     RigDeformer *deformer) {
    *deformer = (RigDeformer){node, job->rig->targets.count,
                              morphs(job, given) ? given->mNumAnimMeshes : 0};
    for (size_t i = 0; i < deformer->target_count; i++) {
        if (!add_target(job, given, given->mAnimMeshes[i]))
            return false;
    }
    return given->mNumBones == 0 ||
           (add_joints(job, given, deformer) && add_influences(job, given, deformer));
}
