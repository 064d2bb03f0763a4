#include "workloads.h"

#include "common.h"
#include "import/import.h"
#include "reference/scatter.h"

static void take_shot(Workload *workload) {
    workload->scene.camera.shutter[0] = workload->scene.camera.shutter[1] = 0;
    const ShotRequest request = shot_request_empty();
    require(shot_resolve(&workload->scene, &request, &workload->shot, &bench_error));
}

Workload demo_workload(void) {
    Workload workload = {"demo", scene_empty(), .lift = 1e-3};
    require(import_demo(&workload.scene, &bench_error));
    take_shot(&workload);
    return workload;
}

Workload cube_workload(size_t sphere_count) {
    const double radius = 0.008 * cbrt(1e6 / (double)sphere_count);
    Workload workload = {.scene = scene_empty(), .lift = radius / 200};
    snprintf(workload.name, sizeof workload.name, "%zu spheres", sphere_count);
    Scene *scene = &workload.scene;
    ParticleKind kind = {radius, 0};
    require(
        scene_add_material(scene, material_diffuse(vec3_all(0.5)), &kind.material, &bench_error) &&
        ARRAY_PUSH(&scene->particles.kinds, kind, &bench_error));
    Vec3 *positions = allocate(sphere_count, sizeof *positions);
    Random random = {1};
    for (size_t i = 0; i < sphere_count; i++) {
        positions[i].x = random_between(&random, -2, 2);
        positions[i].y = random_between(&random, -2, 2);
        positions[i].z = random_between(&random, -2, 2);
    }
    particles_adopt(&scene->particles, positions, allocate(sphere_count, sizeof(uint16_t)),
                    sphere_count);
    scene->camera.from = vec3(13, 2, 3);
    scene->camera.at = vec3_all(0);
    scene->camera.fov = 22;
    scene->environment = environment_constant(vec3_all(1));
    scene->image = (ImageSettings){300, 169, 16, 50};
    take_shot(&workload);
    return workload;
}

Rays workload_rays(const Workload *workload, uint32_t width, uint32_t height) {
    Shot shot = workload->shot;
    shot.image.width = width;
    shot.image.height = height;
    Reference reference;
    require(reference_create(&workload->scene, shot.camera.shutter, REFERENCE_TREE, &reference,
                             &bench_error));
    const Material diffuse = material_diffuse(vec3_all(1));
    Random random = {2};
    Rays rays = {0};
    for (uint32_t pixel = 0; pixel < width * height; pixel++) {
        const uint32_t row = pixel / width;
        const double x = pixel % width + random_unit(&random);
        Ray ray = reference_camera_ray(&shot, x, row + random_unit(&random), 0, 0, 0);
        for (int bounce = 0; bounce <= 3; bounce++) {
            ray.direction = vec3_unit(ray.direction);
            require(ARRAY_PUSH(&rays, ray, &bench_error));
            const ReferenceHit hit = reference_trace(&reference, &ray);
            if (hit.hit.id == 0)
                break;
            ray.origin = vec3_step(hit.point, hit.normal, workload->lift);
            reference_scatter(&diffuse, NULL, &hit, hit.normal, &random, &ray.direction);
        }
    }
    reference_free(&reference);
    return rays;
}
