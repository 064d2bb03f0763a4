#include "scene/material.h"

#define FOR(kind) (1U << MATERIAL_##kind)
#define PACKED(member) (1 + offsetof(PackedMaterial, member))
#define TEXTURE(role) (1 + ROLE_##role)
#define AS_ROW(type, name, usual, least, most, ...)                                                \
    {#name,                                                                                        \
     offsetof(Material, name),                                                                     \
     offsetof(cltrace_material, name),                                                             \
     _Generic((type){0}, Vec3 : 3, double : 1),                                                    \
     usual,                                                                                        \
     {least, most},                                                                                \
     __VA_ARGS__},

const MaterialParameter material_parameters[] = {MATERIAL_PARAMETERS(AS_ROW){0}};

Material material_default(MaterialKind kind) {
    Material material = {.kind = kind};
    for (const MaterialParameter *parameter = material_parameters; parameter->name; parameter++) {
        for (size_t i = 0; i < parameter->count; i++)
            material_values(&material, parameter)[i] = parameter->usual;
    }
    if (kind == MATERIAL_DIFFUSE)
        material.color = vec3_all(0.5);
    if (kind == MATERIAL_PBR)
        material.roughness = 1;
    if (kind == MATERIAL_GLASS) {
        material.metallic = 0;
        material.transmission = material.thickness = 1;
    }
    return material;
}

Material material_diffuse(Vec3 color) {
    Material material = material_default(MATERIAL_DIFFUSE);
    material.color = color;
    return material;
}
