#include "trial/swatches.h"

#include "shared.h"
#include "trial/scenes.h"

// Opaque orange, and clear blue.
static const uint8_t texels[] = {255, 128, 0, 255, 0, 128, 255, 0};
#define LINEAR_128 0.21586
#define GLASS_REFLECTS 0.04

typedef struct {
    const char *name;
    Vec3 expected;
    double color, metallic, roughness, specular, clearcoat, sheen, transmission, emission;
    uint32_t
        role; // of its one texture, which is read at `u`: 0.25 and 0.75 are the texels' middles
    double u;
} Swatch;

static const Swatch swatches[SWATCH_COUNT] = {
    {"a filtered colour texture",
     {0.5, LINEAR_128, 0.5},
     1,
     .roughness = 1,
     .role = ROLE_COLOR,
     .u = 0.5},
    {"an alpha mask", {1, 1, 1}, 0, .role = ROLE_OPACITY, .u = 0.75},
    {"a metal by its texture",
     {0.6, 0.6, 0.6},
     0.6,
     1,
     .specular = 1,
     .role = ROLE_METALLIC,
     .u = 0.75},
    {"a dielectric by its texture",
     {GLASS_REFLECTS, GLASS_REFLECTS, GLASS_REFLECTS},
     0,
     1,
     .specular = 1,
     .role = ROLE_METALLIC,
     .u = 0.25},
    {"a clear coat",
     {GLASS_REFLECTS, GLASS_REFLECTS, GLASS_REFLECTS},
     0,
     .clearcoat = 1,
     .role = ROLE_CLEARCOAT,
     .u = 0.25},
    {"a tinted thin wall",
     {0.52, 0.52, 0.52},
     0.5,
     .specular = 1,
     .transmission = 1,
     .role = ROLE_TRANSMISSION,
     .u = 0.25},
    {"all the layers in white", {1, 1, 1}, 1, 0.5, 0.5, 1, 1, 1, .role = ROLE_CLEARCOAT, .u = 0.25},
    {"a glow by its texture",
     {1, LINEAR_128 + 1, 2},
     1,
     .roughness = 1,
     .emission = 1,
     .role = ROLE_EMISSION,
     .u = 0.75},
};

static Material swatch_material(const Swatch *swatch, uint32_t texture) {
    Material material = material_default(MATERIAL_PBR);
    material.color = vec3_all(swatch->color);
    material.metallic = swatch->metallic;
    material.roughness = material.clearcoat_roughness = material.sheen_roughness =
        swatch->roughness;
    material.specular = swatch->specular;
    material.clearcoat = swatch->clearcoat;
    material.sheen_color = vec3_all(swatch->sheen);
    material.transmission = swatch->transmission;
    material.emission = vec3_all(swatch->emission);
    material.has_alpha_test = swatch->role == ROLE_OPACITY;
    material.alpha_cutoff = 0.5;
    material.first_texture = texture;
    material.texture_count = 1;
    return material;
}

bool swatch_scene(Scene *scene, Error *error) {
    scene->camera.at = vec3(SWATCH_COUNT / 2.0, 0.5, 0);
    scene->camera.from = vec3_add(scene->camera.at, vec3(0, 0, 5));
    scene->camera.height = 1;
    scene->settings.width = SWATCH_COUNT;
    scene->settings.height = 1;
    scene->settings.samples = 4096;
    scene->settings.max_depth = 8;
    scene->environment = environment_constant(vec3_all(1));
    Instance instance = {0};
    bool ok =
        add_bitmap(scene, 2, 1, texels, error) && add_square_mesh(scene, &instance.mesh, error);
    for (uint32_t i = 0; ok && i < SWATCH_COUNT; i++) {
        Texture texture = texture_of(0, swatches[i].role);
        texture.transform[0][0] = 0;
        texture.transform[0][2] = swatches[i].u;
        instance.transform = transform_of(vec3_all(1), vec3(i, 0, 0));
        instance.id = i + 1;
        ok = ARRAY_PUSH(&scene->textures, texture, error) &&
             scene_add_material(scene, swatch_material(&swatches[i], i), &instance.material,
                                error) &&
             scene_add_instance(scene, instance, swatches[i].name, error);
    }
    return ok;
}

const char *wrong_swatch(const Image *image) {
    for (uint32_t i = 0; i < 3 * SWATCH_COUNT; i++) {
        const double expected = vec3_axis(swatches[i / 3].expected, (int)(i % 3));
        if (!(fabs(image->values[i] / expected - 1) < 0.01))
            return swatches[i / 3].name;
    }
    return NULL;
}
