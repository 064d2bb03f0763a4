// The textures of assimp's materials.
#include "import/assimp/reader.h"

#include <assimp/material.h>
#include <stdlib.h>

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

// It is scaled and turned about the corner of the map, and then shifted.
static void place_texture(const Conversion *job, const struct aiMaterial *given,
                          enum aiTextureType type, Texture *texture) {
    struct aiUVTransform place = {{0, 0}, {1, 1}, 0};
    if (!places_own_textures(job->model) ||
        aiGetMaterialUVTransform(given, AI_MATKEY_UVTRANSFORM(type, 0), &place) != aiReturn_SUCCESS)
        return;
    Vec3 scale = vec3(place.mScaling.x, place.mScaling.y, 0);
    double angle = place.mRotation;
    // FBX turns the map, not its coordinates. Blender scales it too, and writes radians.
    if (fbx_is_from_blender(&job->fbx)) {
        scale = vec3(1 / scale.x, 1 / scale.y, 0);
        angle = -angle;
    } else if (model_has_extension(job->model, "fbx")) {
        angle = -radians(angle);
    }
    const Vec3 u = vec3_scale(vec3(cos(angle), sin(angle), 0), scale.x);
    const Vec3 v = vec3_scale(vec3(-sin(angle), cos(angle), 0), scale.y);
    // Our second coordinate runs from the top.
    const double rows[2][3] = {{u.x, -v.x, v.x + place.mTranslation.x},
                               {-u.y, v.y, 1 - v.y - place.mTranslation.y}};
    if (fabs(rows[0][2]) + fabs(rows[1][2]) + vec3_length(scale) <= MAX_COORDINATE)
        memcpy(texture->transform, rows, sizeof rows);
}

static TextureWrap wrap_of(const Conversion *job, const char *name, int axis,
                           enum aiTextureMapMode mode) {
    const struct aiTexture *embedded = embedded_texture(job->source, name);
    const char *file = embedded ? embedded->mFilename.data : name;
    for (size_t i = 0; i < job->fbx.clamped_textures[axis].count; i++) {
        if (span_is(job->fbx.clamped_textures[axis].items[i], file))
            return TEXTURE_CLAMPS;
    }
    if (mode == aiTextureMapMode_Wrap)
        return TEXTURE_REPEATS;
    return mode == aiTextureMapMode_Mirror ? TEXTURE_MIRRORS : TEXTURE_CLAMPS;
}

bool assimp_add_textures(const Conversion *job, const struct aiMaterial *given,
                         double bump_strength, Material *material) {
    static const struct {
        enum aiTextureType type;
        uint32_t role;
        bool only_if_principled;
    } kinds[] = {{aiTextureType_BASE_COLOR, ROLE_COLOR},
                 {aiTextureType_DIFFUSE, ROLE_COLOR},
                 {aiTextureType_EMISSIVE, ROLE_EMISSION},
                 {aiTextureType_EMISSION_COLOR, ROLE_EMISSION},
                 {aiTextureType_METALNESS, ROLE_METALLIC},
                 {aiTextureType_DIFFUSE_ROUGHNESS, ROLE_ROUGHNESS},
                 {aiTextureType_SHININESS, ROLE_ROUGHNESS, true},
                 {aiTextureType_NORMALS, ROLE_NORMAL},
                 {aiTextureType_NORMAL_CAMERA, ROLE_NORMAL},
                 {aiTextureType_HEIGHT, ROLE_NORMAL},
                 {aiTextureType_OPACITY, ROLE_OPACITY}};
    Model *model = job->model;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct aiString name;
        unsigned set = 0;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap,
                                          aiTextureMapMode_Wrap};
        if (material_texture(model->scene, material, kinds[i].role) ||
            (kinds[i].only_if_principled && !job->has_principled_materials) ||
            aiGetMaterialTexture(given, kinds[i].type, 0, &name, NULL, &set, NULL, NULL, modes,
                                 NULL) != aiReturn_SUCCESS)
            continue;
        Texture texture = texture_of(0, kinds[i].role);
        texture.uv_set = set == 1;
        texture.may_be_heights = kinds[i].role == ROLE_NORMAL;
        texture.strength = kinds[i].role == ROLE_NORMAL ? bump_strength : 1;
        for (int axis = 0; axis < 2; axis++)
            texture.wrap[axis] = wrap_of(job, name.data, axis, modes[axis]);
        place_texture(job, given, kinds[i].type, &texture);
        if (!find_bitmap(model, job->source, name.data, &texture.bitmap) ||
            !model_add_texture(model, material, texture))
            return false;
    }
    return true;
}

bool assimp_note_textures(Model *model, const struct aiScene *source) {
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
