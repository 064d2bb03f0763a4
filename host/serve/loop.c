#include "serve/loop.h"

#include "cli/message.h"
#include "cli/progress.h"
#include "serve/pick.h"
#include "serve/report.h"

#include <inttypes.h>
#include <math.h>

// The start of a full picture cannot be cut short, and in a room or after a new pose it is long. So
// the pause before it is as long as it last was, within these limits.
#define SHORTEST_PAUSE_SECONDS 0.03
#define LONGEST_PAUSE_SECONDS 0.5
#define WATCH_SECONDS 0.25
// Steps grow with the time so far, since showing each costs the same.
#define SHORTEST_STEP_SECONDS 0.5
#define LONGEST_STEP_SECONDS 1.5

#ifdef HAVE_JPEG
#define QUICK_FORMAT "jpg"
#else
#define QUICK_FORMAT "png"
#endif

static void fail(Viewer *viewer, const cltrace_error *error) {
    viewer->render_error = *error;
    viewer->phase = PHASE_DONE;
    report_publish(viewer, (Blob){0});
}

// A finished picture has the very pixels of the command's.
static void show(Viewer *viewer, const cltrace_image *image) {
    const bool is_exact = viewer->phase == PHASE_DONE || viewer->settings.transparent;
    cltrace_error error;
    lack_memory(&error);
    Blob picture;
    FILE *stream = blob_open(&picture);
    const bool is_printed =
        stream && !cltrace_image_print(image, is_exact ? "png" : QUICK_FORMAT, stream, &error);
    if (!blob_close(&picture, stream, is_printed)) {
        fail(viewer, &error);
        return;
    }
    // The first step after a draft is as short as can be.
    viewer->owes_picture = viewer->phase == PHASE_PAUSE;
    viewer->shown.change = viewer->change_count;
    viewer->shown.samples = cltrace_image_stats(image).samples;
    viewer->shown.is_draft = viewer->phase == PHASE_PAUSE;
    report_publish(viewer, picture);
}

static void draft(Viewer *viewer) {
    const double start = seconds_now();
    const cltrace_settings settings = draft_settings(&viewer->drafter, &viewer->resolved);
    const cltrace_image *image = NULL;
    cltrace_error error;
    if (cltrace_renderer_step(viewer->exhibit.renderer, &settings, 0, &image, &error)) {
        fail(viewer, &error);
        return;
    }
    const cltrace_stats stats = cltrace_image_stats(image);
    viewer->shown.rays_a_second = (double)stats.rays / fmax(stats.seconds.render, 1e-9);
    viewer->phase = PHASE_PAUSE;
    show(viewer, image);
    viewer->pause_end = seconds_now() + fmin(fmax(viewer->start_seconds, SHORTEST_PAUSE_SECONDS),
                                             LONGEST_PAUSE_SECONDS);
    draft_note(&viewer->drafter, image, seconds_now() - start);
}

static bool has_no_errand(const cltrace_image *so_far, void *context) {
    (void)so_far;
    Viewer *viewer = context;
    if (viewer->pause_end > 0)
        viewer->start_seconds = seconds_now() - viewer->pause_end;
    viewer->pause_end = 0;
    return !exchange_has_errand(viewer->exchange);
}

static cltrace_status step(Viewer *viewer, double seconds, bool yields, const cltrace_image **image,
                           cltrace_error *error) {
    cltrace_settings settings = viewer->settings;
    settings.keep_going = yields ? has_no_errand : NULL;
    settings.progress_context = viewer;
    settings.responsive = true;
    if (cltrace_renderer_step(viewer->exhibit.renderer, &settings, seconds, image, error))
        return error->status;
    const cltrace_stats stats = cltrace_image_stats(*image);
    if (stats.rays != viewer->rays)
        viewer->seconds += stats.seconds.render;
    viewer->rays = stats.rays;
    return CLTRACE_OK;
}

// With the exposure of the moment.
static cltrace_status copy_denoised(const Viewer *viewer, cltrace_image **copy,
                                    cltrace_error *error) {
    *error = viewer->denoising.error;
    return error->status
               ? error->status
               : cltrace_image_copy(viewer->denoising.image, &viewer->resolved, copy, error);
}

