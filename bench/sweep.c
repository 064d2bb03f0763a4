// Tries node widths, leaf widths and group sizes on one device, checks each against the reference,
// and prints the winner.
#include "common.h"
#include "reference/agreement.h"
#include "render/ray_batch.h"
#include "render/render.h"
#include "workloads.h"

enum { SCENE_COUNT = 2, MAX_GROUP_SIZES = 4 };

typedef struct {
    Workload workload;
    Rays rays;
    Reference reference;
    Shot small;
    Image expected[COMPARED_RENDERS];
} Trial;

typedef struct {
    double rays_a_second[SCENE_COUNT];
    Layout layout;
    bool is_wrong;
} Result;

static void trial_prepare(Trial *trial, Workload workload) {
    trial->workload = workload;
    trial->rays = workload_rays(&trial->workload, 64, 36);
    require(reference_create(&trial->workload.scene, workload.shot.camera.shutter, REFERENCE_TREE,
                             &trial->reference, &bench_error));
    trial->small = workload.shot;
    trial->small.image = (ImageSettings){32, 18, 8, 8};
    for (int i = 0; i < COMPARED_RENDERS; i++) {
        Rendering rendering;
        trial->small.seed++;
        require(reference_render(&trial->workload.scene, &trial->small, (Progress){0}, &rendering,
                                 &bench_error));
        trial->expected[i] = rendering.color;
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
        images[i] = render_once(packed, &trial->workload.scene, &shot).color;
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

static double score(const Result *result) {
    return result->is_wrong ? 0 : result->rays_a_second[0] * result->rays_a_second[1];
}

// Returns the best of the group sizes, a list that ends in 0. They share one tree.
static Result try_layout(Device *device, const Trial *trials, Layout layout,
                         const uint32_t *groups) {
    Result results[MAX_GROUP_SIZES] = {0};
    for (int s = 0; s < SCENE_COUNT; s++) {
        const Workload *workload = &trials[s].workload;
        DeviceScene packed;
        require(device_scene_create(device, &workload->scene, &workload->shot, layout, &packed,
                                    &bench_error));
        for (int g = 0; groups[g]; g++) {
            packed.layout.group_size = groups[g];
            results[g].layout = packed.layout;
            results[g].is_wrong |=
                !hits_agree(&trials[s], &packed) || !images_agree(&trials[s], &packed);
            results[g].rays_a_second[s] = rays_a_second(&trials[s], &packed);
        }
        device_scene_free(&packed);
    }
    const Result *best = results;
    for (const Result *result = results; *groups; groups++, result++) {
        printf("| %-6s | %4u | %4u | %5u | %8.1f | %15.1f | %-9s |\n",
               layout.builder == BUILDER_SAH ? "sah" : "plain", layout.node_width,
               layout.leaf_width, *groups, result->rays_a_second[0] / 1e6,
               result->rays_a_second[1] / 1e6, result->is_wrong ? "WRONG" : "agrees");
        if (result->is_wrong || (!best->is_wrong && score(result) > score(best)))
            best = result;
    }
    return *best;
}

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    const Layout defaults = layout_for_device(device_info(device), (Layout){0});
    const bool is_cpu = defaults.profile == PROFILE_CPU;
    const uint32_t *groups =
        is_cpu ? (const uint32_t[]){1, 0} : (const uint32_t[]){32, 64, 128, 256, 0};
    static Trial trials[SCENE_COUNT];
    trial_prepare(&trials[0], workload_named("demo", NULL));
    trial_prepare(&trials[1], cube_workload(1000000));

    printf("Millions of rays a second in whole renders:\n\n"
           "| Form   | Node | Leaf | Group | Demo     | %-15s | Reference "
           "|\n|---|---|---|---|---|---|---|\n",
           trials[1].workload.name);
    const Layout plain_layout = {BUILDER_MEDIAN, .node_width = 2, .leaf_width = 1,
                                 .schedule = SCHEDULE_PIXEL};
    const Result plain = try_layout(device, trials, plain_layout, (const uint32_t[]){64, 0});
    Result best = plain;
    bool any_wrong = plain.is_wrong;
    for (uint32_t width = 2; width <= 16; width *= 2) {
        const uint32_t narrowest = is_cpu ? width / 2 : 1;
        for (uint32_t leaf = narrowest; leaf <= count_min(16, 4 * (uint64_t)narrowest); leaf *= 2) {
            const Result result = try_layout(
                device, trials, (Layout){.node_width = width, .leaf_width = leaf}, groups);
            any_wrong |= result.is_wrong;
            if (score(&result) > score(&best))
                best = result;
        }
    }
    printf(
        "\nWinner: --node-width %u --leaf-width %u --group-size %u (%.1f times the plain form)\n",
        best.layout.node_width, best.layout.leaf_width, best.layout.group_size,
        sqrt(score(&best) / score(&plain)));
    printf("Default: --node-width %u --leaf-width %u --group-size %u\n", defaults.node_width,
           defaults.leaf_width, defaults.group_size);
    device_close(device);
    return any_wrong;
}
