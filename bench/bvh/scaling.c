// Counts box and sphere tests for each ray as the scene grows. A wide node or leaf counts as one
// test for each of its lanes, filled or not.
#include "common.h"
#include "reference/reference.h"
#include "render/ray_queue.h"
#include "workloads.h"

static void print_tree_counts(Device *device, const Workload *workload, Rays rays, Layout layout) {
    layout.counts_visits = true;
    RayHit *hits = allocate(rays.count, sizeof *hits);
    DeviceScene packed;
    require(device_scene_create(device, &workload->scene, &workload->shot, layout, &packed,
                                &bench_error) &&
            trace_ray_list(&packed, rays.items, rays.count, false, hits, &bench_error));
    double boxes = 0;
    double spheres = 0;
    for (size_t i = 0; i < rays.count; i++) {
        boxes += hits[i].box_tests;
        spheres += hits[i].sphere_tests;
    }
    printf(" %.1f + %.1f |", boxes / (double)rays.count, spheres / (double)rays.count);
    device_scene_free(&packed);
    free(hits);
}

static void print_list_count(const Workload *workload, Rays rays) {
    Reference list;
    require(reference_create(&workload->scene, workload->shot.camera.shutter, REFERENCE_LIST, &list,
                             &bench_error));
    double spheres = 0;
    enum { TRACED = 100 };
    for (size_t i = 0; i < TRACED; i++) {
        const Ray *ray = &rays.items[i * rays.count / TRACED];
        spheres += reference_trace(&list, ray).hit.sphere_tests;
    }
    reference_free(&list);
    printf(" 0 + %.0f |\n", spheres / TRACED);
}

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    const Layout wide = layout_for_device(device_info(device), (Layout){0});
    printf("Box tests + sphere tests for each ray:\n\n"
           "| Spheres | Median, binary | SAH, binary | SAH, %u wide | Plain list "
           "|\n|---|---|---|---|---|\n",
           wide.node_width);
    for (size_t count = 100; count <= 1000000; count *= 10) {
        Workload workload = cube_workload(count);
        const Rays rays = workload_rays(&workload, 300, 169);
        printf("| %zu |", count);
        print_tree_counts(device, &workload, rays,
                          (Layout){BUILDER_MEDIAN, .node_width = 2, .leaf_width = 1});
        print_tree_counts(device, &workload, rays,
                          (Layout){BUILDER_SAH, .node_width = 2, .leaf_width = 1});
        print_tree_counts(device, &workload, rays, wide);
        print_list_count(&workload, rays);
        free(rays.items);
        scene_free(&workload.scene);
    }
    device_close(device);
    return 0;
}
