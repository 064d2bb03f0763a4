// glTF's node tree. A part, in the id pass, is a node that has a mesh.
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct {
    Gltf *gltf;
    size_t count;
    size_t *parents;
    size_t *order; // parents before their children
    bool *is_shown;
    GltfPrimitives *meshes; // those that no node poses
} Nodes;

static Transform compose_trs(Vec3 translation, const double rotation[4], Vec3 scale) {
    Transform result =
        transform_compose(transform_from_quaternion(rotation), transform_of(scale, vec3_all(0)));
    result.shift = translation;
    return result;
}

static bool read_local_transform(const JsonPlace *node, Transform *transform) {
    double matrix[16] = {0};
    double rotation[4] = {0, 0, 0, 1};
    Vec3 translation = vec3_all(0);
    Vec3 scale = vec3_all(1);
    if (!fields_are_object(node) || !field_numbers(node, "matrix", ANY_NUMBER, 16, matrix) ||
        !field_numbers(node, "rotation", ANY_NUMBER, 4, rotation) ||
        !field_vec3(node, "translation", ANY_NUMBER, &translation) ||
        !field_vec3(node, "scale", ANY_NUMBER, &scale))
        return false;
    *transform = json_object_get(node->value, "matrix") ? transform_from_matrix(matrix, 1, 4)
                                                        : compose_trs(translation, rotation, scale);
    return true;
}

static bool find_parents(const Nodes *nodes) {
    for (size_t n = 0; n < nodes->count; n++)
        nodes->parents[n] = NO_ITEM;
    for (size_t n = 0; n < nodes->count; n++) {
        GltfItem node;
        gltf_item(nodes->gltf, "nodes", n, &node);
        const JsonPlace children = place_member(&node.place, "children");
        for (size_t i = 0; i < json_array_size(children.value); i++) {
            const JsonPlace reference = place_element(&children, i);
            size_t child = 0;
            if (!gltf_index(nodes->gltf, &reference, "nodes", &child))
                return false;
            if (nodes->parents[child] != NO_ITEM)
                return FAIL_AT(&reference, "node %zu has a parent already", child);
            nodes->parents[child] = n;
        }
    }
    return true;
}

// Breadth first, so that no depth of nesting can overflow the stack.
static bool find_world_transforms(const Nodes *nodes) {
    Gltf *gltf = nodes->gltf;
    size_t queued = 0;
    for (size_t n = 0; n < nodes->count; n++) {
        if (nodes->parents[n] == NO_ITEM)
            nodes->order[queued++] = n;
    }
    for (size_t i = 0; i < queued; i++) {
        const size_t n = nodes->order[i];
        GltfItem node;
        gltf_item(gltf, "nodes", n, &node);
        if (!read_local_transform(&node.place, &gltf->world[n]))
            return false;
        if (nodes->parents[n] != NO_ITEM) {
            gltf->world[n] = transform_compose(gltf->world[nodes->parents[n]], gltf->world[n]);
            nodes->is_shown[n] |= nodes->is_shown[nodes->parents[n]];
        }
        const json_t *children = json_object_get(node.place.value, "children");
        for (size_t c = 0; c < json_array_size(children); c++)
            nodes->order[queued++] = (size_t)json_number_value(json_array_get(children, c));
    }
    return queued == nodes->count || FAIL_AT(&gltf->root, "its nodes form a cycle");
}

// A file with no scenes shows all its nodes.
static bool mark_scene(const Nodes *nodes) {
    const Gltf *gltf = nodes->gltf;
    GltfItem scene;
    if (!gltf_follow(gltf, &gltf->root, "scene", "scenes", &scene))
        return false;
    if (!scene.place.value)
        gltf_item(gltf, "scenes", 0, &scene);
    for (size_t n = 0; n < nodes->count; n++)
        nodes->is_shown[n] = !scene.place.value;
    const JsonPlace roots = place_member(&scene.place, "nodes");
    for (size_t i = 0; i < json_array_size(roots.value); i++) {
        const JsonPlace reference = place_element(&roots, i);
        size_t root = 0;
        if (!gltf_index(gltf, &reference, "nodes", &root))
            return false;
        nodes->is_shown[root] = true;
    }
    return true;
}

static bool add_instances(const Gltf *gltf, const GltfPrimitives *primitives, Transform transform,
                          uint32_t id) {
    for (size_t i = 0; i < primitives->count; i++) {
        const Instance instance = {transform, primitives->items[i].mesh,
                                   primitives->items[i].material, id};
        if (!scene_add_instance(gltf->model->scene, instance, gltf->model->path, gltf->root.error))
            return false;
    }
    return true;
}

