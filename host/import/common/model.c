#include "import/common/model.h"

#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool model_warn(const Model *model, const char *format, ...) {
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return scene_warn_of(model->scene, model->path, problem, model->error);
}

bool model_knows_bitmap(const Model *model, const char *name, uint32_t *bitmap) {
    *bitmap = (uint32_t)model->scene->bitmaps.count;
    return name_table_find(&model->bitmap_by_name, span_of(name), bitmap);
}

// Takes over the bytes.
static bool add_image(Model *model, const char *name, Bytes bytes) {
    const EncodedImage image = {bytes, strdup(name)};
    if (!image.name || !ARRAY_PUSH(&model->images, image, model->error)) {
        free(image.name);
        free(bytes.data);
        return FAIL_NO_MEMORY(model->error);
    }
    return name_table_set(&model->bitmap_by_name, span_of(name), model->scene->bitmaps.count,
                          model->error) &&
           ARRAY_PUSH(&model->scene->bitmaps, (Bitmap){0}, model->error);
}

bool model_bitmap_from_bytes(Model *model, const char *name, const void *data, size_t size,
                             uint32_t *bitmap) {
    if (model_knows_bitmap(model, name, bitmap))
        return true;
    uint8_t *copy = malloc(size + 1);
    return copy ? add_image(model, name, (Bytes){memcpy(copy, data, size), size})
                : FAIL_NO_MEMORY(model->error);
}

bool model_adopt_bitmap(Model *model, Bitmap pixels, uint32_t *bitmap) {
    *bitmap = (uint32_t)model->scene->bitmaps.count;
    const bool ok = add_image(model, "", (Bytes){0});
    if (ok)
        model->scene->bitmaps.items[*bitmap] = pixels;
    else
        free(pixels.rgba);
    return ok;
}

// A lack of memory is no fault of the file, and must not change the picture.
bool model_leave_texture_out(const Model *model, const Error *cause) {
    return cause->kind == ERROR_MEMORY
               ? FAIL_NO_MEMORY(model->error)
               : model_warn(model, "a texture is left out: %s", cause->message);
}

bool model_bitmap_from_file(Model *model, const char *referrer, Span name, uint32_t *bitmap) {
    char path[PATH_MAX];
    Error cause;
    const bool is_found = asset_find(&model->assets, referrer, name, path, &cause);
    if (model_knows_bitmap(model, is_found ? path : cause.message, bitmap))
        return true;
    Bytes bytes = {0};
    if ((!is_found || !file_bytes(path, &bytes, &cause)) && !model_leave_texture_out(model, &cause))
        return false;
    return add_image(model, is_found ? path : cause.message, bytes);
}

bool model_add_texture(Model *model, Material *material, Texture texture) {
    if (material->texture_count++ == 0)
        material->first_texture = (uint32_t)model->scene->textures.count;
    return ARRAY_PUSH(&model->scene->textures, texture, model->error);
}

void model_let_textures_decide(const Model *model, Material *material) {
    const Scene *scene = model->scene;
    if (material_texture(scene, material, ROLE_COLOR))
        material->color = vec3_all(1);
    if (material_texture(scene, material, ROLE_ROUGHNESS))
        material->roughness = material->specular = 1;
    if (material_texture(scene, material, ROLE_METALLIC))
        material->metallic = 1;
    if (material_texture(scene, material, ROLE_EMISSION) && !material_emits(material))
        material->emission = vec3_all(1);
    material->has_alpha_test =
        material->opacity < 1 || material_texture(scene, material, ROLE_OPACITY);
}

bool model_add_camera(Model *model, const char *name, CameraSpec camera) {
    const Vec3 across = vec3_cross(vec3_sub(camera.at, camera.from), camera.up);
    const bool has_view = (camera.fov >= MIN_FOV && camera.fov <= MAX_FOV) ||
                          (camera.height >= MIN_RADIUS && camera.height <= MAX_COORDINATE);
    if (!has_view || !isnormal(vec3_length(across)) || vec3_length(camera.from) > MAX_COORDINATE)
        return model_warn(model, "a camera with no usable view is left out");
    NamedCamera named = {.spec = camera};
    if (name && name[0])
        text_append(named.name, sizeof named.name, "%s", name);
    else
        text_append(named.name, sizeof named.name, "%zu", model->scene->cameras.count);
    return ARRAY_PUSH(&model->scene->cameras, named, model->error);
}

bool model_add_lamp(Model *model, Lamp lamp) {
    lamp.color = vec3_min(vec3_max(lamp.color, vec3_all(0)), vec3_all(MAX_COORDINATE));
    lamp.direction = vec3_unit(vec3_scale(lamp.direction, lamp.kind == LAMP_SUN ? -1 : 1));
    lamp.outer = lamp.kind == LAMP_SUN ? SUN_DIAMETER / 2 : smaller(larger(lamp.outer, 0.01), 180);
    lamp.inner = smaller(larger(lamp.inner, 0), lamp.outer);
    lamp.range = lamp.range >= MIN_RADIUS && lamp.kind != LAMP_SUN ? lamp.range : 0;
    const bool is_usable = vec3_length(lamp.position) <= MAX_COORDINATE &&
                           (lamp.kind == LAMP_POINT || isnormal(vec3_length(lamp.direction)));
    return !is_usable || ARRAY_PUSH(&model->scene->lamps, lamp, model->error);
}

bool model_has_extension(const Model *model, const char *extensions) {
    return span_is_among(format_name(model->path, model->options->format), extensions);
}

Material material_plastic(Vec3 color) {
    Material material = material_default(MATERIAL_PBR);
    material.color = color;
    material.metallic = 0;
    material.roughness = 0.45;
    return material;
}

bool model_default_material(Model *model, bool has_colors, uint32_t *material) {
    uint32_t *known = &model->default_materials[has_colors];
    if (*known == NO_MATERIAL) {
        // Dark enough to stand out from the studio's backdrop.
        const Vec3 slate = vec3(0.17, 0.27, 0.42);
        const Vec3 plain =
            is_set(model->options->color[0]) ? vec3_load(model->options->color) : slate;
        if (!scene_add_material(model->scene, material_plastic(has_colors ? vec3_all(1) : plain),
                                known, model->error))
            return false;
    }
    *material = *known;
    return true;
}

static Vec3 as_color(Vec3 v) {
    return vec3_min(vec3_max(v, vec3_all(0)), vec3_all(1));
}

Material material_from_phong(Phong phong) {
    const double gloss = vec3_magnitude(as_color(phong.specular));
    Material material = material_default(MATERIAL_PBR);
    // Exporters give plastics all sorts of specular colours, but only a metal has no diffuse one.
    const bool is_metal = gloss > 0.5 && vec3_magnitude(phong.diffuse) < 0.02;
    material.color = as_color(is_metal ? phong.specular : phong.diffuse);
    material.metallic = is_metal;
    material.specular = smaller(2 * gloss, 1);
    // Blinn's exponent and GGX's alpha give highlights of one width at this ratio.
    material.roughness = pow(2 / (larger(phong.shininess, 0) + 2), 0.25);
    return material;
}
