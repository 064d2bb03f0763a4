// Puts a glTF primitive in its default pose: morph targets at their weights, then the skin.
#include "import/gltf/reader.h"

#include <stdlib.h>

static bool add_target(Gltf *gltf, const JsonPlace *target, double weight, const Mesh *mesh) {
    static const char *const names[VERTEX_ATTRIBUTE_COUNT] = {"POSITION", "NORMAL", "TANGENT",
                                                              "TEXCOORD_0", "TEXCOORD_1"};
    bool ok = true;
    for (VertexAttribute a = 0; ok && names[a]; a++) {
        const JsonPlace reference = place_member(target, names[a]);
        const size_t size = count_min(attribute_size(a), 3);
        GltfArray shifts;
        ok = gltf_floats(gltf, &reference, size, size, &shifts);
        if (ok && shifts.values && mesh->attributes[a]) {
            ok = shifts.count == mesh->vertex_count ||
                 FAIL_AT(&reference, "it has %zu elements, and the primitive has %u", shifts.count,
                         mesh->vertex_count);
            for (size_t i = 0; ok && i < shifts.count * size; i++)
                mesh->attributes[a][i / size * attribute_size(a) + i % size] +=
                    (float)weight * ((const float *)shifts.values)[i];
        }
        free(shifts.values);
    }
    return ok;
}

static bool morph(Gltf *gltf, const JsonPlace *node, const JsonPlace *owner,
                  const JsonPlace *primitive, const Mesh *mesh) {
    const json_t *own = json_object_get(node->value, "weights");
    const json_t *weights = own ? own : json_object_get(owner->value, "weights");
    const JsonPlace targets = place_member(primitive, "targets");
    for (size_t i = 0; i < json_array_size(targets.value); i++) {
        const JsonPlace target = place_element(&targets, i);
        const double weight = json_number_value(json_array_get(weights, i));
        if (weight != 0 && !add_target(gltf, &target, weight, mesh))
            return false;
    }
    return true;
}

static bool find_joints(Gltf *gltf, const JsonPlace *skin, Transform *joints) {
    const JsonPlace nodes = place_member(skin, "joints");
    const JsonPlace reference = place_member(skin, "inverseBindMatrices");
    const size_t count = json_array_size(nodes.value);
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
        ok = gltf_index(gltf, &joint, "nodes", &node);
        if (ok)
            joints[j] = transform_compose(gltf->world[node], transform_from_matrix(entries, 1, 4));
    }
    free(matrices.values);
    return ok;
}

// Returns false if the vertex names a joint that is not there.
static bool blend_joints(const GltfArray *sets, size_t vertex, const Transform *joints,
                         size_t count, Transform *blend) {
    Transform sum = {0};
    double total = 0;
    for (size_t i = 0; i < 8; i++) {
        const GltfArray *pair = sets + 2 * (i / 4);
        const double weight =
            pair[1].values ? ((const float *)pair[1].values)[4 * vertex + i % 4] : 0;
        if (!pair[0].values || !(weight > 0))
            continue;
        const double joint = ((const float *)pair[0].values)[4 * vertex + i % 4];
        if (!(joint >= 0 && joint < (double)count))
            return false;
        const Transform *t = &joints[(size_t)joint];
        sum = (Transform){vec3_step(sum.x, t->x, weight), vec3_step(sum.y, t->y, weight),
                          vec3_step(sum.z, t->z, weight), vec3_step(sum.shift, t->shift, weight)};
        total += weight;
    }
    *blend = total > 0 ? transform_compose(transform_of(vec3_all(1 / total), vec3_all(0)), sum)
                       : joints[0];
    return true;
}

static bool skin_vertices(const JsonPlace *skin, const GltfArray *sets, const Transform *joints,
                          size_t count, Mesh *mesh) {
    mesh->origin = joints[0].shift;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Transform blend;
        if (!blend_joints(sets, v, joints, count, &blend))
            return FAIL_AT(skin, "vertex %zu names a joint beyond its %zu", v, count);
        mesh_set_vector(
            mesh, VERTEX_POSITION, v,
            vec3_sub(transform_point(&blend, mesh_vector(mesh, VERTEX_POSITION, v)), mesh->origin));
        const Transform turn = transform_cofactors(&blend);
        if (mesh->attributes[VERTEX_NORMAL])
            mesh_set_vector(
                mesh, VERTEX_NORMAL, v,
                vec3_unit(transform_vector(&turn, mesh_vector(mesh, VERTEX_NORMAL, v))));
        if (mesh->attributes[VERTEX_TANGENT])
            mesh_set_vector(
                mesh, VERTEX_TANGENT, v,
                vec3_unit(transform_vector(&blend, mesh_vector(mesh, VERTEX_TANGENT, v))));
    }
    // Joints that mirror turn the winding.
    for (size_t t = 0; transform_determinant(joints) < 0 && t < mesh->triangle_count; t++) {
        const uint32_t first = mesh->indices[3 * t];
        mesh->indices[3 * t] = mesh->indices[3 * t + 1];
        mesh->indices[3 * t + 1] = first;
    }
    return true;
}

bool gltf_pose(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh, const JsonPlace *primitive,
               const GltfArray *joints_and_weights, Mesh *result) {
    GltfItem skin;
    if (!morph(gltf, node, mesh, primitive, result) ||
        !gltf_follow(gltf, node, "skin", "skins", &skin))
        return false;
    if (!skin.place.value)
        return true;
    const size_t count = json_array_size(json_object_get(skin.place.value, "joints"));
    Transform *joints = calloc(count + 1, sizeof *joints);
    if (!joints)
        return FAIL_NO_MEMORY(node->error);
    // A primitive with no weights just stands where its node is.
    joints[0] = gltf->world[node->index];
    const bool ok = (!joints_and_weights->values || find_joints(gltf, &skin.place, joints)) &&
                    skin_vertices(&skin.place, joints_and_weights, joints, count, result);
    free(joints);
    return ok;
}
