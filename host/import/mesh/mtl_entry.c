#include "import/mesh/mtl_entry.h"

MtlEntry mtl_entry_empty(void) {
    return (MtlEntry){.kd = vec3_all(0.5),
                      .tf = vec3_all(NAN),
                      .ni = NAN,
                      .d = NAN,
                      .tr = NAN,
                      .pr = NAN,
                      .pm = NAN};
}

static double share(double value) {
    return smaller(larger(value, 0), 1);
}

static double refractive_index(const MtlEntry *entry, const Material *material) {
    return entry->ni > 1 ? smaller(entry->ni, 10) : material->ior;
}

static Material phong_material(const MtlEntry *entry) {
    const bool is_mirror = entry->illum == 5 && vec3_magnitude(entry->ks) > 0.5;
    const Vec3 diffuse = entry->has_map[MAP_KD] ? vec3_all(1) : entry->kd;
    Material material =
        material_from_phong((Phong){is_mirror ? vec3_all(0) : diffuse, entry->ks, entry->ns});
    if (is_set(entry->pr))
        material.specular = 1;
    return material;
}

// Blender stores its principled shader under the old names.
static Material blender_material(const MtlEntry *entry) {
    Material material = material_from_phong((Phong){entry->kd});
    material.specular = share(2 * vec3_magnitude(entry->ks));
    material.roughness = 1 - sqrt(share(entry->ns / 1000));
    material.metallic = entry->illum == 3 || entry->illum == 6 ? share(entry->ka.x) : 0;
    material.transmission = share(value_or(entry->tf.x, 0));
    material.ior = refractive_index(entry, &material);
    return material;
}

static void apply_transparency(const MtlEntry *entry, Material *material) {
    // Exporters disagree on what Tr means, so d wins, and Tr alone may not hide a material.
    material->opacity = share(value_or(entry->d, entry->tr < 1 ? 1 - entry->tr : 1));
    if (entry->illum == 7 || (entry->illum == 6 && entry->ni > 1 && !entry->is_from_blender)) {
        material->color = is_set(entry->tf.x) && vec3_magnitude(entry->tf) > 0.2
                              ? vec3_min(entry->tf, vec3_all(1))
                              : vec3_all(1);
        material->metallic = 0;
        material->specular = material->transmission = material->thickness = material->opacity = 1;
        material->ior = refractive_index(entry, material);
    }
}

bool mtl_entry_add_to_scene(const MtlEntry *entry, Model *model, uint32_t *index) {
    Material material = entry->is_from_blender ? blender_material(entry) : phong_material(entry);
    material.roughness = share(value_or(entry->pr, material.roughness));
    material.metallic = share(value_or(entry->pm, material.metallic));
    material.clearcoat = share(entry->pc);
    material.clearcoat_roughness = share(entry->pcr);
    material.emission = vec3_min(vec3_max(entry->ke, vec3_all(0)), vec3_all(MAX_RADIANCE));
    apply_transparency(entry, &material);
    bool ok = is_set(entry->d) || !(entry->tr >= 1) ||
              model_warn(model,
                         "\"%s\" has Tr 1 and no d, which could mean invisible; it is drawn opaque",
                         entry->name);
    for (int map = 0; ok && map < MAP_COUNT; map++)
        ok = !entry->has_map[map] || model_add_texture(model, &material, entry->maps[map]);
    if (ok)
        model_let_textures_decide(model, &material);
    return ok && scene_add_material(model->scene, material, index, model->error);
}
