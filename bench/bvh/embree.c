// Rays and tree builds against Embree, on one stored set of rays and on all cores. It prints a row
// of JSON for each, which compare.py gathers.
//   cltrace-embree DEVICE DATA [PART OF A NAME]
#include "common.h"
#include "embree_scene.h"
#include "render/ray_batch.h"

#include <string.h>

typedef enum { CLOSEST_HITS, SHADOWS, PACKETS } Query;

static const char *embree_isa(const Device *device) {
    return device_info(device)->vector_width == 8 ? "max_isa=avx2" : "";
}

static DeviceScene pack(Device *device, const Workload *workload) {
    DeviceScene packed;
    require(device_scene_create(device, &workload->scene, &workload->shot, (Layout){0}, &packed,
                                &bench_error));
    return packed;
}

static void trace_singly(RTCScene scene, Query query, const PackedRay *rays, size_t count,
                         PackedHit *hits) {
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        const Float4 o = rays[i].origin;
        const Float4 d = rays[i].direction;
        struct RTCRayHit found = embree_query(vec3(o.x, o.y, o.z), vec3(d.x, d.y, d.z));
        if (query == SHADOWS)
            rtcOccluded1(scene, &found.ray, NULL);
        else
            rtcIntersect1(scene, &found, NULL);
        hits[i] = (PackedHit){found.ray.tfar, found.ray.tfar < INFINITY};
    }
}

static void trace_packets(RTCScene scene, const PackedRay *rays, size_t count, PackedHit *hits) {
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t first = 0; first < count; first += 16) {
        struct RTCRayHit16 found;
        _Alignas(64) int valid[16];
        for (size_t i = 0; i < 16; i++) {
            const PackedRay *ray = &rays[first + i];
            found.ray.org_x[i] = ray->origin.x;
            found.ray.org_y[i] = ray->origin.y;
            found.ray.org_z[i] = ray->origin.z;
            found.ray.dir_x[i] = ray->direction.x;
            found.ray.dir_y[i] = ray->direction.y;
            found.ray.dir_z[i] = ray->direction.z;
            found.ray.tnear[i] = found.ray.time[i] = 0;
            found.ray.tfar[i] = INFINITY;
            found.ray.mask[i] = found.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
            found.ray.flags[i] = 0;
            valid[i] = -1;
        }
        struct RTCIntersectArguments arguments;
        rtcInitIntersectArguments(&arguments);
        arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
        rtcIntersect16(valid, scene, &found, &arguments);
        for (size_t i = 0; i < 16; i++)
            hits[first + i] = (PackedHit){found.ray.tfar[i], found.ray.tfar[i] < INFINITY};
    }
}

static double share_alike(const RayBatch *batch, Query query, const PackedHit *theirs) {
    RayHit *ours = allocate(batch->count, sizeof *ours);
    require(ray_batch_read(batch, ours, &bench_error));
    double alike = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const double apart = fabs(ours[i].distance - theirs[i].distance);
        alike += ours[i].id && query != SHADOWS ? apart < 1e-3 * (1 + ours[i].distance)
                                                : !ours[i].id == !theirs[i].id;
    }
    free(ours);
    return alike / batch->count;
}

