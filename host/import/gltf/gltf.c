// glTF 2.0: the container, and the order in which its content is read.
#include "import/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

#define UPGRADE "upgrade glTF 1 with: gltf-pipeline -i IN.glb -o OUT.glb"

// Buffers and images have a "uri", and so have the sounds and light profiles of extensions.
static bool note_files(Model *model, const json_t *value) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = note_files(model, json_array_get(value, i));
    for (void *member = json_object_iter((json_t *)value); ok && member;
         member = json_object_iter_next((json_t *)value, member))
        ok = note_files(model, json_object_iter_value(member));
    const char *uri = json_string_value(json_object_get(value, "uri"));
    if (!ok || !uri || span_starts_with(span_of(uri), "data:"))
        return ok;
    char name[PATH_MAX];
    gltf_unescape(uri, name);
    return asset_note(&model->assets, model->path, span_of(name), model->error);
}

static bool read_document(Gltf *gltf) {
    const json_t *asset = json_object_get(gltf->root.value, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    const char *least = json_string_value(json_object_get(asset, "minVersion"));
    if (!version || !span_starts_with(span_of(version), "2."))
        return FAIL_AT(&gltf->root,
                       "asset.version must be 2.x; cltrace reads only glTF 2; " UPGRADE);
    if (least && strcmp(least, "2.0") > 0)
        return FAIL_AT(&gltf->root, "it needs a reader of glTF %.20s; cltrace reads 2.0", least);
    const size_t material_count = gltf_count(gltf, "materials");
    gltf->buffers = calloc(gltf_count(gltf, "buffers") + 1, sizeof(GltfBlock));
    gltf->views = calloc(gltf_count(gltf, "bufferViews") + 1, sizeof(GltfBlock));
    gltf->materials = malloc((material_count + 1) * sizeof(uint32_t));
    gltf->nodes = calloc(gltf_count(gltf, "nodes") + 1, sizeof(GltfNode));
    gltf->skin_ends = calloc(gltf_count(gltf, "skins") + 1, sizeof(size_t));
    if (!gltf->buffers || !gltf->views || !gltf->materials || !gltf->nodes || !gltf->skin_ends)
        return FAIL_NO_MEMORY(gltf->root.error);
    memset(gltf->materials, 0xFF, material_count * sizeof(uint32_t));
    gltf->requires_khr_meshopt = gltf_requires(gltf, "KHR_meshopt_compression");
    if (gltf->model->scene->reads_one_model)
        gltf->model->scene->unit = gltf->model->scene->has_photometric_units = true;
    return gltf_check_extensions(gltf) && gltf_choose_variant(gltf) && gltf_nodes(gltf) &&
           gltf_animations(gltf) && gltf_parts(gltf) && model_finish_rig(gltf->model, &gltf->rig);
}

// Finds the JSON and the binary chunk of a GLB file.
static bool split_container(Gltf *gltf, Bytes file, Bytes *json) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    Model *model = gltf->model;
    if (file.size < HEADER || little_word(file.data + 8) > file.size)
        return FAIL(model->error, ERROR_INPUT, "%s: the file is cut off at byte %zu", model->path,
                    file.size);
    if (little_word(file.data + 4) != 2)
        return FAIL(model->error, ERROR_INPUT,
                    "%s: it is GLB version %u; cltrace reads only 2; " UPGRADE, model->path,
                    little_word(file.data + 4));
    const size_t end = little_word(file.data + 8);
    for (size_t at = HEADER; at + CHUNK_HEADER <= end;) {
        const Bytes chunk = {file.data + at + CHUNK_HEADER, little_word(file.data + at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return FAIL(model->error, ERROR_INPUT, "%s: the chunk at byte %zu is cut off",
                        model->path, at);
        if (at == HEADER)
            *json = chunk;
        else if (memcmp(file.data + at + 4, "BIN", 4) == 0 && !gltf->binary_chunk.data)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return true;
}

static void free_blocks(GltfBlock *blocks, size_t count) {
    for (size_t i = 0; blocks && i < count; i++) {
        if (blocks[i].is_owned)
            free(blocks[i].bytes.data);
    }
    free(blocks);
}

bool read_gltf(Model *model) {
    Bytes file;
    if (!file_bytes(model->path, &file, model->error))
        return false;
    Gltf gltf = {model, .input_bytes = file.size, .rig = rig_empty(),
                 .stroke_meshes = scene_empty()};
    Bytes json = file;
    bool ok =
        file.size < 4 || memcmp(file.data, "glTF", 4) != 0 || split_container(&gltf, file, &json);
    Span text = {(const char *)json.data, json.size};
    // Some exporters pad the chunk with zeros.
    while (text.length > 0 && text.start[text.length - 1] == '\0')
        text.length--;
    gltf.root = place_root(ok ? json_parse(text, JSON_ALLOW_NUL, model->path, model->error) : NULL,
                           model->path, model->error);
    ok = gltf.root.value && note_files(model, gltf.root.value) &&
         (model->scene->wants_only_names || read_document(&gltf));
    name_table_free(&gltf.buffer_by_path);
    free_blocks(gltf.buffers, gltf_count(&gltf, "buffers"));
    free_blocks(gltf.views, gltf_count(&gltf, "bufferViews"));
    free(gltf.materials);
    free(gltf.nodes);
    free(gltf.skin_ends);
    rig_free(&gltf.rig);
    scene_free(&gltf.stroke_meshes);
    json_decref(gltf.root.value);
    free(file.data);
    return ok;
}