static void show_denoised(Viewer *viewer) {
    cltrace_image *image = NULL;
    cltrace_error error;
    viewer->phase = PHASE_DONE;
    if (copy_denoised(viewer, &image, &error))
        fail(viewer, &error);
    else
        show(viewer, image);
    cltrace_image_free(image);
}

static void refine(Viewer *viewer) {
    if (denoising_is_done(&viewer->denoising)) {
        show_denoised(viewer);
        return;
    }
    // The library counts a time limit afresh in each step.
    const double left = viewer->settings.time_limit - viewer->seconds;
    const double usual =
        fmin(fmax(2 * viewer->seconds, SHORTEST_STEP_SECONDS), LONGEST_STEP_SECONDS);
    const double seconds = viewer->owes_picture ? 0 : fmax(fmin(usual, left), 0);
    const cltrace_image *image = NULL;
    cltrace_error error;
    if (step(viewer, seconds, true, &image, &error)) {
        fail(viewer, &error);
        return;
    }
    const cltrace_stats stats = cltrace_image_stats(image);
    if (!cltrace_image_is_whole(image) || (stats.was_stopped && !viewer->owes_picture))
        return;
    if (stats.is_finished || viewer->seconds >= viewer->settings.time_limit)
        viewer->phase = viewer->invocation.options.denoise ? PHASE_DENOISE : PHASE_DONE;
    viewer->shown.rays_a_second = (double)stats.rays / fmax(viewer->seconds, 1e-9);
    show(viewer, image);
    if (viewer->phase == PHASE_DENOISE && !viewer->denoising.is_wanted &&
        !viewer->denoising.is_busy)
        denoising_start(&viewer->denoising, image, viewer->exchange);
}

// Returns how long there is nothing more to do.
static double advance(Viewer *viewer) {
    const Phase phase = viewer->phase;
    if (phase == PHASE_DRAFT) {
        draft(viewer);
    } else if (phase == PHASE_PAUSE && seconds_now() < viewer->pause_end) {
        return viewer->pause_end - seconds_now();
    } else if (phase == PHASE_PAUSE) {
        viewer_settle(viewer);
        viewer->phase = PHASE_REFINE;
    } else if (phase == PHASE_REFINE || (phase == PHASE_DENOISE && !viewer->denoising.is_busy)) {
        refine(viewer);
    } else {
        return WATCH_SECONDS;
    }
    return 0;
}

// The picture so far, at its full size.
static cltrace_status download(Viewer *viewer, Errand *errand) {
    cltrace_error *error = &errand->error;
    const cltrace_image *image = NULL;
    cltrace_image *denoised = NULL;
    viewer_settle(viewer);
    if (denoising_is_done(&viewer->denoising) ? copy_denoised(viewer, &denoised, error)
                                              : step(viewer, 0, false, &image, error))
        return error->status;
    image = denoised ? denoised : image;
    if (errand->kind == ERRAND_PICTURE)
        cltrace_image_print(image, "png", errand->reply, error);
    else
        cltrace_image_print_camera(image, viewer->exhibit.scene, errand->reply, error);
    cltrace_image_free(denoised);
    return error->status;
}

static void run_errand(Viewer *viewer, Errand *errand) {
    if (errand->kind == ERRAND_PICK)
        pick(&viewer->exhibit, &viewer->resolved, errand->request, errand->reply, &errand->error);
    else if (errand->kind != ERRAND_CHANGE)
        download(viewer, errand);
    else if (!viewer_change(viewer, errand->request, &errand->error))
        fprintf(errand->reply, "{\"change\": %" PRIu64 "}\n", viewer->change_count);
    exchange_finish_errand(viewer->exchange);
}

void viewer_loop(Viewer *viewer) {
    double next_watch = 0;
    uint64_t last_stamp = 0;
    for (;;) {
        Errand *errand = exchange_await_errand(viewer->exchange, advance(viewer));
        if (errand)
            run_errand(viewer, errand);
        if (seconds_now() < next_watch)
            continue;
        // A file is left alone while it is still being written.
        const uint64_t stamp = exhibit_file_stamp(&viewer->exhibit, &viewer->invocation.options);
        if (stamp != viewer->file_stamp && stamp == last_stamp)
            viewer_reload(viewer);
        last_stamp = stamp;
        next_watch = seconds_now() + WATCH_SECONDS;
    }
}
