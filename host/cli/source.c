#include "cli/source.h"

#include "cli/message.h"
#include "cli/outputs.h"
#include "cli/views.h"

#include <inttypes.h>
#include <math.h>

static void close_sequence(Source *source) {
    cltrace_sequence_close(source->sequence);
    source->sequence = NULL;
}

void source_close(Source *source) {
    close_sequence(source);
    cltrace_scene_free(source->sky);
    source->sky = NULL;
}

void source_end_input(Source *source, size_t input_index) {
    if (source->next_input == input_index + 1)
        close_sequence(source);
}

// A span that starts before the first frame starts at that.
static uint64_t first_frame(const Options *options, const cltrace_scene *scene) {
    const uint64_t frame = options->load.frame;
    const uint64_t count = is_from_end(frame) && scene ? cltrace_scene_describe(scene).frames : 0;
    return !is_from_end(frame) ? frame : count > 0 - frame ? count + frame : 0;
}

// Frames of other ranks are read too, since all ranks need one survey of them.
static void read_own_frame(Source *source, Loaded *loaded) {
    const Options *options = &source->run->options;
    const uint64_t step = options->load.frame_step;
    while (!loaded->scene && !loaded->error.status &&
           source->first_frame + source->frames_read * step <
               cltrace_sequence_end(source->sequence)) {
        cltrace_sequence_next(source->sequence, &loaded->scene, &loaded->error);
        source->first_frame = first_frame(options, loaded->scene);
        loaded->frame = source->first_frame + source->frames_read * step;
        if (!run_owns(source->run, false, source->frames_read++)) {
            cltrace_scene_free(loaded->scene);
            loaded->scene = NULL;
        }
    }
}

// A model that plays is staged as it was saved, so that all spans of its frames agree.
static void load_whole(const Run *run, Loaded *loaded) {
    const cltrace_settings settings = view_settings(run, 0);
    cltrace_load_options options = run->options.load;
    options.settings = &settings;
    options.frame = loaded->plays ? 0 : options.frame;
    if (cltrace_scene_load(loaded->input, &options, &loaded->scene, &loaded->error))
        return;
    loaded->frame = first_frame(&run->options, loaded->scene);
    if (!loaded->plays)
        return;
    const uint64_t count = cltrace_scene_describe(loaded->scene).frames;
    const uint64_t end = run->options.frames_end;
    const uint64_t left_out = is_from_end(end) ? UINT64_MAX - end : count > end ? count - end : 0;
    loaded->frames_end = count > left_out ? count - left_out : 0;
    if (loaded->frame < loaded->frames_end) {
        source_pose(run, loaded, loaded->frame, &loaded->error);
    } else {
        char problem[100];
        snprintf(problem, sizeof problem,
                 "it has frames 0 to %" PRIu64 ", and none of them is chosen", count - 1);
        refuse(loaded->input, problem, &loaded->error);
    }
}

cltrace_status source_pose(const Run *run, const Loaded *loaded, uint64_t frame,
                           cltrace_error *error) {
    const double fps = run->options.load.fps;
    return cltrace_scene_set_time(loaded->scene,
                                  (double)frame / (isnan(fps) ? CLTRACE_USUAL_FPS : fps), error);
}

// The first scene reads it, so that the time counts as that scene's.
static cltrace_status give_map(Source *source, cltrace_scene *scene, cltrace_error *error) {
    if (source->sky)
        return cltrace_scene_share_environment(scene, source->sky, error);
    return cltrace_scene_load_environment(scene, source->run->options.env_file, error) ||
                   cltrace_scene_create(&source->sky, error)
               ? error->status
               : cltrace_scene_share_environment(source->sky, scene, error);
}

// It may give neither a scene nor a failure.
static void load(Source *source, Loaded *loaded) {
    const Options *options = &source->run->options;
    const size_t index = source->sequence ? source->next_input - 1 : source->next_input++;
    *loaded =
        (Loaded){index, options->input_count ? options->inputs[index] : NULL, options->load.frame};
    if (!run_owns(source->run, true, index))
        return;
    const bool has_frames = options->frames_end && !options->info;
    loaded->plays =
        has_frames && !source->sequence &&
        cltrace_input_kind_of(loaded->input, options->load.format) == CLTRACE_MODEL_INPUT;
    if (has_frames && !loaded->plays) {
        if (!source->sequence) {
            source->first_frame = source->frames_read = 0;
            cltrace_sequence_open(loaded->input, &options->load, options->frames_end,
                                  &source->sequence, &loaded->error);
        }
        read_own_frame(source, loaded);
    } else if (loaded->input) {
        load_whole(source->run, loaded);
    } else {
        cltrace_scene_demo(&loaded->scene, &loaded->error);
    }
    const char *warning = options->is_strict ? cltrace_scene_warning(loaded->scene, 0) : NULL;
    if (loaded->error.status || heed_warning(warning, true, &loaded->error) ||
        (loaded->scene && options->env_file && give_map(source, loaded->scene, &loaded->error))) {
        cltrace_scene_free(loaded->scene);
        loaded->scene = NULL;
    }
    if (!loaded->scene)
        close_sequence(source);
}

bool source_next(Source *source, Loaded *loaded) {
    const size_t count = source->run->options.input_count;
    *loaded = (Loaded){0};
    while (!loaded->scene && !loaded->error.status &&
           (source->sequence || source->next_input < (count ? count : 1)))
        load(source, loaded);
    return loaded->scene || loaded->error.status;
}
