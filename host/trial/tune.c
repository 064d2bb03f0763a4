#include "trial/tune.h"

#include "base/clock.h"
#include "import/import.h"
#include "render/render.h"
#include "trial/forms.h"
#include "trial/scenes.h"
#include "trial/series.h"

#include <stdlib.h>

// On a GPU no new form is begun after this long, since a driver's compiler may be slow.
#define GPU_SECONDS 75
#define TIMED_SECONDS 0.1
// A form must beat one before it by more than timing's noise.
#define LEAST_GAIN 1.03

enum { DEMO, CLOUD, ROCK, ROOM, SUBJECT_COUNT };
static const uint32_t group_sizes[] = {32, 64, 128, 256};

typedef struct {
    Scene scene;
    Shot shot; // small, for the check
    Series expected;
} Subject;

typedef struct {
    Layout form;
    double rays_a_second[SUBJECT_COUNT]; // 0 where it was not timed
    bool is_wrong;
} Result;

typedef struct {
    Engine *engine;
    Device *device;
    Report *report;
    Subject subjects[SUBJECT_COUNT];
    Result results[1 + SCENE_KIND_COUNT * (1 + COUNT_OF(group_sizes)) + MAX_FORMS];
    size_t result_count;
} Tuner;

static bool prepare_subjects(Subject *subjects, Error *error) {
    for (int i = 0; i < SUBJECT_COUNT; i++)
        subjects[i].scene = scene_empty();
    bool ok = import_demo(&subjects[DEMO].scene, error) &&
              sphere_cloud_scene(&subjects[CLOUD].scene, 1000000, error) &&
              rock_scene(&subjects[ROCK].scene, 1000000, 1, error) &&
              room_scene(&subjects[ROOM].scene, error);
    cltrace_settings settings = settings_unset();
    settings.width = 32;
    settings.height = 18;
    settings.samples = 8;
    settings.max_depth = 50;
    for (Subject *subject = subjects; ok && subject < subjects + SUBJECT_COUNT; subject++)
        ok = shot_resolve(&subject->scene, &settings, &subject->shot, error) &&
             (subject == &subjects[ROOM] ||
              series_on_reference(&subject->scene, &subject->shot, &subject->expected, error));
    return ok;
}

// The reference has not the room's materials, so there the plain form, which comes first, stands
// in.
static bool check(const Tuner *tuner, Subject *subject, DeviceScene *packed, bool *agrees,
                  Error *error) {
    Series tested;
    const bool ok = series_on_device(tuner->engine, packed, &subject->shot, &tested, error);
    const bool stands_in = ok && !subject->expected.images[0].values;
    if (stands_in)
        subject->expected = tested;
    *agrees = ok && tested.dropped_samples == 0 &&
              compare_images(tested.images, subject->expected.images, 1).agrees;
    if (!stands_in)
        series_free(&tested);
    return ok;
}

// Raises the samples until a render is long enough to time, and takes the best of three.
static bool time_renders(const Tuner *tuner, const Subject *subject, DeviceScene *packed,
                         double *rays_a_second, Error *error) {
    Shot shot = subject->shot;
    const bool is_cpu = device_info(tuner->device)->is_processor;
    shot.settings.width = is_cpu ? 160 : 1280;
    shot.settings.height = is_cpu ? 90 : 720;
    shot.settings.samples = 4;
    device_scene_aim(packed, &shot);
    bool ok = true;
    for (int timed = 0; ok && timed < 3;) {
        Rendering rendering;
        ok = render_packed(tuner->engine, packed, &shot, &rendering, error);
        if (timed > 0 || rendering.render_seconds > TIMED_SECONDS) {
            *rays_a_second =
                larger(*rays_a_second, (double)rendering.rays / rendering.render_seconds);
            timed++;
        } else if (ok) {
            shot.settings.samples *=
                (uint32_t)smaller(ceil(1.3 * TIMED_SECONDS / rendering.render_seconds), 64);
        }
        rendering_free(&rendering);
    }
    return ok;
}

static bool try_on_subject(Tuner *tuner, int index, Result *result, Error *error) {
    Subject *subject = &tuner->subjects[index];
    DeviceScene packed;
    bool agrees = false;
    Layout form = result->form;
    form.tier = TIER_EXACT;
    const bool ok =
        device_scene_create(tuner->device, &subject->scene, &subject->shot, form, &packed, error) &&
        check(tuner, subject, &packed, &agrees, error) &&
        time_renders(tuner, subject, &packed, &result->rays_a_second[index], error);
    device_scene_free(&packed);
    result->is_wrong |= !ok || !agrees;
    return ok;
}

static Layout resolved(const Tuner *tuner, Layout form) {
    return layout_for_device(device_info(tuner->device), form);
}

// Of those subjects, which have a bit each, that the form has not been tried on yet.
static bool try_form(Tuner *tuner, Layout form, uint32_t kinds, Error *error) {
    Result *result = tuner->results;
    const Layout whole = resolved(tuner, form);
    for (; result < tuner->results + tuner->result_count; result++) {
        const Layout other = resolved(tuner, result->form);
        if (layout_is_same_form(&other, &whole))
            break;
    }
    if (result == tuner->results + tuner->result_count)
        tuner->results[tuner->result_count++] = (Result){form};
    for (int i = 0; i < SUBJECT_COUNT && !result->is_wrong; i++) {
        if (!(kinds >> scene_kind(&tuner->subjects[i].scene) & 1) || result->rays_a_second[i] > 0 ||
            try_on_subject(tuner, i, result, error))
            continue;
        if (error->kind == ERROR_MEMORY)
            return false;
        REPORT(tuner->report, "FAILED:  %.300s\n", error->message);
    }
    tuner->report->agrees &= !result->is_wrong;
    return true;
}

