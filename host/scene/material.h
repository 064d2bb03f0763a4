// What a surface is made of. The parameters are glTF's, and metal and glass are cases of them.
#pragma once

#include "base/limits.h"
#include "base/vec3.h"
#include "shared.h"

#include <cltrace/cltrace.h>

typedef enum {
    MATERIAL_DIFFUSE,
    MATERIAL_METAL,
    MATERIAL_GLASS,
    MATERIAL_LIGHT,
    MATERIAL_PBR
} MaterialKind;

// This drives the defaults, the checks, the scene file, the API, glTF's extensions, packing and the
// fingerprint, for which new rows go last. Each row has the type, the name, the default, the range,
// the kinds that read it and the member of PackedMaterial; then, as far as it has them, the role of
// its texture, and glTF's extension with its factor and texture.
// clang-format off
#define MATERIAL_PARAMETERS(X)                                                                     \
    X(Vec3, color, 1, 0, 1, ~FOR(LIGHT), PACKED(color), TEXTURE(COLOR))                            \
    X(double, roughness, 0, 0, 1, FOR(METAL) | FOR(GLASS) | FOR(PBR), PACKED(roughness),           \
      TEXTURE(ROUGHNESS))                                                                          \
    X(double, ior, 1.5, 0.1, 10, FOR(GLASS) | FOR(PBR), PACKED(ior), 0, "ior", "ior")              \
    X(Vec3, emission, 0, 0, MAX_RADIANCE, FOR(LIGHT) | FOR(PBR), PACKED(emission),                 \
      TEXTURE(EMISSION))                                                                           \
    X(double, metallic, 1, 0, 1, FOR(PBR), PACKED(metallic), TEXTURE(METALLIC))                    \
    X(double, specular, 1, 0, 1, FOR(PBR), PACKED(specular.w), TEXTURE(SPECULAR),                  \
      "specular", "specularFactor", "specularTexture")                                             \
    X(Vec3, specular_color, 1, 0, 1000, FOR(PBR), PACKED(specular), TEXTURE(SPECULAR_COLOR),       \
      "specular", "specularColorFactor", "specularColorTexture")                                   \
    X(double, transmission, 0, 0, 1, FOR(PBR), PACKED(transmission), TEXTURE(TRANSMISSION),        \
      "transmission", "transmissionFactor", "transmissionTexture")                                 \
    X(double, thickness, 0, 0, MAX_COORDINATE, FOR(PBR), 0, 0, "volume", "thicknessFactor")        \
    X(Vec3, attenuation_color, 1, 0, 1, FOR(PBR), 0, 0, "volume", "attenuationColor")              \
    X(double, attenuation_distance, INFINITY, MIN_RADIUS, MAX_COORDINATE, FOR(PBR), 0, 0,          \
      "volume", "attenuationDistance")                                                             \
    X(double, clearcoat, 0, 0, 1, FOR(PBR), PACKED(clearcoat), TEXTURE(CLEARCOAT),                 \
      "clearcoat", "clearcoatFactor", "clearcoatTexture")                                          \
    X(double, clearcoat_roughness, 0, 0, 1, FOR(PBR), PACKED(clearcoat_roughness),                 \
      TEXTURE(CLEARCOAT_ROUGHNESS), "clearcoat", "clearcoatRoughnessFactor",                       \
      "clearcoatRoughnessTexture")                                                                 \
    X(Vec3, sheen_color, 0, 0, 1, FOR(PBR), PACKED(sheen), TEXTURE(SHEEN_COLOR),                   \
      "sheen", "sheenColorFactor", "sheenColorTexture")                                            \
    X(double, sheen_roughness, 0, 0, 1, FOR(PBR), PACKED(sheen.w), TEXTURE(SHEEN_ROUGHNESS),       \
      "sheen", "sheenRoughnessFactor", "sheenRoughnessTexture")                                    \
    X(double, opacity, 1, 0, 1, ~0U, PACKED(color.w), TEXTURE(OPACITY))                            \
    X(double, alpha_cutoff, -1, -1, 1, ~0U, PACKED(emission.w))                                    \
    X(double, anisotropy, 0, 0, 1, FOR(PBR), PACKED(anisotropy), TEXTURE(ANISOTROPY),              \
      "anisotropy", "anisotropyStrength", "anisotropyTexture")                                     \
    X(double, anisotropy_rotation, 0, -MAX_COORDINATE, MAX_COORDINATE, FOR(PBR), 0, 0,             \
      "anisotropy", "anisotropyRotation")                                                          \
    X(double, iridescence, 0, 0, 1, FOR(PBR), PACKED(iridescence), TEXTURE(IRIDESCENCE),           \
      "iridescence", "iridescenceFactor", "iridescenceTexture")                                    \
    X(double, iridescence_ior, 1.3, 0.1, 10, FOR(PBR), PACKED(film_ior), 0,                        \
      "iridescence", "iridescenceIor")                                                             \
    X(double, iridescence_thickness, 400, 0, 1e6, FOR(PBR), PACKED(film_thickness),                \
      TEXTURE(FILM_THICKNESS), "iridescence", "iridescenceThicknessMaximum",                       \
      "iridescenceThicknessTexture")                                                               \
    X(double, iridescence_thickness_min, 100, 0, 1e6, FOR(PBR), PACKED(least_film_thickness), 0,   \
      "iridescence", "iridescenceThicknessMinimum")                                                \
    X(double, dispersion, 0, 0, 50, FOR(GLASS) | FOR(PBR), 0, 0, "dispersion", "dispersion")       \
    X(double, diffuse_transmission, 0, 0, 1, FOR(PBR), PACKED(translucency.w),                     \
      TEXTURE(TRANSLUCENCY), "diffuse_transmission", "diffuseTransmissionFactor",                  \
      "diffuseTransmissionTexture")                                                                \
    X(Vec3, diffuse_transmission_color, 1, 0, 1, FOR(PBR), PACKED(translucency),                   \
      TEXTURE(TRANSLUCENCY_COLOR), "diffuse_transmission", "diffuseTransmissionColorFactor",       \
      "diffuseTransmissionColorTexture")
