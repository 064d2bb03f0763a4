#include "serve/viewer.h"

#include "cli/message.h"
#include "serve/report.h"

#include <math.h>

static cltrace_status load(Viewer *viewer, const Options *options, bool counts_frames,
                           Exhibit *exhibit, cltrace_error *error) {
    viewer->is_loading = true;
    if (viewer->exhibit.scene)
        report_publish(viewer, (Blob){0});
    const uint64_t before = exhibit_file_stamp(&viewer->exhibit, options);
    exhibit_load(exhibit, options, viewer->device, counts_frames, error);
    viewer->is_loading = false;
    // A file that changed while it was read is read again.
    if (!error->status)
        viewer->file_stamp = exhibit_file_stamp(&viewer->exhibit, options) == before
                                 ? exhibit_file_stamp(exhibit, options)
                                 : 0;
    return error->status;
}

// It is the "up" of a camera that is placed and told none. Any place will do.
static void find_pole(Viewer *viewer) {
    cltrace_settings settings = cltrace_default_settings();
    settings.up_axis = viewer->settings.up_axis;
    const char *up = arguments_text(viewer->first_arguments, "up");
    if (up)
        cltrace_option_parse(option_named("up"), up, &settings, NULL);
    memcpy(settings.from, (const double[]){1, M_E, M_PI}, sizeof settings.from);
    memset(settings.at, 0, sizeof settings.at);
    cltrace_scene_resolve(viewer->exhibit.scene, &settings, NULL);
    memcpy(viewer->pole, settings.up, sizeof viewer->pole);
}

// A model's own camera is judged at the image's size, and its own lights from the camera in use.
static bool sways_staging(const Viewer *viewer, unsigned effects) {
    const Options *options = &viewer->invocation.options;
    const bool judges_lights = viewer->exhibit.info.lights > 0 && !options->load.only_file_lights;
    return exhibit_has_cameras(&viewer->exhibit) &&
           (effects & EFFECT_SIZE || (effects & EFFECT_CAMERA && judges_lights));
}

static void take_exhibit(Viewer *viewer, Exhibit fresh) {
    exhibit_free(&viewer->exhibit);
    viewer->exhibit = fresh;
    viewer->is_stale = false;
    viewer->file_error.status = CLTRACE_OK;
    viewer->frame_count = fresh.info.frames ? fresh.info.frames : viewer->frame_count;
    find_pole(viewer);
}

static void start_picture(Viewer *viewer, unsigned effects) {
    viewer->render_error.status = CLTRACE_OK;
    viewer->owes_picture = true;
    if (!(effects & ~(unsigned)EFFECT_LOOK) && viewer->phase >= PHASE_REFINE) {
        viewer->phase = PHASE_REFINE;
        return;
    }
    viewer->phase = PHASE_DRAFT;
    viewer->seconds = 0;
    viewer->rays = 0;
    denoising_forget(&viewer->denoising);
}

typedef enum { LOAD_IF_NEEDED, LOAD_AGAIN, LOAD_AND_COUNT } Loading;

// It takes over the arguments.
static cltrace_status adopt(Viewer *viewer, json_t *arguments, Loading loading,
                            cltrace_error *error) {
    Invocation next;
    Exhibit fresh = {0};
    const Options *options = &next.options;
    bool failed = invocation_make(&next, viewer->start, arguments, error) ||
                  (options->denoise && denoising_open(&viewer->denoising, error));
    const unsigned effects =
        change_effects(viewer->invocation.arguments, arguments) | (loading ? EFFECT_SCENE : 0U);
    // While the time runs, posing is far quicker than loading, and differs only in the staging.
    const bool poses =
        effects & EFFECT_POSE && !(effects & EFFECT_SCENE) && options->load.time >= 0;
    const bool loads = effects & (EFFECT_SCENE | EFFECT_POSE) && !poses;
    failed = failed || (loads && load(viewer, options, loading == LOAD_AND_COUNT, &fresh, error)) ||
             (poses && cltrace_scene_set_time(viewer->exhibit.scene, options->load.time, error));
    viewer->is_stale |= poses;
    const Exhibit *exhibit = loads ? &fresh : &viewer->exhibit;
    const cltrace_settings settings = exhibit_settings(exhibit, options);
    cltrace_settings resolved = settings;
    if (failed || cltrace_scene_resolve(exhibit->scene, &resolved, error)) {
        exhibit_free(&fresh);
        invocation_free(&next);
        return error->status;
    }
    invocation_free(&viewer->invocation);
    viewer->invocation = next;
    viewer->settings = settings;
    viewer->resolved = resolved;
    viewer->is_stale |= sways_staging(viewer, effects);
    if (loads)
        take_exhibit(viewer, fresh);
    start_picture(viewer, effects);
    return error->status = CLTRACE_OK;
}

