#include "scene/material.h"

Material material_default(MaterialKind kind) {
    return (Material){.kind = kind,
                      .color = vec3_all(kind == MATERIAL_DIFFUSE ? 0.5 : 1),
                      .roughness = kind == MATERIAL_PBR ? 1 : 0,
                      .ior = 1.5,
                      .opacity = 1,
                      .alpha_cutoff = -1,
                      .metallic = kind == MATERIAL_GLASS ? 0 : 1,
                      .transmission = kind == MATERIAL_GLASS ? 1 : 0,
                      .thickness = kind == MATERIAL_GLASS ? 1 : 0,
                      .specular = 1,
                      .specular_color = vec3_all(1),
                      .attenuation_color = vec3_all(1),
                      .attenuation_distance = INFINITY};
}

Material material_diffuse(Vec3 color) {
    Material material = material_default(MATERIAL_DIFFUSE);
    material.color = color;
    return material;
}
