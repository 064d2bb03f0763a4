// A small glTF file can use its data over and over, so it is counted before any of it is decoded.
// Whatever is malformed counts as nothing here, and is refused when it is read.
#include "import/gltf/reader.h"

#include <stdlib.h>

static const json_t *entry_at(const Gltf *gltf, const char *list, const json_t *index) {
    const double number = json_is_number(index) ? json_number_value(index) : -1;
    return number >= 0 && number < (double)gltf_count(gltf, list)
               ? json_array_get(json_object_get(gltf->root.value, list), (size_t)number)
               : NULL;
}

static double element_count(const Gltf *gltf, const json_t *accessor) {
    return larger(
        json_number_value(json_object_get(entry_at(gltf, "accessors", accessor), "count")), 0);
}

static double triangle_count(const Gltf *gltf, const json_t *primitives) {
    double count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const json_t *indices = json_object_get(primitive, "indices");
        const json_t *mode = json_object_get(primitive, "mode");
        const double corners = element_count(
            gltf, indices ? indices
                          : json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
        if (!mode || json_number_value(mode) >= MODE_TRIANGLES)
            count += json_number_value(mode) > MODE_TRIANGLES ? corners : corners / 3;
    }
    return count;
}

static double copy_count(const Gltf *gltf, const json_t *node) {
    const json_t *attributes = json_object_get(
        json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing"),
        "attributes");
    double count = 1;
    for (const char *const *name = WORDS("TRANSLATION", "ROTATION", "SCALE"); *name; name++)
        count = larger(count, element_count(gltf, json_object_get(attributes, *name)));
    return count;
}

bool gltf_check_counts(const Gltf *gltf, const bool *is_shown) {
    bool *is_counted = calloc(gltf_count(gltf, "meshes") + 1, sizeof *is_counted);
    if (!is_counted)
        return FAIL_NO_MEMORY(gltf->root.error);
    double triangles = 0;
    double instances = 0;
    for (size_t n = 0; n < gltf_count(gltf, "nodes") && instances <= MAX_INSTANCES; n++) {
        const json_t *node = json_array_get(json_object_get(gltf->root.value, "nodes"), n);
        const json_t *mesh = json_object_get(node, "mesh");
        const json_t *primitives = json_object_get(entry_at(gltf, "meshes", mesh), "primitives");
        if (!is_shown[n] || !primitives)
            continue;
        bool *is_shared = &is_counted[(size_t)json_number_value(mesh)];
        if (gltf_poses_mesh(node) || !*is_shared)
            triangles += triangle_count(gltf, primitives);
        *is_shared |= !gltf_poses_mesh(node);
        instances += copy_count(gltf, node) * (double)json_array_size(primitives);
    }
    free(is_counted);
    if (instances > MAX_INSTANCES)
        return FAIL_AT(&gltf->root, "it has more than the limit of %d instances", MAX_INSTANCES);
    return triangles <= MAX_TRIANGLES ||
           FAIL_AT(&gltf->root, "it has more than the limit of %d triangles", MAX_TRIANGLES);
}
