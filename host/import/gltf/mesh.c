// glTF's primitives, plain or compressed with Draco.
#include "import/gltf/reader.h"

#include "import/gltf/draco.h"

#include <errno.h>
#include <stdlib.h>

// The mesh's own attributes, then two sets of joints and weights.
static const struct {
    const char *name;
    size_t least, most;
} attributes[] = {{"POSITION", 3, 3},   {"NORMAL", 3, 3},     {"TANGENT", 4, 4},
                  {"TEXCOORD_0", 2, 2}, {"TEXCOORD_1", 2, 2}, {"COLOR_0", 3, 4},
                  {"JOINTS_0", 4, 4},   {"WEIGHTS_0", 4, 4},  {"JOINTS_1", 4, 4},
                  {"WEIGHTS_1", 4, 4}};

typedef struct {
    GltfArray arrays[COUNT_OF(attributes)];
    GltfArray indices;
} Arrays;

#ifdef HAVE_DRACO
static bool read_draco_attributes(Gltf *gltf, const JsonPlace *extension,
                                  const JsonPlace *accessors, const DracoMesh *mesh, Arrays *all) {
    const JsonPlace ids = place_member(extension, "attributes");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        GltfItem accessor;
        size_t id = NO_ITEM;
        if (!field_size(&ids, attributes[i].name, &id) ||
            !gltf_follow(gltf, accessors, attributes[i].name, "accessors", &accessor))
            return false;
        if (id == NO_ITEM)
            continue;
        GltfArray *array = &all->arrays[i];
        array->size = attributes[i].most;
        array->values = draco_attribute(
            mesh, (uint32_t)id, json_is_true(json_object_get(accessor.place.value, "normalized")),
            array->size, &array->count);
        if (!array->values)
            return array->count ? FAIL_NO_MEMORY(ids.error)
                                : FAIL_AT(&ids, "the compressed data lacks %s", attributes[i].name);
    }
    return true;
}

static bool read_draco(Gltf *gltf, const JsonPlace *extension, const JsonPlace *accessors,
                       Arrays *all) {
    Bytes bytes;
    size_t stride = 0;
    if (!gltf_view(gltf, extension, "bufferView", &bytes, &stride))
        return false;
    errno = 0;
    DracoMesh *mesh = draco_decode(bytes);
    if (!mesh) {
        place_error(extension, "the compressed data is damaged");
        error_blame_memory(extension->error);
        return false;
    }
    all->indices.values = draco_indices(mesh, &all->indices.count);
    const bool ok = all->indices.values
                        ? read_draco_attributes(gltf, extension, accessors, mesh, all)
                        : FAIL_NO_MEMORY(extension->error);
    draco_free(mesh);
    return ok;
}
#else
static bool read_draco(Gltf *gltf, const JsonPlace *extension, const JsonPlace *accessors,
                       Arrays *all) {
    (void)accessors, (void)all;
    return FAIL_LEFT_OUT(extension->error, gltf->model->path, "libdraco-dev");
}
#endif

static bool read_arrays(Gltf *gltf, const JsonPlace *primitive, size_t *mode, Arrays *all) {
    const JsonPlace accessors = place_member(primitive, "attributes");
    const JsonPlace indices = place_member(primitive, "indices");
    GltfItem draco;
    gltf_extension(primitive, "KHR_draco_mesh_compression", &draco);
    if (draco.place.value)
        *mode = MODE_TRIANGLES;
    if (draco.place.value ? !read_draco(gltf, &draco.place, &accessors, all)
                          : !gltf_indices(gltf, &indices, &all->indices))
        return false;
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const JsonPlace reference = place_member(&accessors, attributes[i].name);
        GltfArray *array = &all->arrays[i];
        if (!array->values &&
            !gltf_floats(gltf, &reference, attributes[i].least, attributes[i].most, array))
            return false;
        if (array->values && all->arrays[0].values && array->count != all->arrays[0].count)
            return FAIL_AT(&reference, "it has %zu elements, and POSITION has %zu", array->count,
                           all->arrays[0].count);
    }
    return true;
}

static bool list_triangles(const GltfArray *indices, size_t mode, Mesh *mesh, Error *error) {
    const uint32_t *given = indices->values;
    const size_t count = given ? indices->count : mesh->vertex_count;
    const size_t triangles = mode == MODE_TRIANGLES ? count / 3 : count_max(count, 2) - 2;
    mesh->triangle_count = (uint32_t)triangles;
    mesh->indices = calloc(3 * triangles + 1, sizeof(uint32_t));
    if (!mesh->indices)
        return FAIL_NO_MEMORY(error);
    for (size_t t = 0; t < triangles; t++) {
        const size_t by_mode[3][3] = {
            {3 * t, 3 * t + 1, 3 * t + 2}, {t, t + 1 + t % 2, t + 2 - t % 2}, {t + 1, t + 2, 0}};
        for (size_t i = 0; i < 3; i++) {
            const size_t position = by_mode[mode - MODE_TRIANGLES][i];
            mesh->indices[3 * t + i] = given ? given[position] : (uint32_t)position;
        }
    }
    return true;
}

static bool read_primitive(Gltf *gltf, const JsonPlace *node, const JsonPlace *owner,
                           const JsonPlace *primitive, GltfPrimitive *result) {
    size_t mode = MODE_TRIANGLES;
    result->mesh = NO_MESH;
    if (!fields_are_object(primitive) || !field_size(primitive, "mode", &mode))
        return false;
    if (mode < MODE_TRIANGLES || mode > MODE_FAN)
        return model_warn(gltf->model, "points and lines are left out");
    Arrays all = {0};
    bool ok = read_arrays(gltf, primitive, &mode, &all);
    Mesh mesh = {.vertex_count = (uint32_t)all.arrays[0].count};
    for (int i = 0; i < VERTEX_ATTRIBUTE_COUNT; i++)
        mesh.attributes[i] = all.arrays[i].values;
    char name[MESSAGE_SIZE] = "";
    place_describe(primitive, name, sizeof name);
    if (ok && mesh.attributes[VERTEX_POSITION]) {
        ok = list_triangles(&all.indices, mode, &mesh, primitive->error) &&
             gltf_pose(gltf, node, owner, primitive, all.arrays + VERTEX_ATTRIBUTE_COUNT, &mesh) &&
             gltf_material(gltf, primitive, mesh.attributes[VERTEX_COLOR] != NULL,
                           &result->material) &&
             scene_add_mesh(gltf->model->scene, &mesh, name, &result->mesh, primitive->error);
    }
    mesh_free(&mesh);
    for (size_t i = VERTEX_ATTRIBUTE_COUNT; i < COUNT_OF(attributes); i++)
        free(all.arrays[i].values);
    free(all.indices.values);
    return ok;
}

bool gltf_mesh(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh,
               GltfPrimitives *primitives) {
    const JsonPlace list = place_member(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const JsonPlace place = place_element(&list, i);
        GltfPrimitive primitive = {0};
        if (!read_primitive(gltf, node, mesh, &place, &primitive) ||
            !ARRAY_PUSH(primitives, primitive, mesh->error))
            return false;
    }
    return true;
}
