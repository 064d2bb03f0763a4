// Tries layouts and group sizes on one device, checks each against the reference, and prints the
// winner. With CLTRACE_DATA set, the apartment is among the scenes.
#include "common.h"
#include "reference/agreement.h"
#include "render/ray_batch.h"
#include "render/render.h"
#include "workloads.h"

enum { MAX_SCENES = 5, MAX_GROUP_SIZES = 4 };

typedef struct {
    Workload workload;
    Rays rays;
    Reference reference;
    bool checks_images; // the reference has not the apartment's materials
    Shot small;
    Image expected[COMPARED_RENDERS];
} Trial;

typedef struct {
    double rays_a_second[MAX_SCENES];
    Layout layout;
    bool is_wrong;
} Result;

static Trial trials[MAX_SCENES];
static size_t trial_count;

static void add_trial(Workload workload, bool checks_images) {
    Trial *trial = &trials[trial_count++];
    trial->checks_images = checks_images;
    trial->workload = workload;
    trial->rays = workload_rays(&trial->workload, 64, 36);
    require(reference_create(&trial->workload.scene, workload.shot.camera.shutter, REFERENCE_TREE,
                             &trial->reference, &bench_error));
    trial->small = workload.shot;
    trial->small.image = (ImageSettings){32, 18, 8, 8};
    for (int i = 0; checks_images && i < COMPARED_RENDERS; i++) {
        Rendering rendering;
        trial->small.seed++;
        require(reference_render(&trial->workload.scene, &trial->small, (Progress){0}, &rendering,
                                 &bench_error));
        trial->expected[i] = rendering_keep_color(rendering);
    }
}

static bool hits_agree(const Trial *trial, const DeviceScene *packed) {
    const size_t count = trial->rays.count;
    RayHit *hits = allocate(count, sizeof *hits);
    RayBatch batch;
    require(ray_batch_create(packed, trial->rays.items, (uint32_t)count, &batch, &bench_error) &&
            ray_batch_trace(&batch, &bench_error) && ray_batch_read(&batch, hits, &bench_error));
    ray_batch_free(&batch);
    const HitAgreement agreement =
        compare_hits(&trial->reference, packed->placement.origin, trial->rays.items, hits, count);
    free(hits);
    return agreement.wrong == 0;
}

static Rendering render_once(DeviceScene *packed, const Scene *scene, const Shot *shot) {
    Rendering rendering;
    device_scene_aim(packed, scene, shot);
    require(render_packed(packed, shot, (Progress){0}, &rendering, &bench_error));
    return rendering;
}

static bool images_agree(const Trial *trial, DeviceScene *packed) {
    Image images[COMPARED_RENDERS];
    Shot shot = trial->small;
    for (int i = 0; i < COMPARED_RENDERS; i++) {
        shot.seed++;
        images[i] = rendering_keep_color(render_once(packed, &trial->workload.scene, &shot));
    }
    const bool agrees = compare_images(images, trial->expected, 1).agrees;
    for (int i = 0; i < COMPARED_RENDERS; i++)
        image_free(&images[i]);
    return agrees;
}

// Raises the samples until a render is long enough to time, then takes the median of three.
static double rays_a_second(const Trial *trial, DeviceScene *packed) {
    Shot shot = trial->workload.shot;
    const bool is_cpu = device_info(packed->device)->kind == DEVICE_CPU;
    shot.image = is_cpu ? (ImageSettings){160, 90, 4, 50} : (ImageSettings){1280, 720, 4, 50};
    double rates[3];
    for (size_t timed = 0; timed < COUNT_OF(rates);) {
        Rendering rendering = render_once(packed, &trial->workload.scene, &shot);
        if (timed > 0 || rendering.render_seconds > 0.15)
            rates[timed++] = (double)rendering.rays / rendering.render_seconds;
        else
            shot.image.samples =
                (uint32_t)ceil(shot.image.samples * 0.25 / rendering.render_seconds);
        rendering_free(&rendering);
    }
    return median(rates, COUNT_OF(rates));
}

// The geometric mean over the scenes.
static double score(const Result *result) {
    double product = !result->is_wrong;
    for (size_t s = 0; s < trial_count; s++)
        product *= result->rays_a_second[s];
    return pow(product, 1 / (double)trial_count);
}

