// Materials and textures from the caller.
#include "edit/edit.h"

#include "base/text.h"
#include "image/codecs.h"

#include <stdlib.h>

static const double *given_values(const cltrace_material *given,
                                  const MaterialParameter *parameter) {
    return (const double *)((const char *)given + parameter->public_offset);
}

cltrace_material material_for_caller(const Material *material) {
    _Static_assert((int)MATERIAL_PBR == (int)CLTRACE_PBR, "the kinds are in the same order");
    cltrace_material result = {(cltrace_material_type)material->kind, .unlit = material->is_unlit,
                               .emits_both_ways = material->emits_both_ways,
                               .hides_back = material->hides_back, .has_defaults = true};
    for (const MaterialParameter *p = material_parameters; p->name; p++)
        memcpy((char *)&result + p->public_offset, material_values(material, p),
               p->count * sizeof(double));
    result.opacity = material->has_alpha_test ? result.opacity : 1;
    return result;
}

// A value that the material has already may lie outside the range, as a model's can.
static bool read_material(const cltrace_material *given, const Material *old, Material *material,
                          Error *error) {
    if (!check_range("material's type", given->type, (Range){0, CLTRACE_PBR}, error))
        return false;
    *material = material_default((MaterialKind)given->type);
    for (const MaterialParameter *p = material_parameters; p->name; p++) {
        const double *values = given_values(given, p);
        bool is_zero = true;
        bool is_old = true;
        for (size_t i = 0; i < p->count; i++) {
            is_zero &= values[i] == 0;
            is_old &= values[i] == material_values(old ? old : material, p)[i];
        }
        if (!(p->kinds >> given->type & 1) ||
            (is_zero && !given->has_defaults &&
             p->public_offset >= offsetof(cltrace_material, specular)))
            continue;
        if (!is_old && !check_ranges(p->name, values, (int)p->count, p->range, error))
            return false;
        memcpy(material_values(material, p), values, p->count * sizeof *values);
    }
    material->is_unlit = given->unlit;
    material->emits_both_ways = given->emits_both_ways;
    material->hides_back = given->hides_back;
    material->has_alpha_test = material->opacity < 1;
    return true;
}

bool edit_check_material(const Scene *scene, uint32_t index, Error *error) {
    return (index < scene->materials.count && !scene->materials.items[index].is_removed) ||
           FAIL(error, ERROR_ARGUMENT, "there is no material %u", index);
}

bool edit_add_material(Scene *scene, const cltrace_material *given, uint32_t *index, Error *error) {
    Material material;
    const bool ok = read_material(given, NULL, &material, error) &&
                    scene_add_material(scene, material, index, error);
    scene->versions[SECTION_MATERIALS] += ok;
    return ok;
}

bool edit_set_material(Scene *scene, uint32_t index, const cltrace_material *given, Error *error) {
    Material material;
    if (!edit_check_material(scene, index, error) ||
        !read_material(given, &scene->materials.items[index], &material, error))
        return false;
    const Material *old = &scene->materials.items[index];
    material.first_texture = old->first_texture;
    material.texture_count = old->texture_count;
    material.is_from_model = old->is_from_model;
    // Textures or vertex colours gave it its opacity.
    material.has_alpha_test |= old->has_alpha_test && (old->opacity == 1 || old->texture_count > 0);
    scene->materials.items[index] = material;
    scene->versions[SECTION_MATERIALS]++;
    return true;
}

// Only a model's materials share pictures with others.
static void release_bitmap(Scene *scene, uint32_t bitmap, size_t owner, bool may_be_shared) {
    const size_t end = may_be_shared ? scene->materials.count : owner + 1;
    for (size_t m = may_be_shared ? 0 : owner; m < end; m++) {
        const Material *material = &scene->materials.items[m];
        for (size_t i = 0; i < material->texture_count; i++) {
            if (scene->textures.items[material->first_texture + i].bitmap == bitmap)
                return;
        }
    }
    scene_clear_bitmap(scene, bitmap);
}

// Gives the material its new form, and frees the pictures that only the old one used.
static void replace_material(Scene *scene, uint32_t index, Material material) {
    const Material old = scene->materials.items[index];
    scene->materials.items[index] = material;
    for (size_t i = 0; i < old.texture_count; i++)
        release_bitmap(scene, scene->textures.items[old.first_texture + i].bitmap, index,
                       old.is_from_model);
    scene->versions[SECTION_MATERIALS]++;
    scene->versions[SECTION_TEXTURES] += old.texture_count + material.texture_count;
}

bool edit_remove_material(Scene *scene, uint32_t index, Error *error) {
    Material grey = material_default(MATERIAL_DIFFUSE);
    grey.is_removed = true;
    const bool ok = edit_check_material(scene, index, error);
    if (ok)
        replace_material(scene, index, grey);
    return ok;
}

