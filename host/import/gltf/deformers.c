// A glTF primitive's morph targets and skin, as the rig holds them.
#include "import/gltf/reader.h"

#include <stdlib.h>

static bool read_target(Gltf *gltf, const JsonPlace *place, const Mesh *mesh, RigVertices *target) {
    bool ok = true;
    for (VertexAttribute a = 0; ok && a < VERTEX_ATTRIBUTE_COUNT; a++) {
        if (!mesh->attributes[a])
            continue;
        const JsonPlace reference = place_member(place, gltf_attribute_name(a));
        const size_t size = shift_size(a);
        GltfArray shifts;
        ok = gltf_floats(gltf, &reference, count_min(size, 3), size, &shifts);
        // A colour without alpha was padded with ones.
        for (size_t v = 0; ok && shifts.given < size && v < shifts.count; v++)
            ((float *)shifts.values)[v * size + shifts.given] = 0;
        if (ok && shifts.values)
            ok = (shifts.count == mesh->vertex_count ||
                  FAIL_AT(&reference, "it has %zu elements, and the primitive has %u", shifts.count,
                          mesh->vertex_count)) &&
                 rig_add_numbers(&gltf->rig, shifts.values, shifts.count * size,
                                 &target->attributes[a], place->error);
        free(shifts.values);
    }
    return ok;
}

// One whose weight is always 0 is not read.
static bool read_targets(Gltf *gltf, const GltfNode *node, const JsonPlace *primitive,
                         const Mesh *mesh, RigDeformer *deformer) {
    Rig *rig = &gltf->rig;
    const size_t first_weight = rig->nodes.items[node->in_rig].first_weight;
    const JsonPlace targets = place_member(primitive, "targets");
    deformer->first_target = rig->targets.count;
    for (size_t i = 0; i < json_array_size(targets.value); i++) {
        const JsonPlace place = place_element(&targets, i);
        const bool acts = node->has_animated_weights || rig->weights.items[first_weight + i] != 0;
        RigVertices target = rig_no_vertices();
        if ((acts && !read_target(gltf, &place, mesh, &target)) ||
            !ARRAY_PUSH(&rig->targets, target, place.error))
            return false;
        deformer->target_count = acts ? i + 1 : deformer->target_count;
    }
    return true;
}

static bool read_joints(Gltf *gltf, const JsonPlace *skin, size_t count) {
    const JsonPlace nodes = place_member(skin, "joints");
    const JsonPlace reference = place_member(skin, "inverseBindMatrices");
    GltfArray matrices;
    bool ok = gltf_floats(gltf, &reference, 16, 16, &matrices) &&
              (!matrices.values || matrices.count >= count ||
               FAIL_AT(&reference, "it has %zu matrices for %zu joints", matrices.count, count));
    for (size_t j = 0; ok && j < count; j++) {
        const JsonPlace joint = place_element(&nodes, j);
        size_t node = 0;
        double entries[16];
        for (size_t i = 0; i < 16; i++)
            entries[i] = matrices.values ? ((const float *)matrices.values)[16 * j + i]
                                         : (float)(i % 5 == 0);
        ok =
            gltf_index(gltf, &joint, "nodes", &node) &&
            ARRAY_PUSH(&gltf->rig.joints,
                       ((RigJoint){gltf->nodes[node].in_rig, transform_from_matrix(entries, 1, 4)}),
                       skin->error);
    }
    free(matrices.values);
    return ok;
}

// Each set has four joints and weights for a vertex.
static bool read_influences(Gltf *gltf, const JsonPlace *skin, GltfVertices *vertices, size_t set,
                            const RigDeformer *deformer) {
    char names[2][GLTF_NAME_SIZE];
    gltf_name_influences(set, names);
    GltfArray joints = {0};
    GltfArray weights = {0};
    bool ok = gltf_attribute(gltf, vertices, names[0], 4, 4, &joints) &&
              gltf_attribute(gltf, vertices, names[1], 4, 4, &weights);
    for (size_t i = 0; ok && joints.values && i < 4 * weights.count; i++) {
        const float joint = ((const float *)joints.values)[i];
        const float weight = ((const float *)weights.values)[i];
        float *pair = gltf->rig.numbers.items + deformer->influences +
                      2 * (i / 4 * deformer->influence_count + 4 * set + i % 4);
        pair[0] = joint;
        pair[1] = weight;
        ok = !(weight > 0) || (joint >= 0 && joint < (double)deformer->joint_count) ||
             FAIL_AT(skin, "vertex %zu names a joint beyond its %zu", i / 4, deformer->joint_count);
    }
    free(joints.values);
    free(weights.values);
    return ok;
}

static bool read_skin(Gltf *gltf, const JsonPlace *skin, GltfVertices *vertices,
                      RigDeformer *deformer) {
    Rig *rig = &gltf->rig;
    const size_t set_count = gltf_influence_sets(vertices->primitive->value);
    const size_t joint_count = json_array_size(json_object_get(skin->value, "joints"));
    // A primitive with no weights just stands where its node is.
    if (set_count == 0 || joint_count == 0) {
        deformer->first_joint = rig->joints.count;
        deformer->joint_count = 1;
        return ARRAY_PUSH(&rig->joints, ((RigJoint){deformer->node, transform_identity()}),
                          skin->error);
    }
    size_t *end = &gltf->skin_ends[skin->index];
    if (*end == 0 && !read_joints(gltf, skin, joint_count))
        return false;
    *end = *end ? *end : rig->joints.count;
    deformer->first_joint = *end - joint_count;
    deformer->joint_count = joint_count;
    deformer->influence_count = 4 * set_count;
    bool ok = rig_add_numbers(rig, NULL, 2 * deformer->influence_count * vertices->count,
                              &deformer->influences, skin->error);
    for (size_t set = 0; ok && set < set_count; set++)
        ok = read_influences(gltf, skin, vertices, set, deformer);
    return ok;
}

bool gltf_deformer(Gltf *gltf, const JsonPlace *node, GltfVertices *vertices, const Mesh *mesh,
                   RigDeformer *deformer) {
    const GltfNode *own = &gltf->nodes[node->index];
    *deformer = (RigDeformer){own->in_rig};
    GltfItem skin;
    return read_targets(gltf, own, vertices->primitive, mesh, deformer) &&
           gltf_follow(gltf, node, "skin", "skins", &skin) &&
           (!skin.place.value || read_skin(gltf, &skin.place, vertices, deformer));
}
