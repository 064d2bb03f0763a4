// Closest-hit rays against Embree's rtcIntersect1, on one stored set of rays and on all cores.
#include "common.h"
#include "render/ray_batch.h"
#include "workloads.h"

#include <embree4/rtcore.h>

// Embree is tried with each of these, and its fastest counts.
static const struct {
    const char *config;
    enum RTCBuildQuality quality;
} peers[] = {
    {"", RTC_BUILD_QUALITY_MEDIUM},
    {"", RTC_BUILD_QUALITY_HIGH},
    {"frequency_level=simd512", RTC_BUILD_QUALITY_HIGH},
};
enum { PEER_COUNT = COUNT_OF(peers) };

static RTCGeometry embree_spheres(RTCDevice device, const Scene *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    const size_t count = scene_sphere_count(scene);
    Float4 *points = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                             sizeof *points, count);
    for (size_t i = 0; i < count; i++)
        points[i] = narrow(scene_sphere(scene, i).center, scene_sphere(scene, i).radius);
    return geometry;
}

// All instances as one mesh, which Embree traces fastest.
static RTCGeometry embree_triangles(RTCDevice device, const Scene *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t vertex_count = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        vertex_count += scene->meshes.items[scene->instances.items[i].mesh].vertex_count;
    Float4 *points = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof *points, vertex_count);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof *indices, scene_triangle_count(scene));
    uint32_t first = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Mesh *mesh = &scene->meshes.items[scene->instances.items[i].mesh];
        const Transform transform = instance_transform(&scene->instances.items[i], mesh);
        for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++)
            *indices++ = first + mesh->indices[corner];
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            points[first++] =
                narrow(transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, vertex)), 0);
    }
    return geometry;
}

static RTCScene embree_scene(RTCDevice device, const Scene *scene, int peer,
                             double *build_seconds) {
    RTCGeometry geometry =
        scene->instances.count ? embree_triangles(device, scene) : embree_spheres(device, scene);
    rtcCommitGeometry(geometry);
    RTCScene built = rtcNewScene(device);
    rtcSetSceneBuildQuality(built, peers[peer].quality);
    rtcAttachGeometry(built, geometry);
    const double start = clock_seconds();
    rtcCommitScene(built);
    *build_seconds = clock_seconds() - start;
    rtcReleaseGeometry(geometry);
    return built;
}

// cltrace's time includes packing the scene, and Embree builds at its default quality.
static void compare_builds(Device *device, const Workload *workload) {
    double ours[RUNS];
    double theirs[RUNS];
    RTCDevice embree = rtcNewDevice(peers[0].config);
    for (int run = 0; run < RUNS; run++) {
        DeviceScene packed;
        const double start = clock_seconds();
        require(device_scene_create(device, &workload->scene, &workload->shot, (Layout){0}, &packed,
                                    &bench_error));
        ours[run] = clock_seconds() - start;
        device_scene_free(&packed);
        rtcReleaseScene(embree_scene(embree, &workload->scene, 0, &theirs[run]));
    }
    rtcReleaseDevice(embree);
    printf(" %.1f | %.1f | %.2f |\n", 1e3 * median(ours, RUNS), 1e3 * median(theirs, RUNS),
           median(ours, RUNS) / median(theirs, RUNS));
}

static void embree_trace(RTCScene scene, const PackedRay *rays, size_t count, PackedHit *hits) {
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        const Float4 o = rays[i].origin;
        const Float4 d = rays[i].direction;
        struct RTCRayHit query;
        query.ray = (struct RTCRay){o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, INFINITY, UINT32_MAX, 0, 0};
        query.hit.geomID = query.hit.primID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene, &query, NULL);
        hits[i] = (PackedHit){query.ray.tfar, query.hit.primID + 1};
    }
}

static void compare(Device *device, Workload workload) {
    const Rays rays = workload_rays(&workload, 800, 450);
    PackedRay *narrowed = allocate(rays.count, sizeof *narrowed);
    for (size_t i = 0; i < rays.count; i++)
        narrowed[i] =
            (PackedRay){narrow(rays.items[i].origin, 0), narrow(rays.items[i].direction, 0)};
    PackedHit *theirs = allocate(rays.count, sizeof *theirs);
    RTCScene scenes[PEER_COUNT];
    RTCDevice embrees[PEER_COUNT];
    for (int peer = 0; peer < PEER_COUNT; peer++) {
        embrees[peer] = rtcNewDevice(peers[peer].config);
        scenes[peer] = embree_scene(embrees[peer], &workload.scene, peer, &(double){0});
    }
    DeviceScene packed;
    RayBatch batch;
    require(device_scene_create(device, &workload.scene, &workload.shot, (Layout){0}, &packed,
                                &bench_error) &&
            ray_batch_create(&packed, rays.items, (uint32_t)rays.count, &batch, &bench_error));

    double seconds[1 + PEER_COUNT][RUNS];
    for (int turn = 0; turn < RUNS * (1 + PEER_COUNT); turn++) {
        const int side = turn % (1 + PEER_COUNT);
        const double start = clock_seconds();
        if (side == 0)
            require(ray_batch_trace(&batch, &bench_error));
        else
            embree_trace(scenes[side - 1], narrowed, rays.count, theirs);
        seconds[side][turn / (1 + PEER_COUNT)] = clock_seconds() - start;
    }
    double peer_seconds = INFINITY;
    for (int peer = 0; peer < PEER_COUNT; peer++) {
        peer_seconds = smaller(peer_seconds, median(seconds[1 + peer], RUNS));
        rtcReleaseScene(scenes[peer]);
        rtcReleaseDevice(embrees[peer]);
    }
    RayHit *ours = allocate(rays.count, sizeof *ours);
    require(ray_batch_read(&batch, ours, &bench_error));
    double same = 0;
    for (size_t i = 0; i < rays.count; i++)
        same += ours[i].id
                    ? fabs(ours[i].distance - theirs[i].distance) < 1e-3 * (1 + ours[i].distance)
                    : !theirs[i].id;
    const double millions = (double)rays.count / 1e6;
    const double our_seconds = median(seconds[0], RUNS);
    printf("| %s | %.1f | %.1f | %.2f | %.3f%% |", workload.name, millions / our_seconds,
           millions / peer_seconds, peer_seconds / our_seconds, same / millions / 1e4);

    compare_builds(device, &workload);
    ray_batch_free(&batch);
    device_scene_free(&packed);
    scene_free(&workload.scene);
    free(rays.items);
    free(narrowed);
    free(theirs);
    free(ours);
}

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    printf("Millions of closest-hit rays a second:\n\n"
           "| Scene | cltrace | Embree " RTC_VERSION_STRING
           " | Ratio | Same hit | Build, ms | Embree's | Ratio "
           "|\n|---|---|---|---|---|---|---|---|\n");
    compare(device, demo_workload());
    compare(device, cube_workload(1000000));
    compare(device, rock_workload(1000000));
    if (getenv("CLTRACE_DATA"))
        compare(device, apartment_workload(getenv("CLTRACE_DATA")));
    device_close(device);
    return 0;
}
