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

// Assimp passes on these programs' physically based materials only as raw properties.
static void read_autodesk_factors(const struct aiMaterial *given, Material *material) {
    static const struct {
        const char *metallic, *roughness, *transmission;
    } keys[] = {{"$raw.3dsMax|main|metalness", "$raw.3dsMax|main|roughness", ""},
                {"$raw.3dsMax|Parameters|metalness", "$raw.3dsMax|Parameters|roughness",
                 "$raw.3dsMax|Parameters|transparency"},
                {"$raw.Maya|metalness", "$raw.Maya|specularRoughness", "$raw.Maya|transmission"},
                {"$mat.metallicFactor", "$mat.roughnessFactor", ""}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const double metallic = number_or(given, keys[i].metallic, 0, 0, NAN);
        if (!is_set(metallic))
            continue;
        material->metallic = smaller(metallic, 1);
        material->roughness =
            smaller(number_or(given, keys[i].roughness, 0, 0, material->roughness), 1);
        material->transmission = smaller(number_or(given, keys[i].transmission, 0, 0, 0), 1);
        material->specular = 1;
        material->opacity = material->transmission > 0 ? 1 : material->opacity;
        return;
    }
}

static Material phong_material(const struct aiMaterial *given) {
    Vec3 diffuse = color_or(given, AI_MATKEY_BASE_COLOR,
                            color_or(given, AI_MATKEY_COLOR_DIFFUSE, vec3_all(0.5)));
    if (aiGetMaterialTextureCount(given, aiTextureType_DIFFUSE) > 0)
        diffuse = vec3_all(1);
    const Phong phong = {diffuse, color_or(given, AI_MATKEY_COLOR_SPECULAR, vec3_all(0.5)),
                         number_or(given, AI_MATKEY_SHININESS, 40)};
    Material material = material_from_phong(phong);
    // Exporters disagree on which way opacity runs, so 0 is taken for opaque.
    const double opacity = number_or(given, AI_MATKEY_OPACITY, 1);
    material.opacity = opacity > 0 ? smaller(opacity, 1) : 1;
    read_autodesk_factors(given, &material);
    return material;
}

static Material principled_material(const struct aiMaterial *given) {
    Material material = material_default(MATERIAL_PBR);
    material.color = vec3_min(color_or(given, AI_MATKEY_COLOR_DIFFUSE, vec3_all(0.8)), vec3_all(1));
    material.metallic = smaller(number_or(given, AI_MATKEY_REFLECTIVITY, 0), 1);
    material.roughness = larger(1 - sqrt(number_or(given, AI_MATKEY_SHININESS, 25)) / 10, 0);
    // It is half of Blender's level, whose usual 0.5 is glTF's 1.
    material.specular = smaller(4 * number_or(given, AI_MATKEY_SHININESS_STRENGTH, 0.25), 1);
    if (aiGetMaterialTextureCount(given, aiTextureType_OPACITY) == 0)
        material.opacity = smaller(number_or(given, AI_MATKEY_OPACITY, 1), 1);
    return material;
}

static bool add_material(const Conversion *job, const struct aiMaterial *given, uint32_t *index) {
    Model *model = job->model;
    struct aiString name = {0};
    aiGetMaterialString(given, AI_MATKEY_NAME, &name);
    *index = UINT32_MAX;
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return true;
    const bool is_principled = job->has_principled_materials;
    Material material = is_principled ? principled_material(given) : phong_material(given);
    material.emission = color_or(given, AI_MATKEY_COLOR_EMISSIVE, vec3_all(0));
    const double bump_strength = is_principled ? number_or(given, AI_MATKEY_BUMPSCALING, 1) : 1;
    if (!assimp_add_textures(job, given, smaller(bump_strength, 100), &material))
        return false;
    model_let_textures_decide(model, &material);
    return scene_add_material(model->scene, material, index, model->error);
}

bool assimp_add_materials(Conversion *job) {
    job->materials = calloc(job->source->mNumMaterials + 1, sizeof *job->materials);
    bool ok = job->materials || FAIL_NO_MEMORY(job->model->error);
    for (unsigned i = 0; ok && i < job->source->mNumMaterials; i++)
        ok = add_material(job, job->source->mMaterials[i], &job->materials[i]);
    return ok;
}