static bool find_role(const char *name, uint32_t *role, Error *error) {
    char known[400] = "normal, clearcoat_normal";
    *role = strcmp(name, "normal") == 0             ? ROLE_NORMAL
            : strcmp(name, "clearcoat_normal") == 0 ? ROLE_CLEARCOAT_NORMAL
                                                    : UINT32_MAX;
    for (const MaterialParameter *p = material_parameters; p->name; p++) {
        if (p->role_end)
            text_append(known, sizeof known, ", %s", p->name);
        *role = strcmp(name, p->name) == 0 ? p->role_end - 1 : *role;
    }
    return *role != UINT32_MAX ||
           FAIL(error, ERROR_ARGUMENT, "there is no texture \"%.60s\"; choose from %s", name,
                known);
}

static bool check_texture(const cltrace_texture *given, Error *error) {
    if (!given->bytes || (given->channels != 1 && given->channels != 3 && given->channels != 4))
        return FAIL(error, ERROR_ARGUMENT, "a texture needs bytes, with 1, 3 or 4 channels");
    const bool ok = image_check_size(given->width, given->height, "the texture", error) &&
                    check_range("texture's wrap", (double)count_max(given->wrap[0], given->wrap[1]),
                                (Range){0, CLTRACE_MIRROR}, error) &&
                    (!given->transform ||
                     check_ranges("texture's transform", given->transform, 6, COORDINATES, error));
    error->kind = ERROR_ARGUMENT;
    return ok;
}

// Grey serves for whichever channel the role reads.
static bool add_bitmap(Scene *scene, const cltrace_texture *given, uint32_t role,
                       bool *is_see_through, Error *error) {
    const size_t count = (size_t)given->width * given->height;
    const Bitmap bitmap = {given->width, given->height, malloc(4 * count)};
    if (!bitmap.rgba || !ARRAY_PUSH(&scene->bitmaps, bitmap, error)) {
        free(bitmap.rgba);
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *texel = given->bytes + i * given->channels;
        uint8_t *rgba = bitmap.rgba + 4 * i;
        for (size_t channel = 0; channel < 3; channel++)
            rgba[channel] = texel[given->channels == 1 ? 0 : channel];
        rgba[3] = given->channels == 4 ? texel[3] : role == ROLE_COLOR ? UINT8_MAX : rgba[1];
        if (role == ROLE_ANISOTROPY && given->channels == 1)
            memcpy(rgba, (uint8_t[]){UINT8_MAX, 128}, 2); // along the tangent
        *is_see_through |= rgba[3] < UINT8_MAX && (role == ROLE_COLOR || role == ROLE_OPACITY);
    }
    return true;
}

static bool add_texture(Scene *scene, const cltrace_texture *given, uint32_t role,
                        Material *material, Error *error) {
    Texture texture = texture_of((uint32_t)scene->bitmaps.count, role);
    texture.wrap[0] = (TextureWrap)given->wrap[0];
    texture.wrap[1] = (TextureWrap)given->wrap[1];
    texture.is_nearest = given->nearest;
    if (given->transform)
        memcpy(texture.transform, given->transform, sizeof texture.transform);
    material->texture_count++;
    return add_bitmap(scene, given, role, &material->has_alpha_test, error) &&
           ARRAY_PUSH(&scene->textures, texture, error);
}

// The material's textures are listed anew, in a row, with that of opacity last.
bool edit_set_texture(Scene *scene, uint32_t index, const char *name, const cltrace_texture *given,
                      Error *error) {
    uint32_t role = 0;
    if (!edit_check_material(scene, index, error) || !find_role(name, &role, error) ||
        (given && !check_texture(given, error)))
        return false;
    const Scene before = *scene;
    const Material old = scene->materials.items[index];
    Material material = old;
    material.first_texture = (uint32_t)scene->textures.count;
    material.texture_count = 0;
    bool ok = !given || role == ROLE_OPACITY || add_texture(scene, given, role, &material, error);
    for (uint32_t i = 0; ok && i < old.texture_count; i++) {
        Texture kept = scene->textures.items[old.first_texture + i];
        // glTF has these two in one picture.
        if (kept.role == ROLE_METALLIC_ROUGHNESS &&
            (role == ROLE_METALLIC || role == ROLE_ROUGHNESS))
            kept.role = role == ROLE_METALLIC ? ROLE_ROUGHNESS : ROLE_METALLIC;
        material.texture_count += kept.role != role;
        ok = kept.role == role || ARRAY_PUSH(&scene->textures, kept, error);
    }
    ok =
        ok && (!given || role != ROLE_OPACITY || add_texture(scene, given, role, &material, error));
    if (ok)
        replace_material(scene, index, material);
    else
        scene_roll_back(scene, &before);
    return ok;
}
