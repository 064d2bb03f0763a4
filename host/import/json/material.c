#include "import/json/reader.h"

static bool allow_keys(const JsonPlace *place, MaterialKind kind) {
    const char *const *keys[] = {
        [MATERIAL_DIFFUSE] = WORDS("type", "color"),
        [MATERIAL_METAL] = WORDS("type", "color", "roughness"),
        [MATERIAL_GLASS] = WORDS("type", "color", "ior", "roughness"),
        [MATERIAL_LIGHT] = WORDS("type", "emission"),
        [MATERIAL_PBR] = WORDS("type", "color", "metallic", "roughness", "emission", "ior",
                               "specular", "specular_color", "transmission", "thickness",
                               "attenuation_color", "attenuation_distance", "clearcoat",
                               "clearcoat_roughness", "sheen_color", "sheen_roughness"),
    };
    return fields_allow(place, keys[kind]) &&
           (kind != MATERIAL_LIGHT || fields_require(place, WORDS("emission")));
}

bool read_json_material(const JsonPlace *place, Material *material) {
    int kind = 0;
    if (!field_type(place, WORDS("diffuse", "metal", "glass", "light", "pbr"), &kind))
        return false;
    *material = material_default((MaterialKind)kind);
    return allow_keys(place, material->kind) &&
           field_vec3(place, "color", SHARES, &material->color) &&
           field_number(place, "roughness", SHARES, &material->roughness) &&
           field_number(place, "ior", (Range){0.1, 10}, &material->ior) &&
           field_vec3(place, "emission", RADIANCES, &material->emission) &&
           field_number(place, "metallic", SHARES, &material->metallic) &&
           field_number(place, "specular", SHARES, &material->specular) &&
           field_vec3(place, "specular_color", (Range){0, 1000}, &material->specular_color) &&
           field_number(place, "transmission", SHARES, &material->transmission) &&
           field_number(place, "thickness", (Range){0, MAX_COORDINATE}, &material->thickness) &&
           field_vec3(place, "attenuation_color", SHARES, &material->attenuation_color) &&
           field_number(place, "attenuation_distance", LENGTHS, &material->attenuation_distance) &&
           field_number(place, "clearcoat", SHARES, &material->clearcoat) &&
           field_number(place, "clearcoat_roughness", SHARES, &material->clearcoat_roughness) &&
           field_vec3(place, "sheen_color", SHARES, &material->sheen_color) &&
           field_number(place, "sheen_roughness", SHARES, &material->sheen_roughness);
}
