// Counts the work of real paths, and plays it through both GPU forms in warps of 32. A warp takes
// as many steps as its longest walk, and shades once if any lane must. With CLTRACE_DATA set, the
// apartment is among the scenes.
#include "common.h"
#include "render/tiles.h"
#include "render/tracer.h"
#include "workloads.h"

// The paths are a sample of a 1920x1080 picture's largest launches.
enum { WARP = 32, TILES = 24, SAMPLES = 60, MOST_PIXELS = TILES * TILE_PIXELS };
enum { RESIDENT_PATHS = 16 * WARP, WAVE_PATHS = 512 * WARP };
enum { WALK, SHADING, SHADOW, STEP_KINDS };

typedef struct {
    uint32_t steps[4];
} Segment;

typedef struct {
    const Segment *segments;
    size_t count, stride, next;
} Paths;

typedef struct {
    double used[STEP_KINDS], offered[STEP_KINDS];
} LaneUse;

static void run_warps(const Segment *const *lanes, size_t count, int kind, LaneUse *use) {
    for (size_t first = 0; first < count; first += WARP) {
        uint64_t longest = 0;
        for (size_t i = first; i < count_min(first + WARP, count); i++) {
            use->used[kind] += lanes[i]->steps[kind];
            longest = count_max(longest, lanes[i]->steps[kind]);
        }
        use->offered[kind] += (double)(WARP * longest);
    }
}

static const Segment *next_path(Paths *paths) {
    return paths->next < paths->count ? paths->segments + paths->stride * paths->next++ : NULL;
}

// A lane whose path has ended takes the next one. The end of the launch is left out.
static LaneUse play_single_kernel(Paths paths) {
    LaneUse use = {0};
    const Segment *lanes[RESIDENT_PATHS] = {0};
    for (;;) {
        for (size_t i = 0; i < RESIDENT_PATHS; i++) {
            lanes[i] = lanes[i] && lanes[i][1].steps[WALK] ? lanes[i] + 1 : next_path(&paths);
            if (!lanes[i])
                return use;
        }
        for (int kind = 0; kind < STEP_KINDS; kind++)
            run_warps(lanes, RESIDENT_PATHS, kind, &use);
    }
}

// Survivors close up, and so do shadow rays.
static LaneUse play_stages(Paths paths) {
    static const Segment *wave[WAVE_PATHS];
    static const Segment *shadows[WAVE_PATHS];
    LaneUse use = {0};
    for (size_t size = 0; size > 0 || paths.next < paths.count;) {
        while (size < WAVE_PATHS && paths.next < paths.count)
            wave[size++] = next_path(&paths);
        run_warps(wave, size, WALK, &use);
        run_warps(wave, size, SHADING, &use);
        size_t survivors = 0;
        size_t shadow_count = 0;
        for (size_t i = 0; i < size; i++) {
            if (wave[i]->steps[SHADOW])
                shadows[shadow_count++] = wave[i];
            if (wave[i][1].steps[WALK])
                wave[survivors++] = wave[i] + 1;
        }
        run_warps(shadows, shadow_count, SHADOW, &use);
        size = survivors;
    }
    return use;
}

static void print_row(const char *name, Paths paths) {
    const LaneUse uses[] = {play_single_kernel(paths), play_stages(paths)};
    printf("| %s |", name);
    for (int kind = 0; kind < STEP_KINDS; kind++) {
        if (uses->offered[kind] > 0)
            printf(" %.0f%%, %.0f%%", 100 * uses[0].used[kind] / uses[0].offered[kind],
                   100 * uses[1].used[kind] / uses[1].offered[kind]);
        printf(" |");
    }
    printf("\n");
}

static void measure(Device *device, const char *source, Workload workload) {
    workload.shot.settings.width = 1920;
    workload.shot.settings.height = 1080;
    workload.shot.settings.samples = SAMPLES;
    workload.shot.settings.max_depth = 50;
    const TileOrder order = tile_order(shot_window(&workload.shot), TILE_SIDE);
    static uint32_t pixels[MOST_PIXELS];
    Batch batch = {.sample_count = SAMPLES};
    for (uint32_t tile = 0; tile < TILES; tile++)
        batch.count += tile_list_pixels(&order, tile, pixels + batch.count);
    Paths paths = {NULL, (size_t)batch.count * SAMPLES, workload.shot.settings.max_depth + 2};
    DeviceScene packed;
    Tracer tracer = {0};
    Buffer input = {0};
    Buffer output = {0};
    Chain chain = chain_start(device, NO_TRANSFER_QUEUE);
    Error *error = &bench_error;
    const Layout layout = {.profile = PROFILE_GPU, .counts_visits = true};
    require(device_scene_create(device, &workload.scene, &workload.shot, layout, &packed, error) &&
            tracer_prepare(&tracer, &packed,
                           (EntryPoint){"count_steps", "LANES", source, .shades = true}, error) &&
            buffer_create_from(device, pixels, sizeof pixels, "the pixels", &input, error) &&
            buffer_create(device, paths.count * paths.stride * sizeof(Segment), "the steps",
                          &output, error) &&
            chain_wait(&chain, tracer_launch(&tracer, &chain, batch, input, output, error), error));
    void *segments = buffer_map(device, output, MAP_TO_READ, error);
    require(segments);
    paths.segments = segments;
    print_row(workload.name, paths);
    require(buffer_unmap(device, output, segments, error));
    buffer_free(device, &input);
    buffer_free(device, &output);
    tracer_free(&tracer);
    device_scene_free(&packed);
    scene_free(&workload.scene);
}

extern const char lanes_kernel_source[];

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    char *source = NULL;
    require(asprintf(&source, "%s%s", cltrace_kernel_source, lanes_kernel_source) >= 0 ||
            FAIL_NO_MEMORY(&bench_error));
    printf("Lanes in use, in the single kernel and in the staged form:\n\n"
           "| Scene | Walk | Shading | Shadow rays |\n|---|---|---|---|\n");
    const char *data = getenv("CLTRACE_DATA");
    const char *const names[] = {
        "demo", "1M spheres", "1M triangles", "room", data ? "apartment" : NULL, NULL};
    for (const char *const *name = names; *name; name++)
        measure(device, source, workload_named(*name, data));
    free(source);
    device_close(device);
    return 0;
}
