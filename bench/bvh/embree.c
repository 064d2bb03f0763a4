// Rays and tree builds against Embree, each side through its public calls, on one stored set of
// rays and on all cores. It prints a row of JSON for each, which compare.py gathers.
//   cltrace-embree DEVICE DATA [PART OF A NAME]
#include "common.h"
#include "embree_scene.h"
#include "embree_trace.h"
#include "render/device_set.h"

#include <string.h>

typedef enum { CLOSEST_HITS, SHADOWS, CAMERA_RAYS } Query;

typedef struct {
    int setting;
    EmbreeCall call;
} Way;

static const char *embree_isa(const cltrace_device *device) {
    return device_info(device->opencl[0])->vector_width == 8 ? "max_isa=avx2" : "";
}

static cltrace_renderer *prepared_renderer(cltrace_device *device, const Workload *workload) {
    cltrace_renderer *renderer = NULL;
    cltrace_error error;
    require_status(cltrace_renderer_create(device, &workload->scene, &renderer, &error), &error);
    require_status(cltrace_renderer_prepare(renderer, NULL, &error), &error);
    return renderer;
}

static double our_seconds(cltrace_renderer *renderer, Query query, RayArrays rays, HitArrays hits) {
    const cltrace_rays given = {rays.count, {rays.origins}, {rays.directions}};
    const cltrace_hits wanted = {{hits.distances}, {hits.ids}};
    cltrace_error error;
    const double start = clock_seconds();
    require_status(cltrace_renderer_trace_arrays(
                       renderer, &given, query == SHADOWS ? CLTRACE_ANY_HIT : CLTRACE_CLOSEST_HIT,
                       &wanted, &error),
                   &error);
    return clock_seconds() - start;
}

static double their_seconds(const Embree *peers, Way way, Query query, RayArrays rays,
                            HitArrays hits) {
    const double start = clock_seconds();
    embree_trace(peers[way.setting].scene, way.call, query == SHADOWS, rays, hits);
    return clock_seconds() - start;
}

// Of each tree with each call. Those that come close get more tries.
static Way fastest_way(const Embree *peers, Query query, RayArrays rays, HitArrays hits) {
    static const EmbreeCall calls[] = {{1}, {16, true}, {16}, {8, true}, {8}};
    Way best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < EMBREE_SETTINGS * COUNT_OF(calls); i++) {
        const Way way = {(int)(i % EMBREE_SETTINGS), calls[i / EMBREE_SETTINGS]};
        double seconds = 0;
        for (int run = 0; run < 3 && seconds < 1.2 * least; run++) {
            seconds = their_seconds(peers, way, query, rays, hits);
            best = seconds < least ? way : best;
            least = smaller(least, seconds);
        }
    }
    return best;
}

static double share_alike(Query query, size_t count, HitArrays ours, HitArrays theirs) {
    double alike = 0;
    for (size_t i = 0; i < count; i++) {
        const float apart = fabsf(ours.distances[i] - theirs.distances[i]);
        alike += ours.ids[i] && query != SHADOWS ? apart < 1e-3 * (1 + ours.distances[i])
                                                 : !ours.ids[i] == !theirs.ids[i];
    }
    return alike / (double)count;
}

// Leaves the row open.
static void print_turns(const char *work, const Workload *workload, const double (*turns)[2],
                        int count) {
    printf("{\"work\": \"%s\", \"scene\": \"%s\", \"peer\": \"Embree\", \"turns\": [", work,
           workload->name);
    for (int turn = 0; turn < count; turn++)
        printf("[%.6f, %.6f]%s", turns[turn][0], turns[turn][1], turn + 1 < count ? ", " : "]");
}

static void compare_rays(cltrace_renderer *renderer, const Workload *workload, const Embree *peers,
                         Query query) {
    const RayArrays rays =
        ray_arrays(embree_rays(peers, workload, 800, 448, query == CAMERA_RAYS ? 0 : 3));
    HitArrays hits[2];
    for (int side = 0; side < 2; side++)
        hits[side] = (HitArrays){allocate(rays.count, sizeof(float)),
                                 allocate(rays.count, sizeof(uint32_t))};
    our_seconds(renderer, query, rays, hits[0]);
    const Way way = fastest_way(peers, query, rays, hits[1]);
    double turns[RUNS][2];
    for (int turn = 0; turn < RUNS; turn++) {
        turns[turn][0] = our_seconds(renderer, query, rays, hits[0]);
        turns[turn][1] = their_seconds(peers, way, query, rays, hits[1]);
    }
    static const char *const names[] = {"Closest-hit rays", "Shadow rays", "Camera rays"};
    print_turns(names[query], workload, (const double(*)[2])turns, RUNS);
    printf(", \"rays\": %zu, \"agreement\": %.5f, \"packet\": %d}\n", rays.count,
           share_alike(query, rays.count, hits[0], hits[1]), way.call.width);
    free(rays.origins);
    free(rays.directions);
    for (int side = 0; side < 2; side++) {
        free(hits[side].distances);
        free(hits[side].ids);
    }
}

static void compare_traversal(cltrace_device *device, const Workload *workload) {
    Embree peers[EMBREE_SETTINGS];
    for (int setting = 0; setting < EMBREE_SETTINGS; setting++)
        peers[setting] = embree_create(workload, setting, embree_isa(device));
    cltrace_renderer *renderer = prepared_renderer(device, workload);
    compare_rays(renderer, workload, peers, CLOSEST_HITS);
    if (workload->scene.instances.count)
        compare_rays(renderer, workload, peers, SHADOWS);
    compare_rays(renderer, workload, peers, CAMERA_RAYS);
    cltrace_renderer_free(renderer);
    for (int setting = 0; setting < EMBREE_SETTINGS; setting++)
        embree_free(&peers[setting]);
}

// cltrace's time includes packing the scene, and Embree builds at its default quality.
static void compare_builds(cltrace_device *device, const Workload *workload) {
    enum { BUILDS = 5 };
    double turns[BUILDS][2];
    for (int turn = 0; turn < BUILDS; turn++) {
        const double start = clock_seconds();
        cltrace_renderer *renderer = prepared_renderer(device, workload);
        turns[turn][0] = clock_seconds() - start;
        cltrace_renderer_free(renderer);
        Embree embree = embree_create(workload, 0, embree_isa(device));
        turns[turn][1] = embree.build_seconds;
        embree_free(&embree);
    }
    print_turns("Tree build", workload, (const double(*)[2])turns, BUILDS);
    puts("}");
}

int main(int argument_count, char **arguments) {
    require(argument_count >= 3 ||
            FAIL(&bench_error, ERROR_ARGUMENT, "give a device and the data"));
    static const struct {
        const char *name;
        void (*compare)(cltrace_device *device, const Workload *workload);
    } trials[] = {
        {"demo", compare_traversal},
        {"1M spheres", compare_traversal},
        {"apartment", compare_traversal},
        {"1M triangles", compare_traversal},
        {"1,000 instances", compare_traversal},
        {"haemoglobin", compare_traversal},
        {"chess set", compare_traversal},
        {"1M triangles", compare_builds},
        {"10M spheres", compare_builds},
    };
    cltrace_device *device = NULL;
    cltrace_error error;
    require_status(cltrace_device_open(arguments[1], &device, &error), &error);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        if (argument_count > 3 && !strstr(trials[i].name, arguments[3]))
            continue;
        Workload workload = workload_named(trials[i].name, arguments[2]);
        trials[i].compare(device, &workload);
        scene_free(&workload.scene);
    }
    cltrace_device_close(device);
    return 0;
}
