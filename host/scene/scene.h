// The scene in memory, in the input's own coordinates.
#pragma once

#include "base/array.h"
#include "base/bounds.h"
#include "image/tonemap.h"
#include "scene/camera.h"
#include "scene/particles.h"

// Stated limits, which keep every product of the renderer finite.
#define MAX_COORDINATE 1e30
#define MIN_RADIUS 1e-30
#define MAX_RADIANCE 1e15
#define MIN_FOV 1e-9
#define MAX_FOV 179.0
#define MAX_TIME 1e6
enum { MAX_IMAGE_SIDE = 65535, MAX_SAMPLES = 1000000000, MAX_PATH_DEPTH = 10000 };

typedef enum { MATERIAL_DIFFUSE, MATERIAL_METAL, MATERIAL_GLASS, MATERIAL_LIGHT } MaterialKind;

typedef struct {
    MaterialKind kind;
    Vec3 color; // a light's emission
    double roughness;
    double ior;
} Material;

typedef struct {
    Vec3 center; // at time 0
    Vec3 velocity;
    double radius; // negative turns the normal inward
    uint32_t material;
    uint32_t id; // as in the id pass
} Sphere;

typedef struct {
    Vec3 point;
    Vec3 normal; // of unit length
    uint32_t material;
    uint32_t id;
} Plane;

typedef enum { ENVIRONMENT_GRADIENT, ENVIRONMENT_STUDIO } EnvironmentKind;

typedef struct {
    EnvironmentKind kind;
    Vec3 bottom, top; // equal for a constant sky
    double strength;
    double rotate; // degrees about +Y
} Environment;

typedef struct {
    uint32_t width, height, samples, max_depth;
} ImageSettings;

typedef struct {
    ARRAY(Material) materials;
    ARRAY(Sphere) spheres;
    ARRAY(Plane) planes;
    Particles particles;

    CameraSpec camera;
    ImageSettings image;
    Environment environment;
    Tonemap tonemap;

    uint64_t frame_count; // in the file; 0 if they were not counted
    ARRAY(char *) warnings;
} Scene;

// An empty scene with every default.
Scene scene_empty(void);
void scene_free(Scene *scene);

Material material_diffuse(Vec3 color);
Environment environment_studio(void);
Environment environment_constant(Vec3 color);

bool scene_add_material(Scene *scene, Material material, uint32_t *index, Error *error);
bool scene_warn(Scene *scene, const char *message, Error *error);

// Spheres and particles are counted and read as one list, the spheres first.
static inline size_t scene_sphere_count(const Scene *scene) {
    return scene->spheres.count + scene->particles.count;
}

static inline Sphere scene_sphere(const Scene *scene, size_t index) {
    if (index < scene->spheres.count)
        return scene->spheres.items[index];
    const Particles *particles = &scene->particles;
    const size_t particle = index - scene->spheres.count;
    const ParticleKind *kind = &particles->kinds.items[particles->kind_of[particle]];
    return (Sphere){.center = particle_position(particles, particle),
                    .radius = kind->radius,
                    .material = kind->material,
                    .id = (uint32_t)particle + 1};
}

static inline Vec3 sphere_center_at(const Sphere *sphere, double time) {
    return vec3_step(sphere->center, sphere->velocity, time);
}

// Of all bounded objects, while the shutter is open.
Bounds scene_bounds(const Scene *scene, const double shutter[2]);
