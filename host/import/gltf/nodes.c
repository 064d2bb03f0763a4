// glTF's node tree.
#include "import/gltf/reader.h"

#include <stdlib.h>

static bool find_parents(const Gltf *gltf, size_t count) {
    for (size_t n = 0; n < count; n++)
        gltf->nodes[n].parent = NO_ITEM;
    for (size_t n = 0; n < count; n++) {
        GltfItem node;
        gltf_item(gltf, "nodes", n, &node);
        const JsonPlace children = place_member(&node.place, "children");
        for (size_t i = 0; i < json_array_size(children.value); i++) {
            const JsonPlace reference = place_element(&children, i);
            size_t child = 0;
            if (!gltf_index(gltf, &reference, "nodes", &child))
                return false;
            if (gltf->nodes[child].parent != NO_ITEM)
                return FAIL_AT(&reference, "node %zu has a parent already", child);
            gltf->nodes[child].parent = n;
        }
    }
    return true;
}

// A file with no scenes shows all its nodes.
static bool mark_scene(const Gltf *gltf, size_t count) {
    GltfItem scene;
    if (!gltf_follow(gltf, &gltf->root, "scene", "scenes", &scene))
        return false;
    if (!scene.place.value)
        gltf_item(gltf, "scenes", 0, &scene);
    for (size_t n = 0; n < count; n++)
        gltf->nodes[n].is_in_scene = !scene.place.value;
    const JsonPlace roots = place_member(&scene.place, "nodes");
    for (size_t i = 0; i < json_array_size(roots.value); i++) {
        const JsonPlace reference = place_element(&roots, i);
        size_t root = 0;
        if (!gltf_index(gltf, &reference, "nodes", &root))
            return false;
        gltf->nodes[root].is_in_scene = true;
    }
    return true;
}

static bool is_hidden(const JsonPlace *node) {
    GltfItem extension;
    gltf_extension(node, "KHR_node_visibility", &extension);
    return json_is_false(json_object_get(extension.place.value, "visible"));
}

// Parents come before their children. Breadth first, so that no depth of nesting can overflow the
// stack.
static bool order_nodes(const Gltf *gltf, size_t count, size_t *order) {
    size_t queued = 0;
    for (size_t n = 0; n < count; n++) {
        if (gltf->nodes[n].parent == NO_ITEM)
            order[queued++] = n;
    }
    for (size_t i = 0; i < queued; i++) {
        GltfNode *own = &gltf->nodes[order[i]];
        const GltfNode *parent =
            own->parent == NO_ITEM ? &(GltfNode){0} : &gltf->nodes[own->parent];
        GltfItem node;
        gltf_item(gltf, "nodes", order[i], &node);
        own->is_in_scene |= parent->is_in_scene;
        own->is_shown = (parent->is_in_scene ? parent->is_shown : own->is_in_scene) &&
                        (own->has_animated_visibility || !is_hidden(&node.place));
        const json_t *children = json_object_get(node.place.value, "children");
        for (size_t c = 0; c < json_array_size(children); c++)
            order[queued++] = (size_t)json_number_value(json_array_get(children, c));
    }
    return queued == count || FAIL_AT(&gltf->root, "its nodes form a cycle");
}

static bool read_transform(const JsonPlace *place, RigNode *node) {
    double matrix[16] = {0};
    if (!fields_are_object(place) || !field_numbers(place, "matrix", ANY_NUMBER, 16, matrix) ||
        !field_numbers(place, "rotation", ANY_NUMBER, 4, node->rotation) ||
        !field_vec3(place, "translation", ANY_NUMBER, &node->translation) ||
        !field_vec3(place, "scale", ANY_NUMBER, &node->scale))
        return false;
    if (json_object_get(place->value, "matrix"))
        *node = rig_node_of_matrix(node->parent, transform_from_matrix(matrix, 1, 4));
    return true;
}

static bool read_weights(Gltf *gltf, const JsonPlace *place, RigNode *node) {
    GltfItem mesh;
    if (!gltf_follow(gltf, place, "mesh", "meshes", &mesh))
        return false;
    const json_t *primitives = json_object_get(mesh.place.value, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++)
        node->weight_count = (uint32_t)count_max(
            node->weight_count,
            json_array_size(json_object_get(json_array_get(primitives, i), "targets")));
    const json_t *weights = gltf_weights(place->value, mesh.place.value);
    node->first_weight = (uint32_t)gltf->rig.weights.count;
    bool ok = true;
    for (size_t i = 0; ok && i < node->weight_count; i++)
        ok = ARRAY_PUSH(&gltf->rig.weights, (float)json_number_value(json_array_get(weights, i)),
                        place->error);
    return ok;
}

static bool add_node(Gltf *gltf, size_t index) {
    GltfNode *own = &gltf->nodes[index];
    GltfItem item;
    gltf_item(gltf, "nodes", index, &item);
    RigNode node = rig_node(own->parent == NO_ITEM ? NO_NODE : gltf->nodes[own->parent].in_rig);
    if (!read_transform(&item.place, &node) ||
        (own->is_shown && !read_weights(gltf, &item.place, &node)))
        return false;
    node.is_hidden = is_hidden(&item.place);
    return rig_add_node(&gltf->rig, node, &own->in_rig, gltf->root.error);
}

bool gltf_nodes(Gltf *gltf) {
    const size_t count = gltf_count(gltf, "nodes");
    size_t *order = calloc(count + 1, sizeof *order);
    if (!order)
        return FAIL_NO_MEMORY(gltf->root.error);
    gltf_mark_animated_nodes(gltf);
    bool ok = find_parents(gltf, count) && mark_scene(gltf, count) &&
              order_nodes(gltf, count, order) && gltf_check_counts(gltf);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_node(gltf, order[i]);
    free(order);
    return ok;
}
