#include "import/json_scene.h"

bool read_json_material(const JsonPlace *place, Material *material) {
    int kind = 0;
    if (!field_type(place, WORDS("diffuse", "metal", "glass", "light"), &kind))
        return false;
    *material = material_diffuse(vec3_all(kind == MATERIAL_DIFFUSE ? 0.5 : 1));
    material->kind = (MaterialKind)kind;
    switch (material->kind) {
    case MATERIAL_DIFFUSE:
        return fields_allow(place, WORDS("type", "color")) &&
               field_vec3(place, "color", SHARES, &material->color);
    case MATERIAL_METAL:
        return fields_allow(place, WORDS("type", "color", "roughness")) &&
               field_vec3(place, "color", SHARES, &material->color) &&
               field_number(place, "roughness", SHARES, &material->roughness);
    case MATERIAL_GLASS:
        return fields_allow(place, WORDS("type", "color", "ior", "roughness")) &&
               field_vec3(place, "color", SHARES, &material->color) &&
               field_number(place, "ior", (Range){0.1, 10}, &material->ior) &&
               field_number(place, "roughness", SHARES, &material->roughness) &&
               (material->roughness == 0 ||
                FAIL_AT(place, "rough glass is not supported; set its roughness to 0"));
    case MATERIAL_LIGHT:
        return fields_allow(place, WORDS("type", "emission")) &&
               fields_require(place, WORDS("emission")) &&
               field_vec3(place, "emission", RADIANCES, &material->color);
    }
    return false;
}