static void print_options(const Layout *layout) {
    printf("--profile %s --node-width %u --leaf-width %u --group-size %u%s%s",
           layout->profile == PROFILE_CPU ? "cpu" : "gpu", layout->node_width, layout->leaf_width,
           layout->group_size, layout->compresses_nodes ? " --compressed-nodes" : "",
           layout->builder == BUILDER_MEDIAN ? " --bvh median --schedule pixel" : "");
}

// Returns the best of the group sizes, a list that ends in 0. They share one tree.
static Result try_layout(Device *device, Layout layout, const uint32_t *groups) {
    Result results[MAX_GROUP_SIZES] = {0};
    for (size_t s = 0; s < trial_count; s++) {
        const Trial *trial = &trials[s];
        DeviceScene packed;
        require(device_scene_create(device, &trial->workload.scene, &trial->workload.shot, layout,
                                    &packed, &bench_error));
        for (int g = 0; groups[g]; g++) {
            packed.layout.group_size = packed.layout.path_width > 1 ? 1 : groups[g];
            results[g].layout = packed.layout;
            results[g].is_wrong |= !hits_agree(trial, &packed) ||
                                   (trial->checks_images && !images_agree(trial, &packed));
            results[g].rays_a_second[s] = rays_a_second(trial, &packed);
        }
        device_scene_free(&packed);
    }
    const Result *best = results;
    for (const Result *result = results; *groups; groups++, result++) {
        for (size_t s = 0; s < trial_count; s++)
            printf("| %.1f ", result->rays_a_second[s] / 1e6);
        printf("| %s | ", result->is_wrong ? "WRONG" : "agrees");
        print_options(&result->layout);
        printf(" |\n");
        if (result->is_wrong || (!best->is_wrong && score(result) > score(best)))
            best = result;
    }
    return *best;
}

static const Layout layouts[] = {
    {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 2},
    {.profile = PROFILE_GPU, .node_width = 4, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 4, .leaf_width = 1, .compresses_nodes = true},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 1, .compresses_nodes = true},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 2, .compresses_nodes = true},
    {.profile = PROFILE_CPU, .node_width = 8, .leaf_width = 8},
    {.profile = PROFILE_CPU, .node_width = 16, .leaf_width = 8},
    {.profile = PROFILE_CPU, .node_width = 16, .leaf_width = 16},
};

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    const Layout defaults = layout_for_device(device_info(device), (Layout){0});
    const bool is_cpu = device_info(device)->kind == DEVICE_CPU;
    const uint32_t *groups =
        is_cpu ? (const uint32_t[]){64, 0} : (const uint32_t[]){32, 64, 128, 256, 0};
    add_trial(workload_named("demo", NULL), true);
    add_trial(workload_named("1M spheres", NULL), true);
    add_trial(workload_named("1M triangles", NULL), true);
    add_trial(rock_workload(500, 1000), true);
    if (getenv("CLTRACE_DATA"))
        add_trial(workload_named("apartment", getenv("CLTRACE_DATA")), false);

    printf("Millions of rays a second in whole renders:\n\n");
    for (size_t s = 0; s < trial_count; s++)
        printf("| %s ", trials[s].workload.name);
    printf("| Reference | Options |\n|---|---|---|---|---|---|%s\n", trial_count > 4 ? "---|" : "");
    const Layout plain_layout = {BUILDER_MEDIAN, .node_width = 2, .leaf_width = 1,
                                 .schedule = SCHEDULE_PIXEL};
    const Result plain = try_layout(device, plain_layout, (const uint32_t[]){64, 0});
    Result best = plain;
    bool any_wrong = plain.is_wrong;
    for (size_t i = 0; i < COUNT_OF(layouts) && (is_cpu || layouts[i].profile == PROFILE_GPU);
         i++) {
        const Result result = try_layout(device, layouts[i], groups);
        any_wrong |= result.is_wrong;
        if (score(&result) > score(&best))
            best = result;
    }
    printf("\nWinner, at %.1f times the plain form: ", score(&best) / score(&plain));
    print_options(&best.layout);
    printf("\nDefault: ");
    print_options(&defaults);
    printf("\n");
    device_close(device);
    return any_wrong;
}
