// One picture, at once or in steps: resuming it, watching it, and storing it as it goes.
#include "render/renderer.h"

#include "base/clock.h"
#include "base/destination.h"
#include "base/file_lock.h"
#include "base/random.h"
#include "base/text.h"
#include "film/checkpoint.h"
#include "film/fingerprint.h"
#include "reference/reference.h"
#include "shot/annotating.h"

#include <float.h>

#define DEFAULT_CHECKPOINT_SECONDS 60
// Saves lie this many times their own length apart, unless the caller sets the interval.
#define CHECKPOINT_SPACING 100

typedef struct {
    const cltrace_settings *settings;
    cltrace_image *image; // all but its rendering
    Temporaries *temporaries;
    double step_seconds, next_save;
} Watch;

// A render that cannot be saved is still worth finishing.
static void save_checkpoint(Watch *watch, Rendering *film) {
    const double start = clock_seconds();
    gather_now(film->gather);
    OutputGroup group = {watch->temporaries};
    const bool is_written = output_write((Output){watch->settings->checkpoint, &group},
                                         checkpoint_write, film, &film->trouble);
    watch->image->lost_checkpoint = !output_group_finish(&group, is_written, &film->trouble);
    const double end = clock_seconds();
    watch->next_save =
        end + value_or(watch->settings->checkpoint_seconds,
                       larger(DEFAULT_CHECKPOINT_SECONDS, CHECKPOINT_SPACING * (end - start)));
}

static bool is_wider_than_crop(const Rendering *film, const Shot *shot) {
    const Window crop = shot_window(shot);
    return film->window.width != crop.width || film->window.height != crop.height;
}

// The image so far. Its pixels are gathered only if the caller asks for them.
typedef struct {
    cltrace_image image;
    Rendering *film;
    bool is_cut;
} SoFar;

static void gather_so_far(void *context) {
    SoFar *so_far = context;
    Rendering *shown = &so_far->image.rendering;
    gather_now(so_far->film->gather);
    shown->lacks_center_aovs = so_far->film->lacks_center_aovs;
    so_far->is_cut = is_wider_than_crop(so_far->film, &so_far->image.shot);
    if (so_far->is_cut &&
        !rendering_cut(so_far->film, shot_window(&so_far->image.shot), shown, &shown->trouble))
        rendering_free(shown);
    shown->gather = (Gather){0};
}

static bool show_caller(Watch *watch, Rendering *film) {
    SoFar so_far = {*watch->image, film};
    so_far.image.rendering = *film;
    so_far.image.rendering.gather = (Gather){gather_so_far, &so_far};
    const bool goes_on =
        watch->settings->keep_going(&so_far.image, watch->settings->progress_context);
    image_free(&so_far.image.flat);
    if (so_far.is_cut)
        rendering_free(&so_far.image.rendering);
    return goes_on;
}

static bool on_progress(double share_done, Rendering *film, void *context) {
    Watch *watch = context;
    const cltrace_settings *settings = watch->settings;
    if (settings->progress)
        settings->progress(share_done, settings->progress_context);
    if (settings->checkpoint && share_done < 1 && clock_seconds() >= watch->next_save)
        save_checkpoint(watch, film);
    return !settings->keep_going || show_caller(watch, film);
}

static bool render_with_checkpoint(cltrace_renderer *renderer, const Shot *shot, Watch *watch,
                                   Rendering *film, Error *error) {
    const char *path = watch->settings->checkpoint;
    if (destination_kind(path) != DESTINATION_FILE)
        return FAIL(error, ERROR_INPUT, "%s: a checkpoint must be a plain file", path);
    FileLock lock;
    bool ok = file_lock_take(&lock, path, watch->temporaries, error) &&
              checkpoint_resume(path, film, error) && output_check(path, watch->temporaries, error);
    const double stored = rendering_mean_count(film);
    film->has_checkpoint = true;
    watch->next_save =
        clock_seconds() + value_or(watch->settings->checkpoint_seconds, DEFAULT_CHECKPOINT_SECONDS);
    ok = ok && engine_render(renderer->device->engine, renderer->packed, renderer->count, shot,
                             (Progress){on_progress, watch}, film, error);
    // After a failure too, for the samples that had reached the film.
    if (rendering_mean_count(film) > stored)
        save_checkpoint(watch, film);
    file_lock_release(&lock);
    return ok;
}

