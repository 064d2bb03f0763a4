#include "workloads.h"

#include "common.h"
#include "import/import.h"
#include "reference/scatter.h"
#include "trial/scenes.h"

#include <string.h>

static void take_shot(Workload *workload) {
    workload->scene.camera.shutter[0] = workload->scene.camera.shutter[1] = 0;
    require(shot_resolve(&workload->scene, NULL, &workload->shot, &bench_error));
}

static Workload demo_workload(void) {
    Workload workload = {"demo", scene_empty(), .lift = 1e-3};
    require(import_demo(&workload.scene, &bench_error));
    take_shot(&workload);
    return workload;
}

Workload cube_workload(size_t sphere_count) {
    Workload workload = {.scene = scene_empty(), .lift = sphere_cloud_radius(sphere_count) / 200};
    snprintf(workload.name, sizeof workload.name, "%zu spheres", sphere_count);
    require(sphere_cloud_scene(&workload.scene, sphere_count, &bench_error));
    take_shot(&workload);
    return workload;
}

Workload rock_workload(size_t triangle_count, size_t copies) {
    Workload workload = {.scene = scene_empty(), .lift = 1e-4, .is_instanced = copies > 1};
    snprintf(workload.name, sizeof workload.name, "%zu of %zu triangles", copies, triangle_count);
    require(rock_scene(&workload.scene, triangle_count, copies, &bench_error));
    take_shot(&workload);
    return workload;
}

static Workload room_workload(void) {
    Workload workload = {.scene = scene_empty(), .lift = 1e-4};
    require(room_scene(&workload.scene, &bench_error));
    take_shot(&workload);
    return workload;
}

// From its framed view.
static Workload file_workload(const char *data_folder, const char *file) {
    Workload workload = {.scene = scene_empty(), .lift = 1e-4};
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", data_folder, file);
    const cltrace_load_options options = load_options_unset();
    require(import_file(path, &options, &workload.scene, &bench_error));
    take_shot(&workload);
    return workload;
}

static Workload apartment_workload(const char *data_folder) {
    Workload workload = file_workload(data_folder, "models/gltf/dream-apartment.glb");
    workload.scene.camera.from = vec3(7.1, 1.9, -6.9);
    workload.scene.camera.at = vec3(10.6, 0.5, -4.9);
    workload.scene.camera.fov = 55;
    workload.scene.environment = environment_constant(vec3_all(1));
    take_shot(&workload);
    return workload;
}

static Workload find_workload(const char *name, const char *data_folder) {
    if (strcmp(name, "demo") == 0)
        return demo_workload();
    if (strcmp(name, "room") == 0)
        return room_workload();
    if (strcmp(name, "apartment") == 0)
        return apartment_workload(data_folder);
    if (strcmp(name, "Cornell box") == 0)
        return file_workload("examples", "cornell-box.json");
    if (strcmp(name, "haemoglobin") == 0)
        return file_workload(data_folder, "particles/4hhb.pdb");
    if (strcmp(name, "chess set") == 0)
        return file_workload(data_folder, "models/gltf/chess-board.glb");
    if (strcmp(name, "1M triangles") == 0)
        return rock_workload(1000000, 1);
    if (strcmp(name, "1,000 instances") == 0)
        return rock_workload(100000, 1000);
    return cube_workload(strcmp(name, "1M spheres") == 0 ? 1000000 : 10000000);
}

Workload workload_named(const char *name, const char *data_folder) {
    Workload workload = find_workload(name, data_folder);
    snprintf(workload.name, sizeof workload.name, "%s", name);
    return workload;
}

Rays workload_rays(const Workload *workload, uint32_t width, uint32_t height) {
    Shot shot = workload->shot;
    shot.settings.width = width;
    shot.settings.height = height;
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
