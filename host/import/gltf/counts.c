// A small glTF file can use its data over and over, so it is counted before any of it is decoded.
// Whatever is malformed counts as nothing here, and is refused when it is read.
#include "import/gltf/reader.h"

#include <stdlib.h>

static const json_t *element_at(const json_t *list, const json_t *index) {
    const double number = json_is_number(index) ? json_number_value(index) : -1;
    return number >= 0 && number < (double)json_array_size(list)
               ? json_array_get(list, (size_t)number)
               : NULL;
}

static const json_t *entry_at(const Gltf *gltf, const char *list, const json_t *index) {
    return element_at(json_object_get(gltf->root.value, list), index);
}

static double element_count(const Gltf *gltf, const json_t *accessor) {
    return larger(
        json_number_value(json_object_get(entry_at(gltf, "accessors", accessor), "count")), 0);
}

typedef struct {
    double triangles, strokes, instances;
    double rig_numbers;
} Counts;

// `is_read` is false for a mesh that another node has brought in already.
static void count_primitive(const Gltf *gltf, size_t index, const json_t *primitive, bool is_read,
                            double copies, Counts *counts) {
    const json_t *node = json_array_get(json_object_get(gltf->root.value, "nodes"), index);
    const json_t *indices = json_object_get(primitive, "indices");
    const json_t *given = json_object_get(primitive, "mode");
    const json_t *targets = json_object_get(primitive, "targets");
    const double mode =
        given ? smaller(larger(json_number_value(given), 0), MODE_FAN) : MODE_TRIANGLES;
    const double vertices =
        element_count(gltf, json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
    const double corners = smaller(indices ? element_count(gltf, indices) : vertices, 1e15);
    const double shapes = (double)gltf_shape_count((size_t)mode, (size_t)corners);
    counts->instances += copies;
    counts->strokes += mode < MODE_TRIANGLES ? copies * shapes : 0;
    // A target takes room, whether or not it moves anything.
    counts->rig_numbers += 16.0 * (double)json_array_size(targets);
    if (!is_read)
        return;
    counts->triangles += mode < MODE_TRIANGLES ? 0 : shapes;
    const json_t *weights =
        gltf_weights(node, entry_at(gltf, "meshes", json_object_get(node, "mesh")));
    for (size_t i = 0; i < json_array_size(targets); i++) {
        if (gltf->nodes[index].has_animated_weights ||
            json_number_value(json_array_get(weights, i)) != 0)
            counts->rig_numbers +=
                3 * vertices * (double)json_object_size(json_array_get(targets, i));
    }
    const json_t *skin = entry_at(gltf, "skins", json_object_get(node, "skin"));
    if (skin)
        counts->rig_numbers += 8 * vertices * (double)gltf_influence_sets(primitive) +
                               12 * (double)json_array_size(json_object_get(skin, "joints"));
}

static double key_numbers(const Gltf *gltf, const json_t *animation) {
    const json_t *channels = json_object_get(animation, "channels");
    double count = 0;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *sampler = element_at(json_object_get(animation, "samplers"),
                                           json_object_get(json_array_get(channels, i), "sampler"));
        count += element_count(gltf, json_object_get(sampler, "input")) +
                 4 * element_count(gltf, json_object_get(sampler, "output"));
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

static bool check_limits(const Gltf *gltf, const Counts *counts) {
    const struct {
        double count;
        int most;
        const char *name;
    } limits[] = {
        {counts->instances, MAX_INSTANCES, "instances"},
        {counts->triangles, MAX_TRIANGLES, "triangles"},
        {counts->strokes, MAX_STROKES, "points and lines"},
        {counts->rig_numbers, MAX_RIG_NUMBERS, "numbers in keys, skins and morph targets"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i].count > limits[i].most)
            return FAIL_AT(&gltf->root, "it has more than the limit of %d %s", limits[i].most,
                           limits[i].name);
    }
    return true;
}

bool gltf_check_counts(const Gltf *gltf) {
    bool *is_counted = calloc(gltf_count(gltf, "meshes") + 1, sizeof *is_counted);
    if (!is_counted)
        return FAIL_NO_MEMORY(gltf->root.error);
    Counts counts = {0};
    for (size_t i = 0; i < gltf_count(gltf, "animations"); i++)
        counts.rig_numbers +=
            key_numbers(gltf, json_array_get(json_object_get(gltf->root.value, "animations"), i));
    bool ok = check_limits(gltf, &counts);
    for (size_t n = 0; ok && n < gltf_count(gltf, "nodes"); n++) {
        const json_t *node = json_array_get(json_object_get(gltf->root.value, "nodes"), n);
        const json_t *mesh = json_object_get(node, "mesh");
        const json_t *primitives = json_object_get(entry_at(gltf, "meshes", mesh), "primitives");
        if (!gltf->nodes[n].is_shown || !primitives)
            continue;
        bool *is_shared = &is_counted[(size_t)json_number_value(mesh)];
        const bool is_posed = gltf_poses_mesh(&gltf->nodes[n], node);
        const double copies = copy_count(gltf, node);
        for (size_t i = 0; i < json_array_size(primitives); i++)
            count_primitive(gltf, n, json_array_get(primitives, i), is_posed || !*is_shared, copies,
                            &counts);
        *is_shared |= !is_posed;
        ok = check_limits(gltf, &counts);
    }
    free(is_counted);
    return ok;
}
