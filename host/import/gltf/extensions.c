// What becomes of each extension that a glTF file uses.
#include "import/gltf/reader.h"

#include <stdio.h>
#include <stdlib.h>

static const char known_extensions[] =
    "KHR_materials_specular KHR_materials_ior KHR_materials_transmission KHR_materials_volume "
    "KHR_materials_clearcoat KHR_materials_sheen KHR_materials_unlit KHR_materials_anisotropy "
    "KHR_materials_iridescence KHR_materials_dispersion KHR_materials_diffuse_transmission "
    "KHR_materials_emissive_strength KHR_materials_pbrSpecularGlossiness KHR_materials_variants "
    "KHR_texture_transform KHR_lights_punctual KHR_node_visibility KHR_animation_pointer "
    "KHR_mesh_quantization EXT_mesh_gpu_instancing EXT_texture_webp EXT_meshopt_compression "
    "KHR_meshopt_compression KHR_draco_mesh_compression "
    // These do not change a picture.
    "KHR_xmp KHR_xmp_json_ld KHR_node_selectability KHR_node_hoverability KHR_audio_emitter "
    "KHR_physics_rigid_bodies KHR_implicit_shapes EXT_mesh_features EXT_instance_features "
    "EXT_structural_metadata EXT_mesh_manifold MSFT_lod";

static const struct {
    const char *extension, *format, *remedy;
} unread_images[] = {
    {"KHR_texture_basisu", "KTX2", "gltf-transform ktxdecompress IN.glb OUT.glb"},
    {"EXT_texture_avif", "AVIF", "gltf-transform png --formats avif IN.glb OUT.glb"},
    {"MSFT_texture_dds", "DDS", "magick IN.dds OUT.png"},
};

// The texture's source becomes an image with no pixels. Its material then makes do as it does for
// one that is missing.
static bool leave_image_out(Gltf *gltf, const JsonPlace *texture, const JsonPlace *extension) {
    GltfItem image;
    if (!gltf_follow(gltf, extension, "source", "images", &image))
        return false;
    if (!image.place.value)
        return true;
    if (json_object_set(texture->value, "source", json_object_get(extension->value, "source")) != 0)
        return FAIL_NO_MEMORY(texture->error);
    char name[32];
    snprintf(name, sizeof name, "images[%zu]", image.place.index);
    Model *model = gltf->model;
    if (!model_bitmap_from_bytes(model, name, "", 0, &(uint32_t){0}))
        return false;
    Bytes *bytes = &model->images.items[model->images.count - 1].bytes;
    free(bytes->data);
    *bytes = (Bytes){0};
    return true;
}

// A texture that also has an image of a plainer format loses nothing.
static bool leave_images_out(Gltf *gltf, size_t kind) {
    for (size_t i = 0; i < gltf_count(gltf, "textures"); i++) {
        GltfItem texture;
        GltfItem unread;
        GltfItem webp;
        gltf_item(gltf, "textures", i, &texture);
        gltf_extension(&texture.place, unread_images[kind].extension, &unread);
        gltf_extension(&texture.place, "EXT_texture_webp", &webp);
        if (!unread.place.value || webp.place.value ||
            json_object_get(texture.place.value, "source"))
            continue;
        if (!leave_image_out(gltf, &texture.place, &unread.place) ||
            !model_warn(gltf->model,
                        "its %s textures (%s) are left out, as cltrace cannot read them; convert "
                        "them with: %s",
                        unread_images[kind].format, unread_images[kind].extension,
                        unread_images[kind].remedy))
            return false;
    }
    return true;
}

static bool is_handled(const char *name) {
    bool found = span_is_among(span_of(name), known_extensions);
    for (size_t i = 0; i < COUNT_OF(unread_images); i++)
        found |= span_is(span_of(name), unread_images[i].extension);
    return found;
}

// Without one of these the shapes are still right, so the file is worth drawing.
static bool is_about_looks(const char *name) {
    bool found = false;
    for (const char *const *topic = WORDS("_materials_", "_lights_", "_techniques_"); *topic;
         topic++)
        found |= span_after(span_of(name), *topic).start != NULL;
    return found;
}

static bool check_list(const Gltf *gltf, const char *list, bool is_required) {
    for (size_t i = 0; i < gltf_count(gltf, list); i++) {
        const char *name =
            json_string_value(json_array_get(json_object_get(gltf->root.value, list), i));
        if (!name || is_handled(name))
            continue;
        if (is_required && !is_about_looks(name))
            return FAIL_AT(
                &gltf->root,
                "it requires the extension %.80s, which cltrace lacks; export it without", name);
        if (!model_warn(gltf->model, "the extension %.80s is ignored", name))
            return false;
    }
    return true;
}

bool gltf_check_extensions(Gltf *gltf) {
    bool ok =
        check_list(gltf, "extensionsRequired", true) && check_list(gltf, "extensionsUsed", false);
    for (size_t kind = 0; ok && kind < COUNT_OF(unread_images); kind++)
        ok = leave_images_out(gltf, kind);
    return ok;
}

bool gltf_requires(const Gltf *gltf, const char *extension) {
    const json_t *list = json_object_get(gltf->root.value, "extensionsRequired");
    bool found = false;
    for (size_t i = 0; !found && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        found = name && strcmp(name, extension) == 0;
    }
    return found;
}
