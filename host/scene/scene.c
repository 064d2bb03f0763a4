#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

Scene scene_empty(void) {
    return (Scene){.particles = {.bounds = bounds_empty(), .center_bounds = bounds_empty()},
                   .camera = camera_spec_unset(),
                   .image = {.width = 800, .height = 600, .samples = 64, .max_depth = 50},
                   .environment = environment_studio(),
                   .frame_count = 1};
}

void scene_free(Scene *scene) {
    free(scene->materials.items);
    free(scene->spheres.items);
    free(scene->planes.items);
    free(scene->quads.items);
    free(scene->lamps.items);
    image_free(&scene->environment.map);
    particles_free(&scene->particles);
    for (size_t i = 0; i < scene->warnings.count; i++)
        free(scene->warnings.items[i]);
    free(scene->warnings.items);
    *scene = scene_empty();
}

Environment environment_studio(void) {
    return (Environment){.kind = ENVIRONMENT_STUDIO, .strength = 1};
}

Environment environment_constant(Vec3 color) {
    return (Environment){
        .kind = ENVIRONMENT_GRADIENT, .bottom = color, .top = color, .strength = 1};
}

bool scene_add_material(Scene *scene, Material material, uint32_t *index, Error *error) {
    *index = (uint32_t)scene->materials.count;
    return ARRAY_PUSH(&scene->materials, material, error);
}

bool scene_warn(Scene *scene, const char *message, Error *error) {
    char *copy = strdup(message);
    if (copy && ARRAY_PUSH(&scene->warnings, copy, error))
        return true;
    free(copy);
    return FAIL_NO_MEMORY(error);
}

Bounds scene_bounds(const Scene *scene, const double shutter[2]) {
    Bounds bounds = scene->particles.bounds;
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const Sphere *sphere = &scene->spheres.items[i];
        for (int end = 0; end < 2; end++) {
            const Vec3 center = sphere_center_at(sphere, shutter[end]);
            bounds = bounds_union(bounds, bounds_around(center, sphere->radius));
        }
    }
    for (size_t i = 0; i < 4 * scene->quads.count; i++)
        bounds =
            bounds_union(bounds, bounds_around(quad_corner(&scene->quads.items[i / 4], i % 4), 0));
    return bounds;
}
