// glTF 2.0: the container and the extensions.
#include "import/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

static const char known_extensions[] =
    "KHR_materials_specular KHR_materials_ior KHR_materials_transmission KHR_materials_volume "
    "KHR_materials_clearcoat KHR_materials_sheen KHR_materials_unlit "
    "KHR_materials_emissive_strength "
    "KHR_materials_pbrSpecularGlossiness KHR_texture_transform KHR_lights_punctual "
    "KHR_mesh_quantization EXT_mesh_gpu_instancing EXT_texture_webp EXT_meshopt_compression "
    "KHR_draco_mesh_compression "
    // These do not change a still picture.
    "KHR_xmp KHR_xmp_json_ld KHR_animation_pointer KHR_materials_variants";

static bool check_extensions(const Gltf *gltf, const char *list, bool is_required) {
    for (size_t i = 0; i < gltf_count(gltf, list); i++) {
        const char *name =
            json_string_value(json_array_get(json_object_get(gltf->root.value, list), i));
        if (!name || span_is_among(span_of(name), known_extensions))
            continue;
        if (is_required)
            return FAIL_AT(
                &gltf->root,
                "it requires the extension %.80s, which cltrace lacks; export it without", name);
        if (!model_warn(gltf->model, "the extension %.80s is ignored", name))
            return false;
    }
    return true;
}

// Buffers and images have a "uri", and so have the sounds and light profiles of extensions.
static bool note_files(const Model *model, const json_t *value) {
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
        return FAIL_AT(&gltf->root, "asset.version must be 2.x; cltrace reads only glTF 2");
    if (least && strcmp(least, "2.0") > 0)
        return FAIL_AT(&gltf->root, "it needs a reader of glTF %.20s; cltrace reads 2.0", least);
    const size_t material_count = gltf_count(gltf, "materials");
    gltf->buffers = calloc(gltf_count(gltf, "buffers") + 1, sizeof(GltfBlock));
    gltf->views = calloc(gltf_count(gltf, "bufferViews") + 1, sizeof(GltfBlock));
    gltf->materials = malloc((material_count + 1) * sizeof(uint32_t));
    gltf->world = calloc(gltf_count(gltf, "nodes") + 1, sizeof(Transform));
    if (!gltf->buffers || !gltf->views || !gltf->materials || !gltf->world)
        return FAIL_NO_MEMORY(gltf->root.error);
    memset(gltf->materials, 0xFF, material_count * sizeof(uint32_t));
    return check_extensions(gltf, "extensionsRequired", true) &&
           check_extensions(gltf, "extensionsUsed", false) && gltf_nodes(gltf);
}

// Finds the JSON and the binary chunk of a GLB file.
static bool split_container(Gltf *gltf, Bytes file, Bytes *json) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    const Model *model = gltf->model;
    if (file.size < HEADER || little_word(file.data + 8) > file.size)
        return FAIL(model->error, ERROR_INPUT, "%s: the file is cut off at byte %zu", model->path,
                    file.size);
    if (little_word(file.data + 4) != 2)
        return FAIL(model->error, ERROR_INPUT, "%s: it is GLB version %u; cltrace reads only 2",
                    model->path, little_word(file.data + 4));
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
    Gltf gltf = {model, .input_bytes = file.size};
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
    free(gltf.world);
    json_decref(gltf.root.value);
    free(file.data);
    return ok;
}
