// KHR_materials_variants: a primitive may have another material in each variant of the model.
#include "import/gltf/reader.h"

#include <stdlib.h>

bool gltf_choose_variant(Gltf *gltf) {
    const Model *model = gltf->model;
    Scene *scene = model->scene;
    GltfItem extension;
    gltf_extension(&gltf->root, "KHR_materials_variants", &extension);
    const json_t *list = json_object_get(extension.place.value, "variants");
    const size_t count = json_array_size(list);
    Variant *variants = calloc(count + 1, sizeof *variants);
    bool ok = variants || FAIL_NO_MEMORY(model->error);
    for (size_t i = 0; ok && i < count; i++) {
        name_or_number(variants[i].name, sizeof variants[i].name,
                       gltf_name(json_array_get(list, i)), i);
        ok = !scene->reads_one_model || ARRAY_PUSH(&scene->variants, variants[i], model->error);
    }
    gltf->variant = NO_ITEM;
    ok = ok && (!model->options->variant ||
                choose_by_name(model->path, "variant", model->options->variant, variants, count,
                               sizeof *variants, &gltf->variant, model->error));
    free(variants);
    return ok;
}

bool gltf_variant_material(Gltf *gltf, const JsonPlace *primitive, bool has_colors,
                           uint32_t *material) {
    GltfItem extension;
    gltf_extension(primitive, "KHR_materials_variants", &extension);
    const JsonPlace mappings = place_member(&extension.place, "mappings");
    for (size_t m = 0; gltf->variant != NO_ITEM && m < json_array_size(mappings.value); m++) {
        const JsonPlace mapping = place_element(&mappings, m);
        const JsonPlace variants = place_member(&mapping, "variants");
        for (size_t i = 0; i < json_array_size(variants.value); i++) {
            const JsonPlace entry = place_element(&variants, i);
            size_t variant = 0;
            if (!place_size(&entry, &variant))
                return false;
            if (variant == gltf->variant)
                return gltf_material(gltf, &mapping, has_colors, material);
        }
    }
    return gltf_material(gltf, primitive, has_colors, material);
}
