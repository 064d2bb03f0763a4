#include "cli/batch.h"

#include "cli/interrupt.h"
#include "cli/message.h"

// Ranks take turns with the inputs or, where there is only one, with its frames or views.
static bool is_own(const Run *run, bool is_input, uint64_t index) {
    const bool is_shared_out = !run->shares_samples && is_input == (run->options.input_count > 1);
    return !is_shared_out || index % run->cluster.size == run->cluster.rank;
}

static cltrace_status load_scene(const Options *options, const char *input,
                                 cltrace_sequence *sequence, cltrace_scene **scene,
                                 cltrace_error *error) {
    if (sequence)
        cltrace_sequence_next(sequence, scene, error);
    else if (input)
        cltrace_scene_load(input, &options->load, scene, error);
    else
        cltrace_scene_demo(scene, error);
    if (error->status ||
        (options->env_file && cltrace_scene_load_environment(*scene, options->env_file, error)))
        return error->status;
    for (size_t i = 0; cltrace_scene_warning(*scene, i); i++)
        print_warning(cltrace_scene_warning(*scene, i));
    return CLTRACE_OK;
}

// One tree serves all the views of a turntable.
static cltrace_status render_views(Run *run, Picture picture, cltrace_error *error) {
    const uint32_t views = run->options.turntable;
    if (!cltrace_renderer_create(run->device, picture.scene, &picture.renderer, error) && !views)
        picture_make(run, &picture, error);
    for (uint32_t view = 0; view < views && !error->status && !interrupt_is_raised(); view++) {
        picture.number = view;
        if (is_own(run, false, view))
            picture_make(run, &picture, error);
    }
    cltrace_renderer_free(picture.renderer);
    return error->status;
}

static cltrace_status render_input(Run *run, const char *input, cltrace_error *error) {
    const Options *options = &run->options;
    cltrace_sequence *sequence = NULL;
    error->status = CLTRACE_OK;
    if (options->frames_end &&
        cltrace_sequence_open(input, &options->load, options->frames_end, &sequence, error))
        return error->status;
    const uint64_t count = sequence ? cltrace_sequence_end(sequence) - options->load.frame : 1;
    for (uint64_t i = 0; i < count && !error->status && !interrupt_is_raised(); i++) {
        cltrace_scene *scene = NULL;
        if (!load_scene(options, input, sequence, &scene, error) &&
            (!sequence || is_own(run, false, i)))
            render_views(run, (Picture){input, scene, .number = options->load.frame + i}, error);
        cltrace_scene_free(scene);
    }
    cltrace_sequence_close(sequence);
    return error->status;
}

static cltrace_status describe_input(Run *run, const char *input, cltrace_error *error) {
    cltrace_scene *scene = NULL;
    if (!load_scene(&run->options, input, NULL, &scene, error))
        cltrace_scene_write_info(scene, "-", error);
    cltrace_scene_free(scene);
    return error->status;
}

static int for_each_input(Run *run,
                          cltrace_status (*handle)(Run *, const char *, cltrace_error *)) {
    const size_t count = run->options.input_count;
    cltrace_error error;
    if (count <= 1)
        return handle(run, count ? run->options.inputs[0] : NULL, &error)
                   ? report_error(NULL, &error)
                   : EXIT_DONE;
    size_t failures = 0;
    for (size_t i = 0; i < count && !interrupt_is_raised(); i++) {
        const char *input = run->options.inputs[i];
        if (!is_own(run, true, i) || !handle(run, input, &error))
            continue;
        failures++;
        report_error(input, &error);
    }
    if (failures)
        say("cltrace: %zu of the %zu inputs failed", failures, count);
    return failures ? EXIT_FAILED : EXIT_DONE;
}

int batch_render(Run *run) {
    return for_each_input(run, render_input);
}

int batch_describe(Run *run) {
    return for_each_input(run, describe_input);
}