// The film is zeroed, or holds the steps so far.
static bool render_on_devices(cltrace_renderer *renderer, const Shot *shot, Watch *watch,
                              Rendering *film, Error *error) {
    const bool goes_on = film->counts != NULL;
    if (!goes_on && !rendering_create(film, shot, error))
        return false;
    film->is_resumed = goes_on;
    film->was_stopped = false;
    film->end_sample = shot->is_partial ? shot->end_sample : shot->settings.samples;
    film->trouble = renderer->trouble;
    film->look = watch->image->look;
    if (!goes_on && (watch->settings->checkpoint || shot->is_partial))
        film->fingerprint = shot_fingerprint(renderer->scene, shot);
    return watch->settings->checkpoint
               ? render_with_checkpoint(renderer, shot, watch, film, error)
               : engine_render(renderer->device->engine, renderer->packed, renderer->count, shot,
                               (Progress){on_progress, watch, watch->step_seconds}, film, error);
}

static cltrace_stats gather_stats(const cltrace_renderer *renderer, const Rendering *rendering) {
    cltrace_stats stats = {.rays = rendering->rays,
                           .samples = (uint32_t)lrint(rendering_mean_count(rendering)),
                           .dropped_samples = rendering->dropped_samples,
                           .device_bytes = rendering->device_bytes,
                           .node_width = rendering->node_width,
                           .leaf_width = rendering->leaf_width,
                           .group_size = rendering->group_size,
                           .seconds = {.load = renderer->load_seconds,
                                       .build = renderer->build_seconds + rendering->build_seconds,
                                       .compile = rendering->compile_seconds,
                                       .render = rendering->render_seconds},
                           .was_stopped = rendering->was_stopped,
                           .is_finished = rendering->is_finished};
    text_append(stats.device, sizeof stats.device, "%s", renderer->device->name);
    return stats;
}

// The image gets a copy of the film's crop, or else its very pixels.
static bool take_picture(cltrace_renderer *renderer, Watch *watch, Rendering *film, Error *error) {
    const Shot *shot = &renderer->shot;
    cltrace_image *image = watch->image;
    *image =
        (cltrace_image){.passes = (shot->settings.passes & ALL_PASSES) | 1U << CLTRACE_PASS_COLOR,
                        look_of_settings(&shot->settings, (Look){0}),
                        shot_annotation(renderer->scene, shot),
                        shot->is_partial,
                        .has_shot = true,
                        *shot};
    bool ok = false;
    if (renderer->count > 0) {
        ok = render_on_devices(renderer, shot, watch, film, error);
    } else if (shot->settings.checkpoint) {
        error_set(error, ERROR_DEVICE,
                  "the reference does not cover checkpoints; use an OpenCL device");
    } else {
        rendering_free(film);
        ok = reference_render(renderer->scene, shot, (Progress){on_progress, watch}, film, error);
        film->is_finished = !film->was_stopped;
    }
    image->rendering = *film;
    ok = ok && (!is_wider_than_crop(film, shot) ||
                rendering_cut(film, shot_window(shot), &image->rendering, error));
    if (ok)
        image->stats = gather_stats(renderer, &image->rendering);
    renderer->load_seconds = renderer->build_seconds = 0;
    return ok;
}

bool renderer_render(cltrace_renderer *renderer, const cltrace_settings *settings,
                     Temporaries *temporaries, cltrace_image *image, Error *error) {
    Rendering film = {0};
    const bool ok = renderer_prepare(renderer, settings, false, error) &&
                    take_picture(renderer, &(Watch){&renderer->shot.settings, image, temporaries},
                                 &film, error);
    if (image->rendering.counts != film.counts)
        rendering_free(&film);
    return ok;
}

static void forget_shown(cltrace_renderer *renderer) {
    if (renderer->shown.rendering.counts != renderer->film.counts)
        rendering_free(&renderer->shown.rendering);
    renderer->shown.rendering = (Rendering){0};
    image_free(&renderer->shown.flat);
}

void renderer_forget_steps(cltrace_renderer *renderer) {
    forget_shown(renderer);
    rendering_free(&renderer->film);
    renderer->film = (Rendering){0};
}

bool renderer_step(cltrace_renderer *renderer, const cltrace_settings *settings, double seconds,
                   Error *error) {
    if (settings && settings->checkpoint)
        return FAIL(error, ERROR_ARGUMENT, "steps take no checkpoint; use cltrace_renderer_render");
    if (!renderer_prepare(renderer, settings, false, error))
        return false;
    const Shot *shot = &renderer->shot;
    const uint64_t key = settings_hash(
        scramble(scene_version(renderer->scene, 0, SECTION_COUNT - 1)) + shot->first_sample,
        &shot->settings, 0);
    if (key != renderer->film_key ||
        (shot->is_partial ? shot->end_sample : shot->settings.samples) < renderer->film.end_sample)
        renderer_forget_steps(renderer);
    forget_shown(renderer);
    renderer->film_key = key;
    const bool ok = take_picture(
        renderer, &(Watch){&shot->settings, &renderer->shown, NULL, larger(seconds, DBL_MIN)},
        &renderer->film, error);
    if (!ok)
        renderer_forget_steps(renderer);
    return ok;
}
