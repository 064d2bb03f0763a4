#include "import/assimp/reader.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

static Vec3 color_or(const struct aiMaterial *given, const char *key, unsigned type, unsigned index,
                     Vec3 otherwise) {
    struct aiColor4D color;
    if (aiGetMaterialColor(given, key, type, index, &color) != aiReturn_SUCCESS)
        return otherwise;
    return vec3_min(vec3_max(vec3(color.r, color.g, color.b), vec3_all(0)), vec3_all(MAX_RADIANCE));
}

static double number_or(const struct aiMaterial *given, const char *key, unsigned type,
                        unsigned index, double otherwise) {
    ai_real number = 0;
    return aiGetMaterialFloatArray(given, key, type, index, &number, NULL) == aiReturn_SUCCESS &&
                   number >= 0
               ? number
               : otherwise;
}

static const struct aiTexture *embedded_texture(const struct aiScene *source, const char *name) {
    uint64_t index = 0;
    if (name[0] == '*' && span_to_count(span_of(name + 1), &index) && index < source->mNumTextures)
        return source->mTextures[index];
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        if (strcmp(source->mTextures[i]->mFilename.data, name) == 0)
            return source->mTextures[i];
    }
    return NULL;
}

static bool find_bitmap(Model *model, const struct aiScene *source, const char *name,
                        uint32_t *bitmap) {
    const struct aiTexture *embedded = embedded_texture(source, name);
    if (!embedded)
        return model_bitmap_from_file(model, model->path, span_of(name), bitmap);
    if (embedded->mHeight == 0)
        return model_bitmap_from_bytes(model, name, embedded->pcData, embedded->mWidth, bitmap);
    // Raw texels are BGRA, which behind this header is a TGA file.
    const uint8_t header[18] = {[2] = 2,
                                [12] = (uint8_t)embedded->mWidth,
                                (uint8_t)(embedded->mWidth >> 8),
                                (uint8_t)embedded->mHeight,
                                (uint8_t)(embedded->mHeight >> 8),
                                32,
                                0x28};
    const size_t size = sizeof(struct aiTexel) * embedded->mWidth * embedded->mHeight;
    uint8_t *file = malloc(sizeof header + size);
    if (!file)
        return FAIL_NO_MEMORY(model->error);
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header, embedded->pcData, size);
    const bool ok = model_bitmap_from_bytes(model, name, file, sizeof header + size, bitmap);
    free(file);
    return ok;
}

static bool add_textures(Model *model, const struct aiScene *source, const struct aiMaterial *given,
                         Material *material) {
    static const struct {
        enum aiTextureType type;
        uint32_t role;
    } kinds[] = {{aiTextureType_BASE_COLOR, ROLE_COLOR},
                 {aiTextureType_DIFFUSE, ROLE_COLOR},
                 {aiTextureType_EMISSIVE, ROLE_EMISSION},
                 {aiTextureType_METALNESS, ROLE_METALLIC},
                 {aiTextureType_DIFFUSE_ROUGHNESS, ROLE_ROUGHNESS},
                 {aiTextureType_NORMALS, ROLE_NORMAL},
                 {aiTextureType_HEIGHT, ROLE_NORMAL},
                 {aiTextureType_OPACITY, ROLE_OPACITY}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct aiString name;
        unsigned set = 0;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap,
                                          aiTextureMapMode_Wrap};
        if (material_texture(model->scene, material, kinds[i].role) ||
            aiGetMaterialTexture(given, kinds[i].type, 0, &name, NULL, &set, NULL, NULL, modes,
                                 NULL) != aiReturn_SUCCESS)
            continue;
        Texture texture = texture_of(0, kinds[i].role);
        texture.uv_set = set == 1;
        texture.may_be_heights = kinds[i].role == ROLE_NORMAL;
        for (int axis = 0; axis < 2; axis++) {
            if (modes[axis] != aiTextureMapMode_Wrap)
                texture.wrap[axis] =
                    modes[axis] == aiTextureMapMode_Mirror ? TEXTURE_MIRRORS : TEXTURE_CLAMPS;
        }
        if (!find_bitmap(model, source, name.data, &texture.bitmap) ||
            !model_add_texture(model, material, texture))
            return false;
    }
    return true;
}

bool assimp_note_textures(const Model *model, const struct aiScene *source) {
    bool ok = true;
    for (unsigned m = 0; m < source->mNumMaterials; m++) {
        const struct aiMaterial *given = source->mMaterials[m];
        for (unsigned i = 0; ok && i < given->mNumProperties; i++) {
            const struct aiMaterialProperty *property = given->mProperties[i];
            const Span key = span_of(property->mKey.data);
            struct aiString name;
            // The maps of an FBX that assimp has no word for are under keys such as "$raw.x|file".
            if ((span_is(key, _AI_MATKEY_TEXTURE_BASE) || span_ends_with(key, "|file")) &&
                aiGetMaterialString(given, key.start, property->mSemantic, property->mIndex,
                                    &name) == aiReturn_SUCCESS)
                ok = asset_note(&model->assets, model->path, span_of(name.data), model->error);
        }
    }
    return ok;
}

bool assimp_material(Model *model, const struct aiScene *source, const struct aiMaterial *given,
                     uint32_t *index) {
    struct aiString name = {0};
    aiGetMaterialString(given, AI_MATKEY_NAME, &name);
    *index = UINT32_MAX;
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return true;
    Vec3 diffuse = color_or(given, AI_MATKEY_BASE_COLOR,
                            color_or(given, AI_MATKEY_COLOR_DIFFUSE, vec3_all(0.5)));
    if (model_has_extension(model, "3mf"))
        diffuse = vec3(srgb_to_linear((float)diffuse.x), srgb_to_linear((float)diffuse.y),
                       srgb_to_linear((float)diffuse.z));
    if (aiGetMaterialTextureCount(given, aiTextureType_DIFFUSE) > 0)
        diffuse = vec3_all(1);
    const Phong phong = {diffuse, color_or(given, AI_MATKEY_COLOR_SPECULAR, vec3_all(0.5)),
                         number_or(given, AI_MATKEY_SHININESS, 40)};
    Material material = material_from_phong(phong);
    material.metallic = smaller(number_or(given, AI_MATKEY_METALLIC_FACTOR, material.metallic), 1);
    material.emission = color_or(given, AI_MATKEY_COLOR_EMISSIVE, vec3_all(0));
    // Exporters disagree on which way opacity runs, so 0 is taken for opaque.
    const double opacity = number_or(given, AI_MATKEY_OPACITY, 1);
    material.opacity = opacity > 0 ? smaller(opacity, 1) : 1;
    if (!add_textures(model, source, given, &material))
        return false;
    model_let_textures_decide(model, &material);
    return scene_add_material(model->scene, material, index, model->error);
}
