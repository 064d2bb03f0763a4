#include "cli/views.h"

#include "cli/message.h"
#include "cli/outputs.h"

#include <cltrace/views.h>

#include <stdlib.h>

cltrace_settings view_settings(const Run *run, uint64_t number) {
    const Options *options = &run->options;
    cltrace_settings settings =
        options->camera_count ? options->cameras[number] : options->settings;
    if (options->denoise)
        settings.passes |= 1U << CLTRACE_PASS_NORMAL | 1U << CLTRACE_PASS_ALBEDO;
    if (options->turntable)
        settings.turn = 360.0 * (double)number / options->turntable;
    if (options->views)
        cltrace_settings_spread_view(&settings, number, options->views);
    // With one bit of alpha, the floor's shadow would be a black blot.
    settings.no_floor |= settings.transparent && ends_with(options->output, ".gif");
    if (options->turntable && options->spins)
        settings.light_turn = settings.turn;
    if (run->shares_samples) {
        settings.part = run->cluster.rank;
        settings.parts = run->cluster.size;
    }
    return settings;
}

cltrace_status views_write_dataset(const Run *run, const char *input, const cltrace_scene *scene,
                                   cltrace_error *error) {
    const Options *options = &run->options;
    if (!options->dataset || !run_owns(run, false, 0) || (run->shares_samples && run->cluster.rank))
        return CLTRACE_OK;
    const size_t count = view_count(options) ? view_count(options) : 1;
    cltrace_dataset_view *views = calloc(count, sizeof *views);
    bool has_memory = views;
    for (size_t i = 0; has_memory && i < count; i++) {
        Outputs outputs;
        outputs_name(options, input, i, &outputs);
        views[i] = (cltrace_dataset_view){strdup(outputs.image), view_settings(run, i)};
        has_memory = views[i].picture;
    }
    const cltrace_status status =
        has_memory
            ? cltrace_guard_write_dataset(run->guard, options->dataset, scene, views, count, error)
            : lack_memory(error);
    for (size_t i = 0; views && i < count; i++)
        free((void *)views[i].picture);
    free(views);
    return status;
}
