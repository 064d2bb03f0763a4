#include "render/device_scene.h"

// Written during the build by make_albedo_table.c.
extern const float cltrace_albedo_table[ALBEDO_TABLE_SIZE * ALBEDO_TABLE_SIZE];

static PackedMaterial pack_material(const Material *material) {
    static const uint32_t kinds[] = {[MATERIAL_DIFFUSE] = BSDF_DIFFUSE,
                                     [MATERIAL_METAL] = BSDF_METAL,
                                     [MATERIAL_GLASS] = BSDF_GLASS,
                                     [MATERIAL_LIGHT] = BSDF_LIGHT};
    return (PackedMaterial){.color = narrow(material->color, 0),
                            .kind = kinds[material->kind],
                            .roughness = (float)material->roughness,
                            .ior = (float)material->ior};
}

bool pack_materials(DeviceScene *packed, const Scene *scene, Error *error) {
    Device *device = packed->device;
    Buffer *buffer = &packed->buffers[SCENE_MATERIALS];
    PackedMaterial *materials = buffer_create_mapped(
        device, scene->materials.count * sizeof *materials, "the materials", buffer, error);
    if (!materials)
        return false;
    for (size_t i = 0; i < scene->materials.count; i++)
        materials[i] = pack_material(&scene->materials.items[i]);
    return buffer_unmap(device, *buffer, materials, error) &&
           buffer_create_from(device, cltrace_albedo_table, sizeof cltrace_albedo_table, "a table",
                              &packed->buffers[SCENE_ALBEDO_TABLE], error);
}
