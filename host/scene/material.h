// What a surface is made of. The fields after `emission` are glTF's. Metal and glass are
// cases of them.
#pragma once

#include "base/vec3.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MATERIAL_DIFFUSE,
    MATERIAL_METAL,
    MATERIAL_GLASS,
    MATERIAL_LIGHT,
    MATERIAL_PBR
} MaterialKind;

typedef struct {
    Vec3 color;
    double roughness;
    double ior;
    Vec3 emission;

    double metallic;
    double specular;
    Vec3 specular_color;
    double transmission;
    double thickness; // 0 is a thin wall; anything else makes the object solid
    Vec3 attenuation_color;
    double attenuation_distance;
    double clearcoat, clearcoat_roughness;
    Vec3 sheen_color;
    double sheen_roughness;

    // For meshes.
    double opacity;
    double alpha_cutoff; // where a mask is cut; negative blends
    bool has_alpha_test; // otherwise opacity is ignored
    bool is_unlit, emits_both_ways, hides_back;
    uint32_t first_texture, texture_count; // in the scene's list

    MaterialKind kind;
} Material;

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
           (material->kind == MATERIAL_GLASS && material->roughness > 0);
}
