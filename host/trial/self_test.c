#include "trial/self_test.h"

#include "reference/agreement.h"
#include "reference/trial_scene.h"
#include "render/ray_queue.h"
#include "render/render.h"
#include "trial/series.h"
#include "trial/swatches.h"

#include <stdlib.h>

enum { RAY_COUNT = 4096 };

typedef struct {
    Engine *engine;
    Device *device;
    Scene scene, swatches;
    Shot shot, swatch_shot;
    Reference reference;
    Ray rays[RAY_COUNT];
    RayHit hits[RAY_COUNT];
    Series expected;
    Report *report;
} Trial;

static void conclude(Trial *trial, bool agrees) {
    REPORT(trial->report, ": %s\n", agrees ? "ok" : "WRONG");
    trial->report->agrees &= agrees;
}

static bool check_hits(Trial *trial, const DeviceScene *packed, Error *error) {
    if (!trace_ray_list(packed, trial->rays, RAY_COUNT, false, trial->hits, error))
        return false;
    const HitAgreement found = compare_hits(&trial->reference, packed->placement.origin,
                                            trial->rays, trial->hits, RAY_COUNT);
    REPORT(trial->report, "Rays:    of %d, %zu differ and %zu only graze", RAY_COUNT, found.wrong,
           found.grazing);
    conclude(trial, found.wrong == 0 && found.grazing <= RAY_COUNT / 200);
    return true;
}

static bool check_picture(Trial *trial, DeviceScene *packed, Error *error) {
    Series tested;
    const bool ok = series_on_device(trial->engine, packed, &trial->shot, &tested, error);
    if (ok) {
        const ImageAgreement found = compare_images(tested.images, trial->expected.images, 1);
        REPORT(trial->report,
               "Picture: its mean is off by %ld in 10000, its worst block by %ld standard errors, "
               "and %lu samples were not finite",
               lrint(smaller(1e4 * fabs(found.mean_ratio - 1), 1e9)),
               lrint(smaller(found.worst_block, 1e9)), (unsigned long)tested.dropped_samples);
        conclude(trial, found.agrees && tested.dropped_samples == 0);
    }
    series_free(&tested);
    return ok;
}

static bool check_swatches(Trial *trial, Layout form, Error *error) {
    DeviceScene packed;
    Rendering rendering = {0};
    const bool ok = device_scene_create(trial->device, &trial->swatches, &trial->swatch_shot, form,
                                        &packed, error) &&
                    render_packed(trial->engine, &packed, &trial->swatch_shot, &rendering, error);
    if (ok) {
        const char *wrong = wrong_swatch(&rendering.color);
        REPORT(trial->report, "Colours: %s",
               wrong ? wrong
                     : "textures and the layered material, within 1% of their closed forms");
        conclude(trial, !wrong && rendering.dropped_samples == 0);
    }
    rendering_free(&rendering);
    device_scene_free(&packed);
    return ok;
}

// Fails only for a lack of memory on the host.
static bool check_form(Trial *trial, Layout form, Error *error) {
    form.shares_meshes = true;
    form.tier = TIER_EXACT;
    DeviceScene packed;
    bool ok = device_scene_create(trial->device, &trial->scene, &trial->shot, form, &packed, error);
    REPORT(trial->report, "Tuning:  ");
    report_layout(trial->report, &packed.layout);
    REPORT(trial->report, "\n");
    ok = ok && check_hits(trial, &packed, error) && check_picture(trial, &packed, error) &&
         check_swatches(trial, form, error);
    device_scene_free(&packed);
    if (!ok)
        REPORT(trial->report, "FAILED:  %s\n", error->message);
    trial->report->agrees &= ok;
    return ok || error->kind != ERROR_MEMORY;
}

static bool prepare(Trial *trial, Error *error) {
    trial_rays(trial->rays, RAY_COUNT);
    return trial_scene(&trial->scene, error) &&
           shot_resolve(&trial->scene, NULL, &trial->shot, error) &&
           reference_create(&trial->scene, trial->shot.camera.shutter, REFERENCE_LIST,
                            &trial->reference, error) &&
           series_on_reference(&trial->scene, &trial->shot, &trial->expected, error) &&
           swatch_scene(&trial->swatches, error) &&
           shot_resolve(&trial->swatches, NULL, &trial->swatch_shot, error);
}

bool self_test_device(Engine *engine, Device *device, const Layout forms[SCENE_KIND_COUNT],
                      Report *report, Error *error) {
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return FAIL_NO_MEMORY(error);
    trial->engine = engine;
    trial->device = device;
    trial->scene = scene_empty();
    trial->swatches = scene_empty();
    trial->report = report;
    bool ok = prepare(trial, error);
    for (SceneKind kind = 0; ok && kind < SCENE_KIND_COUNT; kind++) {
        if (kind == 0 || !layout_is_same_form(&forms[kind], &forms[0]))
            ok = check_form(trial, forms[kind], error);
    }
    series_free(&trial->expected);
    reference_free(&trial->reference);
    scene_free(&trial->scene);
    scene_free(&trial->swatches);
    free(trial);
    return ok;
}