// The geometric mean over the subjects of that kind.
static double score(const Tuner *tuner, const Result *result, SceneKind kind) {
    double product = !result->is_wrong;
    int count = 0;
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        const bool counts = scene_kind(&tuner->subjects[i].scene) == kind;
        product *= counts ? result->rays_a_second[i] : 1;
        count += counts;
    }
    return pow(product, 1.0 / count);
}

// The plain form is only the yardstick.
static const Result *fastest(const Tuner *tuner, SceneKind kind) {
    const Result *best = &tuner->results[1];
    for (const Result *result = best; result < tuner->results + tuner->result_count; result++)
        best = score(tuner, result, kind) > LEAST_GAIN * score(tuner, best, kind) ? result : best;
    return best;
}

static bool try_forms(Tuner *tuner, Layout wish, double start, TuneProgress progress,
                      Error *error) {
    const DeviceInfo *info = device_info(tuner->device);
    const uint32_t every_kind = (1U << SCENE_KIND_COUNT) - 1;
    bool ok = try_form(tuner, plain_form, every_kind, error);
    for (SceneKind kind = 0; ok && kind < SCENE_KIND_COUNT; kind++)
        ok = try_form(tuner, default_form(info, kind), every_kind, error);
    Layout forms[MAX_FORMS];
    const size_t count = list_forms(resolved(tuner, wish).profile, forms);
    for (size_t i = 0; ok && i < count; i++) {
        if (progress.call)
            progress.call((double)(i + 2) / (double)(count + 3), progress.context);
        if (!info->is_processor && clock_seconds() - start > GPU_SECONDS) {
            REPORT(tuner->report,
                   "%zu forms were left out for lack of time. Run it again to try them, now that "
                   "the others are compiled.\n",
                   count - i);
            break;
        }
        ok = try_form(tuner, layout_over(wish, forms[i]), every_kind, error);
    }
    for (SceneKind kind = 0; kind < SCENE_KIND_COUNT && !wish.group_size; kind++) {
        Layout form = fastest(tuner, kind)->form;
        for (size_t i = 0;
             resolved(tuner, form).profile == PROFILE_GPU && i < COUNT_OF(group_sizes); i++) {
            form.group_size = group_sizes[i];
            ok = ok && try_form(tuner, form, 1U << kind, error);
        }
    }
    return ok;
}

static void report_results(const Tuner *tuner) {
    Report *report = tuner->report;
    REPORT(report,
           "\nMillions of rays a second, in whole renders. The first row is the plain form.\n\n"
           "| Demo | 1M spheres | 1M triangles | Room | Pictures | Form |\n"
           "|---|---|---|---|---|---|\n");
    for (const Result *result = tuner->results; result < tuner->results + tuner->result_count;
         result++) {
        for (int i = 0; i < SUBJECT_COUNT; i++) {
            const long tenths = lrint(result->rays_a_second[i] / 1e5);
            if (result->rays_a_second[i] > 0)
                REPORT(report, "| %5ld.%ld ", tenths / 10, tenths % 10);
            else
                REPORT(report, "|         ");
        }
        REPORT(report, "| %s | `", result->is_wrong ? "WRONG" : "agree");
        const Layout whole = resolved(tuner, result->form);
        report_layout(report, &whole);
        REPORT(report, "` |\n");
    }
    REPORT(report, "\n");
}

static void report_choice(const Tuner *tuner, SceneKind kind, const Result *best) {
    const double plain = score(tuner, &tuner->results[0], kind);
    REPORT(tuner->report, "Fastest %s meshes", kind == SCENE_OF_MESHES ? "with" : "without");
    if (plain > 0) {
        const long tenths = lrint(10 * score(tuner, best, kind) / plain);
        REPORT(tuner->report, ", at %ld.%ld times the plain form", tenths / 10, tenths % 10);
    }
    REPORT(tuner->report, ": ");
    const Layout whole = resolved(tuner, best->form);
    report_layout(tuner->report, &whole);
    REPORT(tuner->report, "\n");
}

bool tune_device(Engine *engine, Device *device, Layout wish, TuneProgress progress,
                 Layout best[SCENE_KIND_COUNT], bool *has_best, Report *report, Error *error) {
    const double start = clock_seconds();
    Tuner *tuner = calloc(1, sizeof *tuner);
    if (!tuner)
        return FAIL_NO_MEMORY(error);
    tuner->engine = engine;
    tuner->device = device;
    tuner->report = report;
    const bool ok =
        prepare_subjects(tuner->subjects, error) && try_forms(tuner, wish, start, progress, error);
    if (ok)
        report_results(tuner);
    *has_best = ok;
    for (SceneKind kind = 0; *has_best && kind < SCENE_KIND_COUNT; kind++) {
        const Result *result = fastest(tuner, kind);
        best[kind] = result->form;
        *has_best = score(tuner, result, kind) > 0;
        if (*has_best)
            report_choice(tuner, kind, result);
    }
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        series_free(&tuner->subjects[i].expected);
        scene_free(&tuner->subjects[i].scene);
    }
    free(tuner);
    return ok;
}