static void compare_rays(const DeviceScene *packed, const Workload *workload, const Embree *peers,
                         Query query) {
    const Rays rays = embree_rays(peers, workload, query == PACKETS ? 0 : 3);
    PackedRay *narrowed = allocate(rays.count, sizeof *narrowed);
    for (size_t i = 0; i < rays.count; i++)
        narrowed[i] =
            (PackedRay){narrow(rays.items[i].origin, 0), narrow(rays.items[i].direction, 0)};
    PackedHit *theirs = allocate(rays.count, sizeof *theirs);
    RayBatch batch;
    require(ray_batch_create(packed, rays.items, (uint32_t)rays.count, &batch, &bench_error));
    batch.stops_at_any = query == SHADOWS;

    double seconds[1 + EMBREE_SETTINGS][RUNS];
    for (int turn = 0; turn < RUNS * (1 + EMBREE_SETTINGS); turn++) {
        const int side = turn % (1 + EMBREE_SETTINGS);
        const double start = clock_seconds();
        if (side == 0)
            require(ray_batch_trace(&batch, &bench_error));
        else if (query == PACKETS)
            trace_packets(peers[side - 1].scene, narrowed, rays.count, theirs);
        else
            trace_singly(peers[side - 1].scene, query, narrowed, rays.count, theirs);
        seconds[side][turn / (1 + EMBREE_SETTINGS)] = clock_seconds() - start;
    }
    double peer_seconds = INFINITY;
    for (int setting = 0; setting < EMBREE_SETTINGS; setting++)
        peer_seconds = smaller(peer_seconds, median(seconds[1 + setting], RUNS));

    static const char *const names[] = {"Closest-hit rays", "Shadow rays", "Camera rays"};
    printf("{\"work\": \"%s\", \"scene\": \"%s\", \"peer\": \"Embree\", \"seconds\": %.5f, "
           "\"peer_seconds\": %.5f, \"rays\": %zu, \"agreement\": %.5f}\n",
           names[query], workload->name, median(seconds[0], RUNS), peer_seconds, rays.count,
           share_alike(&batch, query, theirs));
    ray_batch_free(&batch);
    free(rays.items);
    free(narrowed);
    free(theirs);
}

static void compare_traversal(Device *device, const Workload *workload) {
    Embree peers[EMBREE_SETTINGS];
    for (int setting = 0; setting < EMBREE_SETTINGS; setting++)
        peers[setting] = embree_create(workload, setting, embree_isa(device));
    DeviceScene packed = pack(device, workload);
    compare_rays(&packed, workload, peers, CLOSEST_HITS);
    if (workload->scene.instances.count)
        compare_rays(&packed, workload, peers, SHADOWS);
    compare_rays(&packed, workload, peers, PACKETS);
    device_scene_free(&packed);
    for (int setting = 0; setting < EMBREE_SETTINGS; setting++)
        embree_free(&peers[setting]);
}

// cltrace's time includes packing the scene, and Embree builds at its default quality.
static void compare_builds(Device *device, const Workload *workload) {
    enum { BUILDS = 5 };
    double ours[BUILDS];
    double theirs[BUILDS];
    for (int run = 0; run < BUILDS; run++) {
        const double start = clock_seconds();
        DeviceScene packed = pack(device, workload);
        ours[run] = clock_seconds() - start;
        device_scene_free(&packed);
        Embree embree = embree_create(workload, 0, embree_isa(device));
        theirs[run] = embree.build_seconds;
        embree_free(&embree);
    }
    printf("{\"work\": \"Tree build\", \"scene\": \"%s\", \"peer\": \"Embree\", \"seconds\": %.5f, "
           "\"peer_seconds\": %.5f}\n",
           workload->name, median(ours, BUILDS), median(theirs, BUILDS));
}

int main(int argument_count, char **arguments) {
    require(argument_count >= 3 ||
            FAIL(&bench_error, ERROR_ARGUMENT, "give a device and the data"));
    static const struct {
        const char *name;
        void (*compare)(Device *device, const Workload *workload);
    } trials[] = {
        {"demo", compare_traversal},
        {"1M spheres", compare_traversal},
        {"apartment", compare_traversal},
        {"1M triangles", compare_traversal},
        {"1,000 instances", compare_traversal},
        {"1M triangles", compare_builds},
        {"10M spheres", compare_builds},
    };
    Device *device = NULL;
    require(device_open(arguments[1], &device, &bench_error));
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        if (argument_count > 3 && !strstr(trials[i].name, arguments[3]))
            continue;
        Workload workload = workload_named(trials[i].name, arguments[2]);
        trials[i].compare(device, &workload);
        scene_free(&workload.scene);
    }
    device_close(device);
    return 0;
}
