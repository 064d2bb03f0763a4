// The attributes and indices of a glTF primitive, plain or compressed with Draco.
#include "import/gltf/reader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const char *gltf_attribute_name(VertexAttribute attribute) {
    static const char *const names[VERTEX_ATTRIBUTE_COUNT] = {
        "POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
    return names[attribute];
}

void gltf_name_influences(size_t set, char names[2][GLTF_NAME_SIZE]) {
    snprintf(names[0], GLTF_NAME_SIZE, "JOINTS_%zu", set);
    snprintf(names[1], GLTF_NAME_SIZE, "WEIGHTS_%zu", set);
}

size_t gltf_influence_sets(const json_t *primitive) {
    for (size_t set = 0;; set++) {
        char names[2][GLTF_NAME_SIZE];
        gltf_name_influences(set, names);
        if (!json_object_get(json_object_get(primitive, "attributes"), names[0]))
            return set;
    }
}

#ifdef HAVE_DRACO
static bool unpack(Gltf *gltf, const JsonPlace *extension, GltfVertices *vertices) {
    Bytes bytes;
    size_t stride = 0;
    if (!gltf_view(gltf, extension, "bufferView", &bytes, &stride))
        return false;
    errno = 0;
    vertices->draco = draco_decode(bytes);
    if (!vertices->draco) {
        place_error(extension, "the compressed data is damaged");
        error_blame_memory(extension->error);
        return false;
    }
    if (vertices->mode == MODE_POINTS)
        return true;
    vertices->mode = MODE_TRIANGLES;
    vertices->indices.values = draco_indices(vertices->draco, &vertices->indices.count);
    return vertices->indices.values || FAIL_NO_MEMORY(extension->error);
}

// Leaves the array empty if that attribute is not among the compressed ones.
static bool unpack_attribute(Gltf *gltf, const GltfVertices *vertices, const JsonPlace *accessors,
                             const char *name, GltfArray *array) {
    GltfItem extension;
    GltfItem accessor;
    gltf_extension(vertices->primitive, "KHR_draco_mesh_compression", &extension);
    const JsonPlace ids = place_member(&extension.place, "attributes");
    size_t id = NO_ITEM;
    if (!field_size(&ids, name, &id) || !gltf_follow(gltf, accessors, name, "accessors", &accessor))
        return false;
    if (id == NO_ITEM)
        return true;
    array->values =
        draco_attribute(vertices->draco, (uint32_t)id,
                        json_is_true(json_object_get(accessor.place.value, "normalized")),
                        array->size, &array->count);
    return array->values || (array->count ? FAIL_NO_MEMORY(ids.error)
                                          : FAIL_AT(&ids, "the compressed data lacks %s", name));
}
#else
static bool unpack(Gltf *gltf, const JsonPlace *extension, GltfVertices *vertices) {
    (void)vertices;
    return FAIL_LEFT_OUT(extension->error, gltf->model->path, "libdraco-dev");
}
#endif

bool gltf_vertices_open(Gltf *gltf, const JsonPlace *primitive, GltfVertices *vertices) {
    *vertices = (GltfVertices){primitive, MODE_TRIANGLES, NO_ITEM};
    if (!fields_are_object(primitive) || !field_size(primitive, "mode", &vertices->mode))
        return false;
    if (vertices->mode > MODE_FAN)
        return FAIL_AT(primitive, "its mode must be from 0 to %d", MODE_FAN);
    const JsonPlace indices = place_member(primitive, "indices");
    GltfItem draco;
    gltf_extension(primitive, "KHR_draco_mesh_compression", &draco);
    return draco.place.value ? unpack(gltf, &draco.place, vertices)
                             : gltf_indices(gltf, &indices, &vertices->indices);
}

bool gltf_attribute(Gltf *gltf, GltfVertices *vertices, const char *name, size_t least, size_t most,
                    GltfArray *array) {
    const JsonPlace accessors = place_member(vertices->primitive, "attributes");
    const JsonPlace reference = place_member(&accessors, name);
    *array = (GltfArray){.size = most};
#ifdef HAVE_DRACO
    if (vertices->draco && !unpack_attribute(gltf, vertices, &accessors, name, array))
        return false;
#endif
    if (!array->values && !gltf_floats(gltf, &reference, least, most, array))
        return false;
    if (array->values && vertices->count == NO_ITEM)
        vertices->count = array->count;
    return !array->values || array->count == vertices->count ||
           FAIL_AT(&reference, "it has %zu elements, and POSITION has %zu", array->count,
                   vertices->count);
}

void gltf_vertices_close(GltfVertices *vertices) {
#ifdef HAVE_DRACO
    draco_free(vertices->draco);
#endif
    free(vertices->indices.values);
}
