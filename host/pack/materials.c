#include "pack/packing.h"
#include "scene/tangents.h"

// Written during the build by make_tables.c.
extern const Tables cltrace_tables;

static Float4 absorption(const Material *material, double scale) {
    const Vec3 kept = vec3_max(material->attenuation_color, vec3_all(1e-30));
    const Vec3 depth = vec3(-log(kept.x), -log(kept.y), -log(kept.z));
    return narrow(vec3_min(vec3_scale(depth, 1 / (material->attenuation_distance * scale)),
                           vec3_all(FAR_AWAY)),
                  0);
}

static uint32_t mesh_material_flags(const Material *material) {
    return (material->emits_both_ways ? MATERIAL_EMITS_BOTH_WAYS : 0U) |
           (material->hides_back ? MATERIAL_HIDES_BACK : 0U) |
           (material->has_alpha_test ? MATERIAL_HAS_ALPHA_TEST : 0U) |
           (material->is_unlit ? MATERIAL_IS_UNLIT | MATERIAL_EMITS | MATERIAL_EMITS_BOTH_WAYS
                               : 0U);
}

static PackedMaterial pack_material(const Scene *scene, const Material *material, double scale) {
    const Texture *opacity = material_texture(scene, material, ROLE_OPACITY);
    // The kernel goes through a material's textures but for this one, which comes last.
    const uint32_t texture_count = material->texture_count - (opacity != NULL);
    if (!opacity)
        opacity = material_texture(scene, material, ROLE_COLOR);
    static const uint32_t kinds[] = {[MATERIAL_DIFFUSE] = BSDF_DIFFUSE,
                                     [MATERIAL_METAL] = BSDF_LAYERED,
                                     [MATERIAL_GLASS] = BSDF_LAYERED,
                                     [MATERIAL_LIGHT] = BSDF_NONE,
                                     [MATERIAL_PBR] = BSDF_LAYERED};
    PackedMaterial packed = {
        .kind = material->is_unlit                 ? BSDF_NONE
                : material_is_lambertian(material) ? BSDF_DIFFUSE
                                                   : kinds[material->kind],
        .flags = mesh_material_flags(material) |
                 (tangent_uv_set(scene, material) ? MATERIAL_HAS_SECOND_UV_TANGENTS : 0U),
        .absorption = absorption(material, scale),
        .first_texture = material->first_texture,
        .texture_count = texture_count,
        .opacity_texture = opacity ? (uint32_t)(opacity - scene->textures.items) : NO_TEXTURE,
        .grain = {(float)cos(radians(material->anisotropy_rotation)),
                  (float)sin(radians(material->anisotropy_rotation))},
        .dispersion = material_disperses(material) ? (float)material->dispersion : 0,
    };
    for (const MaterialParameter *p = material_parameters; p->name; p++) {
        for (size_t i = 0; p->packed_end && i < p->count; i++)
            memcpy((char *)&packed + p->packed_end - 1 + i * sizeof(float),
                   &(float){(float)material_values(material, p)[i]}, sizeof(float));
    }
    // At exactly 1, a rough surface has no facet that links two directions.
    if (fabs(material->ior - 1) < 1e-3 && material->roughness > 0)
        packed.ior = 1.001F;
    if (material_emits(material))
        packed.flags |= MATERIAL_EMITS;
    packed.flags |= (material_transmits(material) ? MATERIAL_TRANSMITS : 0U) |
                    (material->anisotropy > 0 ? MATERIAL_IS_ANISOTROPIC : 0U) |
                    (material_has_rare_lobes(material) ? MATERIAL_HAS_RARE_LOBES : 0U) |
                    (material_casts_caustics(material) ? MATERIAL_CASTS_CAUSTICS : 0U);
    if (material_is_solid(material)) {
        packed.flags |= MATERIAL_IS_SOLID;
        if (packed.absorption.x + packed.absorption.y + packed.absorption.z > 0)
            packed.flags |= MATERIAL_ABSORBS;
    }
    return packed;
}

// The kinds of solid so far, by their first materials. Any beyond these count as unlike all others.
typedef struct {
    uint32_t firsts[256];
    size_t count;
} Media;

static uint32_t find_medium(const Material *materials, uint32_t index, Media *media) {
    for (size_t i = 0; i < media->count; i++) {
        if (!materials_differ_inside(&materials[media->firsts[i]], &materials[index]))
            return media->firsts[i];
    }
    if (media->count < COUNT_OF(media->firsts))
        media->firsts[media->count++] = index;
    return index;
}

bool pack_materials(const Packing *job, Error *error) {
    DeviceScene *packed = job->packed;
    const Scene *scene = job->scene;
    PackedMaterial *materials =
        pack_mapped(job, SCENE_MATERIALS, (scene->materials.count + 1) * sizeof *materials,
                    "the materials", error);
    if (!materials)
        return false;
    // All models share one set of kernels, so that a batch of them compiles once.
    packed->features.pbr = packed->features.meshes;
    MaterialSurvey *survey = &packed->materials;
    *survey = (MaterialSurvey){packed->survey.has_clear_spheres ? TEST_ALL_RAYS : 0};
    const Material plain = material_default(MATERIAL_DIFFUSE);
    packed->constants.plain_material = (uint32_t)scene->materials.count;
    materials[scene->materials.count] = pack_material(scene, &plain, 1);
    Media media = {0};
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        materials[i] = pack_material(scene, material, packed->placement.scale);
        survey->alpha_test |= material->has_alpha_test ? TEST_ALL_RAYS
                              : material->hides_back   ? TEST_CAMERA_RAYS
                                                       : 0;
        survey->has_shells |= material->is_shell;
        materials[i].flags |= material->is_shell ? MATERIAL_IS_SHELL : 0U;
        survey->has_glass |= material_transmits(material);
        survey->has_thin_glass |= material_transmits(material) && material->thickness == 0;
        packed->features.pbr |= material_is_layered(material);
        if (material_is_solid(material))
            materials[i].medium = find_medium(scene->materials.items, (uint32_t)i, &media);
    }
    survey->has_unlike_solids = media.count > 1;
    return pack_unmap(job, SCENE_MATERIALS, materials, error) &&
           (packed->buffers[SCENE_TABLES].handle ||
            pack_buffer(job, SCENE_TABLES, &cltrace_tables, sizeof cltrace_tables, "tables",
                        error));
}
