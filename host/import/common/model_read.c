// Runs a model's reader, and then finishes its textures and materials.
#include "import/common/decoding.h"
#include "import/common/height_maps.h"

#include <stdlib.h>

// A map of opacity with no alpha holds it as grey.
static void move_grey_to_alpha(const Bitmap *bitmap) {
    const size_t size = 4 * (size_t)bitmap->width * bitmap->height;
    for (size_t i = 3; i < size; i += 4) {
        if (bitmap->rgba[i] != UINT8_MAX)
            return;
    }
    for (size_t i = 0; i < size; i += 4)
        bitmap->rgba[i + 3] = bitmap->rgba[i + 1];
}

static void settle_textures(const Model *model, Material *material) {
    Texture *textures = model->scene->textures.items;
    const Texture *color = material_texture(model->scene, material, ROLE_COLOR);
    const uint32_t color_bitmap = color ? color->bitmap : UINT32_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < material->texture_count; i++) {
        const Texture texture = textures[material->first_texture + i];
        const Bitmap *bitmap = &model->scene->bitmaps.items[texture.bitmap];
        if (!bitmap->rgba) {
            // These factors are 1 only so that the texture can decide.
            if (texture.role == ROLE_COLOR)
                material->color = vec3_min(material->color, vec3_all(0.5));
            if (texture.role == ROLE_EMISSION)
                material->emission = vec3_all(0);
            if (texture.role == ROLE_METALLIC || texture.role == ROLE_METALLIC_ROUGHNESS)
                material->metallic = 0;
        } else {
            if (texture.role == ROLE_OPACITY && texture.bitmap != color_bitmap)
                move_grey_to_alpha(bitmap);
            textures[material->first_texture + kept++] = texture;
        }
    }
    material->texture_count = kept;
}

bool model_read(ModelReader *read, const char *path, const cltrace_load_options *options,
                Scene *scene, Error *error) {
    Model model = {path,
                   options,
                   scene,
                   error,
                   .first_bitmap = scene->bitmaps.count,
                   .first_material = scene->materials.count,
                   .default_materials = {NO_MATERIAL, NO_MATERIAL}};
    const size_t first_texture = scene->textures.count;
    const size_t first_instance = scene->instances.count;
    bool ok = assets_for(path, options->asset_root, &scene->named_files, &model.assets, error) &&
              read(&model) && decode_images(&model, first_texture) &&
              convert_height_maps(scene, first_texture, model.first_bitmap, error) &&
              check_texel_count(&model) &&
              strokes_add_to_scene(&model.strokes, first_instance, scene, error);
    for (size_t i = model.first_material; ok && i < scene->materials.count; i++) {
        scene->materials.items[i].is_from_model = true;
        settle_textures(&model, &scene->materials.items[i]);
    }
    for (size_t i = 0; i < model.images.count; i++) {
        free(model.images.items[i].bytes.data);
        free(model.images.items[i].name);
    }
    free(model.images.items);
    assets_free(&model.assets);
    free(model.strokes.items);
    name_table_free(&model.bitmap_by_name);
    return ok;
}
