#include "support/scenes.h"

#include "support/files.h"
#include "support/test.h"

Vec3 random_point(Random *random, double reach) {
    const double x = random_between(random, -reach, reach);
    const double y = random_between(random, -reach, reach);
    return vec3(x, y, random_between(random, -reach, reach));
}

void add_sphere(Scene *scene, Vec3 center, Vec3 velocity, double radius) {
    Sphere sphere = {center, velocity, radius, 0,
                     (uint32_t)(scene->spheres.count + scene->planes.count + 1)};
    if (scene->materials.count == 0) {
        const Material grey = material_diffuse(vec3_all(0.5));
        assert_ok(scene_add_material(scene, grey, &sphere.material, &test_error));
    }
    assert_ok(ARRAY_PUSH(&scene->spheres, sphere, &test_error));
}

Scene sampler_scene(void) {
    return load_scene("tests/data/every-material.json");
}

static Vec3 transformed(Vec3 point, double scale, Vec3 shift) {
    return vec3_step(shift, point, scale);
}

void transform_scene(Scene *scene, double scale, Vec3 shift) {
    for (size_t i = 0; i < scene->spheres.count; i++) {
        Sphere *sphere = &scene->spheres.items[i];
        sphere->center = transformed(sphere->center, scale, shift);
        sphere->velocity = vec3_scale(sphere->velocity, scale);
        sphere->radius *= scale;
    }
    for (size_t i = 0; i < scene->planes.count; i++)
        scene->planes.items[i].point = transformed(scene->planes.items[i].point, scale, shift);
    for (size_t i = 0; i < scene->quads.count; i++) {
        Quad *quad = &scene->quads.items[i];
        quad->corner = transformed(quad->corner, scale, shift);
        quad->u = vec3_scale(quad->u, scale);
        quad->v = vec3_scale(quad->v, scale);
    }
    CameraSpec *camera = &scene->camera;
    camera->from = transformed(camera->from, scale, shift);
    camera->at = transformed(camera->at, scale, shift);
    camera->height *= scale;
    camera->aperture *= scale;
    camera->focus *= scale;
}