// clang-format on

#define AS_MEMBER(type, name, ...) type name;

typedef struct {
    MATERIAL_PARAMETERS(AS_MEMBER)
    bool has_alpha_test; // otherwise opacity is ignored
    bool is_unlit, emits_both_ways, hides_back;
    bool is_shell; // the camera sees the model through its hidden backs
    bool is_from_model, is_removed;
    uint32_t first_texture, texture_count; // in the scene's list
    MaterialKind kind;
} Material;

typedef struct {
    const char *name;
    size_t offset, public_offset; // in Material and cltrace_material
    size_t count;
    double usual;
    Range range;
    uint32_t kinds;    // a bit for each
    size_t packed_end; // 1 + its offset; 0 if the kernels get only what follows from it
    uint32_t role_end; // 1 + the role; 0 for none
    const char *gltf_extension, *gltf_factor, *gltf_texture; // after "KHR_materials_"
} MaterialParameter;

// It ends with one that has no name.
extern const MaterialParameter material_parameters[];

static inline double *material_values(const Material *material,
                                      const MaterialParameter *parameter) {
    return (double *)((char *)material + parameter->offset);
}

Material material_default(MaterialKind kind);
Material material_diffuse(Vec3 color);

static inline bool material_emits(const Material *material) {
    return vec3_magnitude(material->emission) != 0;
}

static inline bool material_is_light(const Material *material) {
    return material->kind == MATERIAL_LIGHT || material_emits(material);
}

// Whether it takes more than one lobe.
static inline bool material_is_layered(const Material *material) {
    return material->kind == MATERIAL_PBR ||
           (material->kind == MATERIAL_GLASS &&
            (material->roughness > 0 || material->dispersion > 0));
}

static inline bool material_scatters(const Material *material) {
    return material->kind != MATERIAL_LIGHT && !material->is_unlit;
}

static inline bool material_transmits(const Material *material) {
    return material->transmission > 0 && material_scatters(material);
}

static inline bool material_is_solid(const Material *material) {
    return material->transmission + material->diffuse_transmission > 0 &&
           material_scatters(material) && material->thickness > 0;
}

static inline bool material_disperses(const Material *material) {
    return material->dispersion > 0 && material_transmits(material) && material_is_solid(material);
}

static inline bool material_glows_through_coat(const Material *material) {
    return material->clearcoat > 0 && material_emits(material) && material_scatters(material);
}

// Whether it needs what the kernels leave out for most scenes.
static inline bool material_has_rare_lobes(const Material *material) {
    return material->anisotropy + material->iridescence + material->diffuse_transmission > 0 ||
           material_disperses(material) || material_glows_through_coat(material);
}

// Whether the layered material is left with only its diffuse lobe, which is quicker alone.
static inline bool material_is_lambertian(const Material *material) {
    return material->kind == MATERIAL_PBR && !material_has_rare_lobes(material) &&
           material->metallic + material->specular + material->transmission + material->clearcoat +
                   vec3_magnitude(material->sheen_color) ==
               0;
}

static inline bool materials_differ_inside(const Material *a, const Material *b) {
    return a->ior != b->ior || a->dispersion != b->dispersion ||
           a->attenuation_distance != b->attenuation_distance ||
           vec3_distance(a->attenuation_color, b->attenuation_color) > 0;
}

// Whether a shadow ray may pass it dimmed.
static inline bool material_dims_shadows(const Material *material) {
    return (material->has_alpha_test && material->alpha_cutoff < 0) || material_transmits(material);
}

// Whether it is glass, or has a lobe that is about a mirror.
static inline bool material_casts_caustics(const Material *material) {
    const double widest = larger(material->roughness, material->anisotropy);
    return material->kind != MATERIAL_DIFFUSE && material_scatters(material) &&
           (material->transmission > 0 ||
            widest < (material->metallic > 0.9 ? POLISHED_BELOW : SMOOTH_BELOW) ||
            (material->clearcoat > 0 && material->clearcoat_roughness < SMOOTH_BELOW));
}
