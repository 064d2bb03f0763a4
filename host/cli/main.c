// The cltrace command. It uses the library through its public header alone.
#include "cli/options.h"
#include "cli/outputs.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

typedef struct {
    Options options;
    double start;
    const char *pattern; // of the output's name
    char output[PATH_MAX];
    cltrace_stats sum; // over the frames
    cltrace_sequence *sequence;
    cltrace_scene *scene;
    cltrace_device *device;
    cltrace_image *image;
    cltrace_error error;
} Run;

static cltrace_status list_devices(cltrace_error *error) {
    cltrace_device_info devices[64];
    size_t count = 0;
    if (cltrace_list_devices(devices, sizeof devices / sizeof *devices, &count, error))
        return error->status;
    for (size_t i = 0; i < count; i++) {
        printf("%zu: %s (%s, %s, %.1f GiB)\n", i, devices[i].name, devices[i].kind,
               devices[i].driver, (double)devices[i].memory_bytes / (1 << 30));
    }
    return CLTRACE_OK;
}

static cltrace_status load_scene(Run *run) {
    const Options *options = &run->options;
    cltrace_status status = CLTRACE_OK;
    if (run->sequence)
        status = cltrace_sequence_next(run->sequence, &run->scene, &run->error);
    else if (options->input)
        status = cltrace_scene_load(options->input, &options->load, &run->scene, &run->error);
    else
        status = cltrace_scene_demo(&run->scene, &run->error);
    if (status)
        return status;
    if (options->env_file &&
        cltrace_scene_load_environment(run->scene, options->env_file, &run->error))
        return run->error.status;
    for (size_t i = 0; cltrace_scene_warning(run->scene, i); i++)
        fprintf(stderr, "cltrace: warning: %s\n", cltrace_scene_warning(run->scene, i));
    return CLTRACE_OK;
}

static cltrace_status render_scene(Run *run) {
    const bool is_first = run->sum.samples == 0;
    if (is_first && cltrace_device_advice(run->device))
        fprintf(stderr, "cltrace: warning: %s\n", cltrace_device_advice(run->device));
    if (is_first && !run->options.quiet)
        fprintf(stderr, "Rendering on %s\n", cltrace_device_name(run->device));
    ProgressBar bar = {0};
    cltrace_settings settings = run->options.settings;
    if (!run->options.quiet && isatty(STDERR_FILENO)) {
        settings.progress = progress_draw;
        settings.progress_context = &bar;
    }
    const cltrace_status status =
        cltrace_render(run->device, run->scene, &settings, &run->image, &run->error);
    progress_erase(&bar);
    return status;
}

static void print_summary(const Run *run, const cltrace_stats *stats) {
    if (stats->dropped_samples) {
        fprintf(stderr, "cltrace: warning: %" PRIu64 " samples were not finite and were left out\n",
                stats->dropped_samples);
    }
    if (run->options.quiet)
        return;
    const cltrace_pixels pixels = cltrace_image_pixels(run->image, CLTRACE_PASS_COLOR);
    fprintf(stderr, "Wrote %s (%ux%u, %u samples) in %.2f s, at %.1f million rays a second\n",
            run->options.output, pixels.width, pixels.height, stats->samples, stats->seconds.total,
            (double)stats->rays / stats->seconds.render / 1e6);
    if (!run->options.verbose)
        return;
    fprintf(stderr, "Seconds: load %.3f, build %.3f, compile %.3f, render %.3f, write %.3f\n",
            stats->seconds.load, stats->seconds.build, stats->seconds.compile,
            stats->seconds.render, stats->seconds.write);
    fprintf(stderr, "Node width %u, leaf width %u, group size %u, %.1f MiB on the device\n",
            stats->node_width, stats->leaf_width, stats->group_size,
            (double)stats->device_bytes / (1 << 20));
}

static cltrace_status write_results(Run *run) {
    const double start = seconds_now();
    if (outputs_write_images(&run->options, run->image, &run->error))
        return run->error.status;
    cltrace_stats stats = cltrace_image_stats(run->image);
    stats.seconds.write = seconds_now() - start;
    stats.seconds.total = seconds_now() - run->start;
    print_summary(run, &stats);
    stats.rays += run->sum.rays;
    stats.dropped_samples += run->sum.dropped_samples;
    stats.seconds.load += run->sum.seconds.load;
    stats.seconds.build += run->sum.seconds.build;
    stats.seconds.compile += run->sum.seconds.compile;
    stats.seconds.render += run->sum.seconds.render;
    stats.seconds.write += run->sum.seconds.write;
    run->sum = stats;
    return CLTRACE_OK;
}

static bool render_frames(Run *run) {
    const Options *options = &run->options;
    if (options->frames_end &&
        cltrace_sequence_open(options->input, &options->load, options->frames_end, &run->sequence,
                              &run->error))
        return false;
    const uint64_t count =
        run->sequence ? cltrace_sequence_end(run->sequence) - options->load.frame : 1;
    for (uint64_t i = 0; i < count; i++) {
        outputs_name(run->pattern, options->load.frame + i, run->output, sizeof run->output);
        if (load_scene(run) || render_scene(run) || write_results(run))
            return false;
        cltrace_image_free(run->image);
        cltrace_scene_free(run->scene);
        run->image = NULL;
        run->scene = NULL;
    }
    return !options->stats || !cltrace_stats_write(&run->sum, options->stats, &run->error);
}

// The quick checks come first, so that a mistake is told before any long work.
static bool execute(Run *run) {
    Options *options = &run->options;
    cltrace_error *error = &run->error;
    if (options->list_devices)
        return !list_devices(error);
    if (cltrace_check_settings(&options->settings, error))
        return false;
    if (options->info)
        return !load_scene(run) && !cltrace_scene_write_info(run->scene, "-", error);
    run->pattern = options->output;
    options->output = run->output;
    const bool is_numbered =
        outputs_name(run->pattern, options->load.frame, run->output, sizeof run->output);
    if (options->frames_end &&
        (!options->input || !(is_numbered || strcmp(run->pattern, "-") == 0))) {
        *error =
            (cltrace_error){CLTRACE_BAD_ARGUMENT, "--frames needs a particle file, and #### in the "
                                                  "output's name, as in -o frame####.png"};
        return false;
    }
    return !outputs_check(options, error) &&
           !cltrace_device_open(options->device, &run->device, error) && render_frames(run);
}

int main(int argument_count, char **arguments) {
    Run run = {.start = seconds_now()};
    if (!options_parse(argument_count, arguments, &run.options))
        return EXIT_USAGE;
    if (run.options.help) {
        options_print_help(stdout);
        return EXIT_DONE;
    }
    if (run.options.version) {
        puts("cltrace " CLTRACE_VERSION);
        return EXIT_DONE;
    }
    const bool ok = execute(&run);
    if (!ok)
        fprintf(stderr, "cltrace: %s\n", run.error.message);
    cltrace_image_free(run.image);
    cltrace_device_close(run.device);
    cltrace_scene_free(run.scene);
    cltrace_sequence_close(run.sequence);
    if (ok)
        return EXIT_DONE;
    return run.error.status == CLTRACE_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}
