// Shapes whose plain boxes are nearly empty: fast spheres, and slivers beside Embree. All times are
// CPU seconds.
//   cltrace-geometry DEVICE
#include "base/random.h"
#include "common.h"
#include "embree_scene.h"
#include "embree_trace.h"
#include "render/device_set.h"

#include <time.h>

enum { SHAPE_TOTAL = 100000, WIDTH = 160, HEIGHT = 120, SAMPLES = 4, TURNS = 3 };

static cltrace_error error;

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static Vec3 point_within(Random *random, double reach) {
    const double x = random_between(random, -reach, reach);
    const double y = random_between(random, -reach, reach);
    return vec3(x, y, random_between(random, -reach, reach));
}

// Its shapes are to lie in the cube from -1 to 1, with material 0.
static Workload empty_cube(void) {
    Workload workload = {.scene = scene_empty(), .lift = 1e-3};
    Scene *scene = &workload.scene;
    scene->camera.from = vec3(0, 0, 4);
    scene->camera.at = vec3_all(0);
    scene->camera.fov = 40;
    scene->environment = environment_constant(vec3_all(1));
    scene->settings.width = WIDTH;
    scene->settings.height = HEIGHT;
    scene->settings.samples = SAMPLES;
    require(
        scene_add_material(scene, material_diffuse(vec3_all(0.5)), &(uint32_t){0}, &bench_error));
    return workload;
}

// Each goes from one random point to another while the shutter is open.
static Workload fast_spheres(void) {
    Workload workload = empty_cube();
    Random random = {1};
    for (uint32_t i = 0; i < SHAPE_TOTAL; i++) {
        Sphere sphere = {.center = point_within(&random, 1), .radius = 0.003, .id = i + 1};
        sphere.velocity = vec3_sub(point_within(&random, 1), sphere.center);
        require(ARRAY_PUSH(&workload.scene.spheres, sphere, &bench_error));
    }
    return workload;
}

// Each reaches from one random point to another.
static Workload slivers(void) {
    Workload workload = empty_cube();
    Mesh mesh = {.indices = allocate(SHAPE_TOTAL, 3 * sizeof(uint32_t)),
                 .vertex_count = 3 * SHAPE_TOTAL,
                 .triangle_count = SHAPE_TOTAL};
    require(mesh_allocate(&mesh, VERTEX_POSITION, &bench_error));
    Random random = {2};
    Vec3 corner = {0};
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        corner =
            i % 3 < 2 ? point_within(&random, 1) : vec3_add(corner, point_within(&random, 5e-4));
        mesh_set_vector(&mesh, VERTEX_POSITION, i, corner);
        mesh.indices[i] = i;
    }
    Instance instance = {transform_identity(), .id = 1};
    require(scene_add_mesh(&workload.scene, &mesh, "slivers", &instance.mesh, &bench_error) &&
            scene_add_instance(&workload.scene, instance, "slivers", &bench_error) &&
            shot_resolve(&workload.scene, NULL, &workload.shot, &bench_error));
    mesh_free(&mesh);
    return workload;
}

typedef struct {
    double build, use;
} Cost;

static Cost cheaper(Cost a, Cost b) {
    return a.build + a.use < b.build + b.use ? a : b;
}

static void print_row(const char *name, Cost cost) {
    printf("| %s | %.2f | %.2f | %.2f |\n", name, cost.build, cost.use, cost.build + cost.use);
}

// It renders if there are no rays. The first turn may compile.
static Cost our_cost(cltrace_device *device, const Scene *scene, const RayArrays *rays,
                     HitArrays hits) {
    Cost least = {INFINITY};
    for (int turn = 0; turn <= TURNS; turn++) {
        const double start = cpu_seconds();
        cltrace_renderer *renderer = NULL;
        cltrace_image *image = NULL;
        require_status(cltrace_renderer_create(device, scene, &renderer, &error), &error);
        require_status(cltrace_renderer_prepare(renderer, NULL, &error), &error);
        const double built = cpu_seconds();
        require_status(
            rays ? cltrace_renderer_trace_arrays(
                       renderer, &(cltrace_rays){rays->count, {rays->origins}, {rays->directions}},
                       CLTRACE_CLOSEST_HIT, &(cltrace_hits){{hits.distances}, {hits.ids}}, &error)
                 : cltrace_renderer_render(renderer, NULL, &image, &error),
            &error);
        least = cheaper(least, (Cost){built - start, cpu_seconds() - built});
        cltrace_image_free(image);
        cltrace_renderer_free(renderer);
    }
    return least;
}

// The least over its settings. `config` is added to them.
static Cost embree_cost(const Workload *workload, const char *config, RayArrays rays,
                        HitArrays hits) {
    Cost least = {INFINITY};
    // Setting 0 has no spatial splits.
    for (int setting = 1; setting < EMBREE_SETTINGS; setting++) {
        const double start = cpu_seconds();
        Embree embree = embree_create(workload, setting, config);
        const double built = cpu_seconds();
        embree_trace(embree.scene, (EmbreeCall){1}, false, rays, hits);
        least = cheaper(least, (Cost){built - start, cpu_seconds() - built});
        embree_free(&embree);
    }
    return least;
}

static void compare_on_slivers(cltrace_device *device, const Workload *workload) {
    const char *const generous = "max_spatial_split_replications=16";
    Embree embree = embree_create(workload, 1, generous);
    const RayArrays rays = ray_arrays(embree_rays(&embree, workload, 2 * WIDTH, 2 * HEIGHT, 3));
    embree_free(&embree);
    HitArrays hits[2];
    for (int side = 0; side < 2; side++)
        hits[side] = (HitArrays){allocate(rays.count, sizeof(float)),
                                 allocate(rays.count, sizeof(uint32_t))};
    print_row("Slivers, rays: cltrace", our_cost(device, &workload->scene, &rays, hits[0]));
    print_row("Embree, high quality", embree_cost(workload, "", rays, hits[1]));
    print_row("Embree, with 16 times the references",
              embree_cost(workload, generous, rays, hits[1]));
    double alike = 0;
    for (size_t i = 0; i < rays.count; i++)
        alike += hits[0].ids[i] ? fabsf(hits[0].distances[i] - hits[1].distances[i]) < 1e-3
                                : !hits[1].ids[i];
    printf("\n%zu rays; %.2f%% of hits alike\n", rays.count, 100 * alike / (double)rays.count);
    free(rays.origins);
    free(rays.directions);
    for (int side = 0; side < 2; side++) {
        free(hits[side].distances);
        free(hits[side].ids);
    }
}

int main(int argument_count, char **arguments) {
    cltrace_device *device = NULL;
    require_status(cltrace_device_open(argument_count > 1 ? arguments[1] : NULL, &device, &error),
                   &error);
    puts("| Work | Build | Render or rays | Both |\n|---|---|---|---|");
    Workload workload = fast_spheres();
    print_row("Fast spheres, render", our_cost(device, &workload.scene, NULL, (HitArrays){0}));
    scene_free(&workload.scene);
    workload = slivers();
    print_row("Slivers, render", our_cost(device, &workload.scene, NULL, (HitArrays){0}));
    compare_on_slivers(device, &workload);
    scene_free(&workload.scene);
    cltrace_device_close(device);
    return 0;
}