static Vec3 vector_or(const GltfArray *array, size_t index, double otherwise) {
    const float *v = array->values;
    return v ? vec3(v[3 * index], v[3 * index + 1], v[3 * index + 2]) : vec3_all(otherwise);
}

// Once, or as often as EXT_mesh_gpu_instancing says.
static bool place_copies(Gltf *gltf, const JsonPlace *node, const GltfPrimitives *primitives,
                         Transform world, uint32_t id) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    GltfItem extension;
    gltf_extension(node, "EXT_mesh_gpu_instancing", &extension);
    const JsonPlace accessors = place_member(&extension.place, "attributes");
    GltfArray arrays[3] = {0};
    size_t count = NO_ITEM;
    bool ok = true;
    for (size_t i = 0; ok && i < 3; i++) {
        const JsonPlace reference = place_member(&accessors, names[i]);
        ok = gltf_floats(gltf, &reference, 3 + i % 2, 3 + i % 2, &arrays[i]);
        if (ok && arrays[i].values) {
            ok = count == NO_ITEM || count == arrays[i].count ||
                 FAIL_AT(&accessors, "their counts differ");
            count = arrays[i].count;
        }
    }
    for (size_t i = 0; ok && i < (count == NO_ITEM ? 1 : count); i++) {
        double rotation[4] = {0, 0, 0, 1};
        for (size_t c = 0; arrays[1].values && c < 4; c++)
            rotation[c] = ((const float *)arrays[1].values)[4 * i + c];
        const Transform copy =
            compose_trs(vector_or(&arrays[0], i, 0), rotation, vector_or(&arrays[2], i, 1));
        ok = add_instances(gltf, primitives, transform_compose(world, copy), id);
    }
    for (size_t i = 0; i < 3; i++)
        free(arrays[i].values);
    return ok;
}

static bool place_mesh(const Nodes *nodes, const JsonPlace *node, uint32_t *part_count) {
    Gltf *gltf = nodes->gltf;
    GltfItem mesh;
    if (!gltf_follow(gltf, node, "mesh", "meshes", &mesh))
        return false;
    if (!mesh.place.value)
        return true;
    // A skin's joints place the mesh, and its own node does not.
    const bool has_skin = json_object_get(node->value, "skin") != NULL;
    GltfPrimitives posed = {0};
    GltfPrimitives *primitives =
        gltf_poses_mesh(node->value) ? &posed : &nodes->meshes[mesh.place.index];
    const bool ok =
        (primitives->count > 0 || gltf_mesh(gltf, node, &mesh.place, primitives)) &&
        place_copies(gltf, node, primitives,
                     has_skin ? transform_identity() : gltf->world[node->index], ++*part_count);
    free(posed.items);
    const char *name = json_string_value(json_object_get(node->value, "name"));
    if (!name)
        name = json_string_value(json_object_get(mesh.place.value, "name"));
    return ok && scene_name_object(gltf->model->scene, *part_count, name, node->error);
}

bool gltf_nodes(Gltf *gltf) {
    const size_t count = gltf_count(gltf, "nodes");
    const size_t mesh_count = gltf_count(gltf, "meshes");
    const Nodes nodes = {gltf,
                         count,
                         calloc(count + 1, sizeof(size_t)),
                         calloc(count + 1, sizeof(size_t)),
                         calloc(count + 1, sizeof(bool)),
                         calloc(mesh_count + 1, sizeof(GltfPrimitives))};
    bool ok = (nodes.parents && nodes.order && nodes.is_shown && nodes.meshes) ||
              FAIL_NO_MEMORY(gltf->root.error);
    ok = ok && find_parents(&nodes) && mark_scene(&nodes) && find_world_transforms(&nodes) &&
         gltf_check_counts(gltf, nodes.is_shown);
    uint32_t part_count = 0;
    for (size_t n = 0; ok && n < count; n++) {
        GltfItem node;
        gltf_item(gltf, "nodes", n, &node);
        ok = !nodes.is_shown[n] || (place_mesh(&nodes, &node.place, &part_count) &&
                                    gltf_camera(gltf, &node.place, &gltf->world[n]) &&
                                    gltf_lamp(gltf, &node.place, &gltf->world[n]));
    }
    for (size_t i = 0; nodes.meshes && i < mesh_count; i++)
        free(nodes.meshes[i].items);
    free(nodes.parents);
    free(nodes.order);
    free(nodes.is_shown);
    free(nodes.meshes);
    return ok;
}
