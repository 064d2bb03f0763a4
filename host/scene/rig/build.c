// Filling a rig, and freeing it.
#include "scene/rig/rig.h"

#include "base/text.h"

#include <stdlib.h>

Rig rig_empty(void) {
    return (Rig){transform_identity()};
}

void rig_free(Rig *rig) {
#define FREE(array) free(rig->array.items);
    RIG_ARRAYS(FREE)
    *rig = rig_empty();
}

RigVertices rig_no_vertices(void) {
    RigVertices vertices;
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++)
        vertices.attributes[a] = NO_NUMBERS;
    return vertices;
}

RigNode rig_node(uint32_t parent) {
    return (RigNode){parent, .scale = vec3_all(1), .rotation = {0, 0, 0, 1}};
}

RigNode rig_node_of_matrix(uint32_t parent, Transform matrix) {
    RigNode node = {parent, matrix.shift, .has_matrix = true, .matrix = matrix};
    transform_split(&matrix, node.rotation, &node.scale);
    return node;
}

Transform rig_node_transform(const RigNode *node) {
    return node->has_matrix ? node->matrix
                            : transform_from_parts(node->translation, node->rotation, node->scale);
}

bool rig_add_node(Rig *rig, RigNode node, uint32_t *index, Error *error) {
    node.world = rig_node_transform(&node);
    if (node.parent != NO_NODE)
        node.world = transform_compose(rig->nodes.items[node.parent].world, node.world);
    *index = (uint32_t)rig->nodes.count;
    return ARRAY_PUSH(&rig->nodes, node, error);
}

bool rig_add_numbers(Rig *rig, const float *numbers, size_t count, size_t *offset, Error *error) {
    *offset = rig->numbers.count;
    if (!array_make_room(&rig->numbers.items, *offset + count, &rig->numbers.capacity,
                         sizeof(float), error))
        return false;
    if (numbers)
        memcpy(rig->numbers.items + *offset, numbers, count * sizeof(float));
    else
        memset(rig->numbers.items + *offset, 0, count * sizeof(float));
    rig->numbers.count += count;
    return true;
}

bool rig_add_animation(Rig *rig, const char *name, Error *error) {
    Animation animation = {""};
    name_or_number(animation.name, sizeof animation.name, name, rig->animations.count);
    return ARRAY_PUSH(&rig->animations, animation, error);
}

bool rig_add_channel(Rig *rig, RigChannel channel, Error *error) {
    double *seconds = &rig->animations.items[channel.animation].seconds;
    *seconds = larger(rig->numbers.items[channel.times + channel.key_count - 1], *seconds);
    return ARRAY_PUSH(&rig->channels, channel, error);
}

bool rig_note_loss(Rig *rig, const char *cause, Error *error) {
    RigLoss loss = {(uint32_t)rig->animations.count - 1};
    text_append(loss.warning, sizeof loss.warning, "%s; that part of the animation is left out",
                cause);
    return (rig->losses.count > 0 &&
            rig->losses.items[rig->losses.count - 1].animation == loss.animation) ||
           ARRAY_PUSH(&rig->losses, loss, error);
}

// An index that is out of range is passed over here, and refused with the mesh.
static bool list_sources(Rig *rig, const Mesh *mesh, Error *error) {
    bool *is_used = calloc((size_t)mesh->vertex_count + 1, sizeof *is_used);
    if (!is_used)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        is_used[count_min(mesh->indices[i], mesh->vertex_count)] = true;
    bool ok = true;
    for (uint32_t vertex = 0; ok && vertex < mesh->vertex_count; vertex++)
        ok = !is_used[vertex] || ARRAY_PUSH(&rig->sources, vertex, error);
    free(is_used);
    return ok;
}

static bool is_deformed(const Rig *rig, const RigDeformer *deformer, VertexAttribute attribute) {
    bool found = attribute == VERTEX_POSITION || attribute == VERTEX_NORMAL ||
                 (attribute == VERTEX_TANGENT && deformer->joint_count > 0);
    for (size_t i = 0; i < deformer->target_count; i++)
        found |= rig->targets.items[deformer->first_target + i].attributes[attribute] != NO_NUMBERS;
    return found;
}

bool rig_add_mesh(Rig *rig, RigDeformer deformer, Scene *scene, Mesh *mesh, const char *name,
                  uint32_t *index, Error *error) {
    deformer.origin = mesh->origin;
    deformer.rest = rig_no_vertices();
    deformer.first_source = rig->sources.count;
    bool ok = list_sources(rig, mesh, error);
    deformer.vertex_count = (uint32_t)(rig->sources.count - deformer.first_source);
    for (VertexAttribute a = 0; ok && a < VERTEX_ATTRIBUTE_COUNT; a++) {
        if (mesh->attributes[a] && is_deformed(rig, &deformer, a))
            ok = rig_add_numbers(rig, mesh->attributes[a], mesh->vertex_count * attribute_size(a),
                                 &deformer.rest.attributes[a], error);
    }
    if (!ok)
        mesh_free(mesh);
    if (!ok || !scene_add_mesh(scene, mesh, name, index, error))
        return false;
    deformer.mesh = *index;
    return *index == NO_MESH || ARRAY_PUSH(&rig->deformers, deformer, error);
}

bool rig_add_instance(Rig *rig, RigInstance instance, const char *name, Error *error) {
    return instance.instance.mesh == NO_MESH ||
           (check_instance_count(rig->instances.count + 1, name, error) &&
            ARRAY_PUSH(&rig->instances, instance, error));
}
