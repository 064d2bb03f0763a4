#include "reference/trial_scene.h"

#include "base/random.h"

#include <stdlib.h>

enum { CHALK, COPPER, GLASS, LAMP, MATERIAL_COUNT };
enum { SPHERE_COUNT = 60, TETRAHEDRON_COUNT = 6 };

static Vec3 random_spot(Random *random, double reach) {
    const double x = random_between(random, -reach, reach);
    const double y = random_between(random, 0.2, reach);
    return vec3(x, y, random_between(random, -reach, reach));
}

static bool add_materials(Scene *scene, Error *error) {
    Material materials[MATERIAL_COUNT] = {
        material_diffuse(vec3(0.7, 0.6, 0.5)), material_default(MATERIAL_METAL),
        material_default(MATERIAL_GLASS), material_default(MATERIAL_LIGHT)};
    materials[COPPER].color = vec3(0.9, 0.6, 0.4);
    materials[COPPER].roughness = 0.4;
    materials[LAMP].emission = vec3_all(2);
    bool ok = true;
    for (size_t i = 0; ok && i < MATERIAL_COUNT; i++)
        ok = scene_add_material(scene, materials[i], &(uint32_t){0}, error);
    return ok;
}

static bool add_tetrahedra(Scene *scene, Random *random, uint32_t first_id, Error *error) {
    static const float corners[] = {1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1};
    static const uint32_t faces[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    Mesh mesh = {.indices = malloc(sizeof faces), .vertex_count = 4, .triangle_count = 4};
    Instance instance = {.material = COPPER};
    bool ok = mesh.indices ? mesh_allocate(&mesh, VERTEX_POSITION, error) : FAIL_NO_MEMORY(error);
    if (ok) {
        memcpy(mesh.indices, faces, sizeof faces);
        memcpy(mesh.attributes[VERTEX_POSITION], corners, sizeof corners);
    }
    ok = ok && scene_add_mesh(scene, &mesh, "the trial", &instance.mesh, error);
    mesh_free(&mesh);
    for (uint32_t i = 0; ok && i < TETRAHEDRON_COUNT; i++) {
        instance.transform = transform_compose(
            transform_of(vec3(i % 2 ? 0.3 : -0.3, 0.2, 0.4), random_spot(random, 2)),
            transform_rotation(1, 25.0 * i));
        instance.id = first_id + i;
        ok = scene_add_instance(scene, instance, "the trial", error);
    }
    return ok;
}

bool trial_scene(Scene *scene, Error *error) {
    Random random = {1};
    scene->camera.from = vec3(1, 3, 7);
    scene->camera.at = vec3(0, 0.7, 0);
    scene->camera.aperture = 0.05;
    scene->settings.width = 32;
    scene->settings.height = 24;
    scene->settings.samples = 16;
    scene->settings.max_depth = 12;
    bool ok = add_materials(scene, error);
    uint32_t id = 1;
    for (; ok && id <= SPHERE_COUNT; id++) {
        const Sphere sphere = {random_spot(&random, 2), vec3(0, id % 5 ? 0 : 0.2, 0), 0.2,
                               id % 20 ? id % LAMP : LAMP, id};
        ok = ARRAY_PUSH(&scene->spheres, sphere, error);
    }
    const Plane floor = {vec3_all(0), vec3(0, 1, 0), CHALK, id};
    const Quad lamp = {vec3(-1, 3.5, -1), vec3(2, 0, 0), vec3(0, 0, 2), LAMP, id + 1};
    const Cylinder rod = {vec3(-2, 0.3, 2), vec3(4, 0.5, 0), 0.15, CHALK, id + 2};
    return ok && ARRAY_PUSH(&scene->planes, floor, error) &&
           ARRAY_PUSH(&scene->quads, lamp, error) && ARRAY_PUSH(&scene->cylinders, rod, error) &&
           add_tetrahedra(scene, &random, id + 3, error);
}

void trial_rays(Ray *rays, size_t count) {
    Random random = {2};
    for (size_t i = 0; i < count; i++) {
        rays[i] = (Ray){random_spot(&random, 5)};
        rays[i].direction = vec3_sub(random_spot(&random, 2), rays[i].origin);
        rays[i].time = random_unit(&random);
    }
}
