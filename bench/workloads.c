#include "workloads.h"

#include "common.h"
#include "import/import.h"
#include "reference/scatter.h"

#include <string.h>

static void take_shot(Workload *workload) {
    workload->scene.camera.shutter[0] = workload->scene.camera.shutter[1] = 0;
    const ShotRequest request = shot_request_empty();
    require(shot_resolve(&workload->scene, &request, &workload->shot, &bench_error));
}

static void look_at_origin(Workload *workload) {
    Scene *scene = &workload->scene;
    scene->camera.from = vec3(13, 2, 3);
    scene->camera.at = vec3_all(0);
    scene->camera.fov = 22;
    scene->environment = environment_constant(vec3_all(1));
    scene->image = (ImageSettings){300, 169, 16, 50};
    take_shot(workload);
}

static Workload demo_workload(void) {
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
    Particles set = {0};
    require(
        scene_add_material(scene, material_diffuse(vec3_all(0.5)), &kind.material, &bench_error) &&
        ARRAY_PUSH(&set.kinds, kind, &bench_error));
    Vec3 *positions = allocate(sphere_count, sizeof *positions);
    Random random = {1};
    for (size_t i = 0; i < sphere_count; i++) {
        positions[i].x = random_between(&random, -2, 2);
        positions[i].y = random_between(&random, -2, 2);
        positions[i].z = random_between(&random, -2, 2);
    }
    particles_adopt(&set, positions, allocate(sphere_count, sizeof(uint16_t)), sphere_count);
    require(ARRAY_PUSH(&scene->particle_sets, set, &bench_error));
    scene->particle_count = sphere_count;
    look_at_origin(&workload);
    return workload;
}

static Transform scattered(Random *random) {
    double numbers[7];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = random_between(random, -2, 2);
    return transform_compose(transform_of(vec3_all(0.05), vec3(numbers[4], numbers[5], numbers[6])),
                             transform_from_quaternion(numbers));
}

Workload rock_workload(size_t triangle_count, size_t copies) {
    const uint32_t side = (uint32_t)ceil(sqrt((double)triangle_count / 2));
    Workload workload = {.scene = scene_empty(), .lift = 1e-4};
    Mesh mesh = {.indices = allocate(6 * (size_t)side * side, sizeof(uint32_t)),
                 .vertex_count = side * (side + 1),
                 .triangle_count = 2 * side * side};
    snprintf(workload.name, sizeof workload.name, "%zu of %u triangles", copies,
             mesh.triangle_count);
    require(mesh_allocate(&mesh, VERTEX_POSITION, &bench_error));
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const double down = M_PI * floor((double)i / side) / side;
        const double around = 2 * M_PI * (i % side) / side;
        const Vec3 d = vec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
        const double radius = 2 + 0.4 * sin(9 * d.x) * sin(9 * d.y) * sin(9 * d.z) +
                              0.05 * sin(50 * d.x) * sin(50 * d.y) * sin(50 * d.z);
        mesh_set_vector(&mesh, VERTEX_POSITION, i, vec3_scale(d, radius));
        const uint32_t next = i - i % side + (i + 1) % side;
        if (i < side * side)
            memcpy(mesh.indices + 6 * (size_t)i,
                   (uint32_t[]){i, next, next + side, i, next + side, i + side},
                   6 * sizeof(uint32_t));
    }
    Instance instance = {transform_identity(), .id = 1};
    require(scene_add_material(&workload.scene, material_diffuse(vec3_all(0.5)), &instance.material,
                               &bench_error) &&
            scene_add_mesh(&workload.scene, &mesh, workload.name, &instance.mesh, &bench_error));
    workload.is_instanced = copies > 1;
    Random random = {3};
    for (; instance.id <= copies; instance.id++) {
        if (workload.is_instanced)
            instance.transform = scattered(&random);
        require(scene_add_instance(&workload.scene, instance, workload.name, &bench_error));
    }
    look_at_origin(&workload);
    return workload;
}

static Workload apartment_workload(const char *data_folder) {
    Workload workload = {"apartment", scene_empty(), .lift = 1e-4};
    char path[4096];
    snprintf(path, sizeof path, "%s/models/gltf/dream-apartment.glb", data_folder);
    const ImportOptions options = import_defaults();
    require(import_file(path, &options, &workload.scene, &bench_error));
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
    if (strcmp(name, "apartment") == 0)
        return apartment_workload(data_folder);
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