cltrace_status viewer_open(Viewer *viewer, const Options *start, cltrace_device *device,
                           cltrace_error *error) {
    viewer->start = start;
    viewer->device = device;
    viewer->first_arguments = arguments_of(start);
    // The size of a camera file must outlast its camera.
    char size[32];
    snprintf(size, sizeof size, "%ux%u", start->settings.width, start->settings.height);
    // By itself, --sequence would have the command render every frame.
    const bool picks_frame = start->is_sequence && start->frames_end && !start->frames &&
                             !start->makes_movie && !start->turntable;
    if ((start->camera_file && !arguments_set(viewer->first_arguments, "resolution", size)) ||
        (picks_frame && !arguments_set(viewer->first_arguments, "frame", "0")))
        return lack_memory(error);
    if (adopt(viewer, json_copy(viewer->first_arguments), LOAD_AND_COUNT, error))
        return error->status;
    for (size_t i = 0; cltrace_scene_warning(viewer->exhibit.scene, i); i++)
        print_warning(cltrace_scene_warning(viewer->exhibit.scene, i));
    report_publish(viewer, (Blob){0});
    return CLTRACE_OK;
}

static Situation situation_of(const Viewer *viewer) {
    const bool has_cameras = exhibit_has_cameras(&viewer->exhibit);
    return (Situation){viewer->first_arguments, &viewer->invocation, &viewer->resolved,
                       .frames_each_pose = !has_cameras || viewer->settings.view,
                       .only_file_lights = viewer->exhibit.info.only_file_lights};
}

cltrace_status viewer_change(Viewer *viewer, json_t *request, cltrace_error *error) {
    const Situation situation = situation_of(viewer);
    json_t *arguments = NULL;
    if (change_apply(&situation, request, &arguments, error) ||
        adopt(viewer, arguments, LOAD_IF_NEEDED, error)) {
        report_publish(viewer, (Blob){0});
        return error->status;
    }
    viewer->change_count++;
    return CLTRACE_OK;
}

static bool is_same_camera(const cltrace_settings *a, const cltrace_settings *b) {
    bool is_same = field_of_view(a) == field_of_view(b);
    for (int i = 0; i < 3; i++)
        is_same &= a->from[i] == b->from[i] && a->at[i] == b->at[i] && a->up[i] == b->up[i];
    return is_same;
}

void viewer_reload(Viewer *viewer) {
    const cltrace_settings camera = viewer->resolved;
    const Situation situation = situation_of(viewer);
    json_t *pinned = change_pin_camera(&situation);
    cltrace_error error;
    viewer->file_stamp = exhibit_file_stamp(&viewer->exhibit, &viewer->invocation.options);
    if (adopt(viewer, json_copy(viewer->invocation.arguments), LOAD_AND_COUNT, &error) ||
        (!is_same_camera(&camera, &viewer->resolved) &&
         adopt(viewer, json_incref(pinned), LOAD_IF_NEEDED, &error))) {
        viewer->file_error = error;
        report_publish(viewer, (Blob){0});
    } else {
        viewer->change_count++;
    }
    json_decref(pinned);
}

void viewer_settle(Viewer *viewer) {
    cltrace_error error;
    if (viewer->is_stale &&
        adopt(viewer, json_copy(viewer->invocation.arguments), LOAD_AGAIN, &error))
        viewer->file_error = error;
    viewer->is_stale = false;
}
