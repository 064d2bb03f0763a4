// Runs the trial scene on a device and on the reference, and words the outcome.
#include "api/handles.h"
#include "base/clock.h"
#include "base/text.h"
#include "reference/agreement.h"
#include "reference/trial_scene.h"
#include "render/ray_batch.h"
#include "render/render.h"

#include <stdlib.h>
#include <sys/utsname.h>

#define REPORT(result, ...) text_append((result)->text, sizeof(result)->text, __VA_ARGS__)

enum { RAY_COUNT = 4096 };

typedef struct {
    Engine *engine;
    Scene scene;
    Shot shot;
    Reference reference;
    Ray rays[RAY_COUNT];
    RayHit hits[RAY_COUNT];
    Image expected[COMPARED_RENDERS], tested[COMPARED_RENDERS];
    cltrace_self_test *result;
} Trial;

static void conclude(Trial *trial, bool agrees) {
    REPORT(trial->result, ": %s\n", agrees ? "ok" : "WRONG");
    trial->result->agrees &= agrees;
}

static bool check_hits(Trial *trial, const DeviceScene *packed, Error *error) {
    RayBatch batch;
    const bool ok = ray_batch_create(packed, trial->rays, RAY_COUNT, &batch, error) &&
                    ray_batch_trace(&batch, error) && ray_batch_read(&batch, trial->hits, error);
    ray_batch_free(&batch);
    if (!ok)
        return false;
    const HitAgreement found = compare_hits(&trial->reference, packed->placement.origin,
                                            trial->rays, trial->hits, RAY_COUNT);
    REPORT(trial->result, "Rays:    of %d, %zu differ and %zu only graze", RAY_COUNT, found.wrong,
           found.grazing);
    conclude(trial, found.wrong == 0 && found.grazing <= RAY_COUNT / 200);
    return true;
}

static bool check_picture(Trial *trial, DeviceScene *packed, Error *error) {
    uint64_t dropped = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < COMPARED_RENDERS; i++) {
        Shot shot = trial->shot;
        shot.seed = i;
        device_scene_aim(packed, &trial->scene, &shot);
        Rendering rendering;
        ok = render_packed(trial->engine, packed, &shot, &rendering, error);
        dropped += rendering.dropped_samples;
        image_free(&trial->tested[i]);
        trial->tested[i] = rendering_keep_color(rendering);
    }
    if (!ok)
        return false;
    const ImageAgreement found = compare_images(trial->tested, trial->expected, 1);
    REPORT(trial->result,
           "Picture: its mean is off by %ld in 10000, its worst block by %ld standard errors, and "
           "%lu samples were not finite",
           lrint(smaller(1e4 * fabs(found.mean_ratio - 1), 1e9)),
           lrint(smaller(found.worst_block, 1e9)), (unsigned long)dropped);
    conclude(trial, found.agrees && dropped == 0);
    return true;
}

static void describe_device(cltrace_self_test *result, const DeviceInfo *info) {
    REPORT(result,
           "Device:  %s, with %u compute units and %lu MiB, %lu MiB a buffer\nDriver:  %s %s; %s\n",
           info->name, info->compute_units, (unsigned long)(info->memory_bytes >> 20),
           (unsigned long)(info->max_buffer_bytes >> 20), info->platform, info->driver,
           info->version);
}

static void describe_layout(cltrace_self_test *result, const Layout *layout) {
    static const char *const schedules[] = {[SCHEDULE_QUEUE] = "queue",
                                            [SCHEDULE_PIXEL] = "pixel",
                                            [SCHEDULE_FIXED] = "fixed",
                                            [SCHEDULE_STAGED] = "staged"};
    REPORT(result,
           "Tuning:  --profile %s --schedule %s --bvh %s --node-width %u --leaf-width %u "
           "--group-size %u%s\n",
           layout->profile == PROFILE_CPU ? "cpu" : "gpu", schedules[layout->schedule],
           layout->builder == BUILDER_SAH ? "sah" : "median", layout->node_width,
           layout->leaf_width, layout->group_size,
           layout->compresses_nodes ? " --compressed-nodes" : "");
}

// Fails only for a lack of memory on the host.
static bool check_device(Trial *trial, Device *device, Layout wish, Error *error) {
    describe_device(trial->result, device_info(device));
    wish.shares_meshes = true;
    DeviceScene packed;
    bool ok = device_scene_create(device, &trial->scene, &trial->shot, wish, &packed, error);
    describe_layout(trial->result, &packed.layout);
    ok = ok && check_hits(trial, &packed, error) && check_picture(trial, &packed, error);
    device_scene_free(&packed);
    if (!ok)
        REPORT(trial->result, "FAILED:  %s\n", error->message);
    trial->result->agrees &= ok;
    return ok || error->kind != ERROR_MEMORY;
}

static bool prepare(Trial *trial, Error *error) {
    const ShotRequest request = shot_request_empty();
    trial_rays(trial->rays, RAY_COUNT);
    bool ok = trial_scene(&trial->scene, error) &&
              shot_resolve(&trial->scene, &request, &trial->shot, error) &&
              reference_create(&trial->scene, trial->shot.camera.shutter, REFERENCE_LIST,
                               &trial->reference, error);
    for (uint32_t i = 0; ok && i < COMPARED_RENDERS; i++) {
        Shot shot = trial->shot;
        shot.seed = i;
        Rendering rendering;
        ok = reference_render(&trial->scene, &shot, (Progress){0}, &rendering, error);
        trial->expected[i] = rendering_keep_color(rendering);
    }
    return ok;
}

static bool run_trial(cltrace_device *device, Layout wish, cltrace_self_test *result,
                      Error *error) {
    if (device->count == 0)
        return FAIL(error, ERROR_ARGUMENT,
                    "the self-test compares with the reference; choose an OpenCL device");
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return FAIL_NO_MEMORY(error);
    trial->scene = scene_empty();
    trial->result = result;
    trial->engine = device->engine;
    const double start = clock_seconds();
    struct utsname system = {0};
    uname(&system);
    REPORT(result,
           "cltrace " CLTRACE_VERSION " on %s %s %s, built by the C compiler " __VERSION__ "\n",
           system.sysname, system.release, system.machine);
    bool ok = prepare(trial, error);
    for (size_t i = 0; ok && i < device->count; i++)
        ok = check_device(trial, device->opencl[i], wish, error);
    REPORT(result, "%s, in %ld s.\n", result->agrees ? "Passed" : "Failed",
           lrint(ceil(clock_seconds() - start)));
    for (size_t i = 0; i < COMPARED_RENDERS; i++) {
        image_free(&trial->expected[i]);
        image_free(&trial->tested[i]);
    }
    reference_free(&trial->reference);
    scene_free(&trial->scene);
    free(trial);
    return ok;
}

cltrace_status cltrace_device_self_test(cltrace_device *device, const cltrace_settings *settings,
                                        cltrace_self_test *result, cltrace_error *error) {
    if (!device || !result)
        return api_null_argument(__func__, error);
    const cltrace_settings defaults = cltrace_default_settings();
    *result = (cltrace_self_test){.agrees = true};
    Request request;
    Error cause;
    const bool ok = request_from_settings(settings ? settings : &defaults, &request, &cause) &&
                    run_trial(device, request.layout, result, &cause);
    result->agrees &= ok;
    return api_result(ok, &cause, error);
}
