// The cltrace command. It uses the library through its public header alone.
#include "cli/batch.h"
#include "cli/cache_folder.h"
#include "cli/idle_options.h"
#include "cli/interrupt.h"
#include "cli/merge.h"
#include "cli/message.h"
#include "cli/picture.h"
#include "cli/progress.h"
#include "cli/tally.h"
#include "cli/trials.h"
#include "cli/views.h"
#include "serve/serve.h"

#include <unistd.h>

static int list_devices(void) {
    cltrace_device_info devices[64];
    size_t count = 0;
    cltrace_error error;
    if (cltrace_list_devices(devices, sizeof devices / sizeof *devices, &count, &error))
        return report_error(NULL, &error);
    for (size_t i = 0; i < count; i++) {
        printf("%zu: %s (%s, %s, %.1f GiB)\n", i, devices[i].name, devices[i].kind,
               devices[i].driver, (double)devices[i].memory_bytes / (1 << 30));
    }
    return EXIT_DONE;
}

static cltrace_status start_guard(Run *run, cltrace_error *error) {
    const Options *options = &run->options;
    if (cltrace_guard_create(options->inputs, options->input_count, &options->load, &run->guard,
                             error) ||
        (options->env_file && cltrace_guard_protect(run->guard, options->env_file, error)) ||
        (options->camera_file && cltrace_guard_protect(run->guard, options->camera_file, error)))
        return error->status;
    interrupt_set_guard(run->guard);
    return CLTRACE_OK;
}

// The quick checks come first, so that a mistake is told before any long work.
static cltrace_status prepare(Run *run, cltrace_error *error) {
    Options *options = &run->options;
    if (outputs_check_patterns(options, error))
        return error->status;
    if (run->cluster.size > 1 && !run->shares_samples &&
        (cltrace_is_stream(options->output) || (options->makes_movie && options->input_count <= 1)))
        return refuse(options->output, "ranks would mix their pictures; name files for stills",
                      error);
    const cltrace_settings first = view_settings(run, 0);
    const char *input = options->input_count ? options->inputs[0] : NULL;
    Outputs outputs;
    outputs_name(options, input,
                 (view_count(options) && !options->frames_end) || is_from_end(options->load.frame)
                     ? 0
                     : options->load.frame,
                 &outputs);
    // A part keeps the passes that guide the denoiser, and is denoised when it is merged.
    const bool denoises = options->denoise && !options->settings.sample_range[1];
    cltrace_outputs files = outputs_files(options, &outputs);
    files.stats = options->stats;
    if (cltrace_check_settings(&first, error) || cltrace_guard_check(run->guard, &files, error) ||
        cltrace_guard_reserve(run->guard, &(cltrace_outputs){.stats = options->stats}, error) ||
        (denoises && cltrace_denoiser_open(&run->denoiser, error)) ||
        cltrace_device_open(options->device, &run->device, error))
        return error->status;
    interrupt_catch_aborts();
    print_warning(cltrace_device_advice(run->device));
    if (!options->quiet && run->cluster.rank == 0) {
        say("Rendering on %s", cltrace_device_name(run->device));
        cltrace_device_on_compile(run->device, announce_compile, NULL);
    }
    return CLTRACE_OK;
}

static int render(Run *run, int argument_count, char **arguments) {
    const Options *options = &run->options;
    if (!cluster_join(argument_count, arguments, &run->cluster))
        return EXIT_FAILED;
    run->shares_samples =
        run->cluster.size > 1 && options->input_count <= 1 && !has_series(options);
    cltrace_error error;
    if (prepare(run, &error))
        return cluster_leave(report_error(NULL, &error), true);
    int status = batch_render(run);
    if (status != EXIT_DONE && run->shares_samples)
        return cluster_leave(status, true);
    if (tally_finish(run, &error))
        status = report_error(NULL, &error);
    return cluster_leave(run->lost_checkpoint ? EXIT_FAILED : status, false);
}

static int execute(Run *run, int argument_count, char **arguments) {
    Options *options = &run->options;
    cltrace_error error;
    if (options->help) {
        options_print_help(stdout);
        return EXIT_DONE;
    }
    if (options->version) {
        puts("cltrace " CLTRACE_VERSION);
        return EXIT_DONE;
    }
    if (!report_idle_options(options))
        return EXIT_FAILED;
    if (options->list_devices)
        return list_devices();
    if (options_complete(options, &error) || start_guard(run, &error))
        return report_error(NULL, &error);
    if (options->self_test || options->tunes || options->precompiles)
        return run_trial(options);
    if (options->merges)
        return run_merge(run);
    if (options->serves && !options->info)
        return run_viewer(run);
    return options->info ? batch_describe(run) : render(run, argument_count, arguments);
}

int main(int argument_count, char **arguments) {
    Run run = {.cluster = {0, 1}, .start = seconds_now(), .picture_start = seconds_now()};
    int status = EXIT_USAGE;
    provide_cache_folder();
    if (!interrupt_start()) {
        say("cltrace: cannot start a thread");
        status = EXIT_FAILED;
    } else if (options_parse(argument_count, arguments, &run.options)) {
        status = execute(&run, argument_count, arguments);
    } else if (!run.options.inputs || !run.options.typed) {
        status = EXIT_FAILED; // for lack of memory
    }
    if (run.is_still_loading) {
        fflush(NULL);
        _exit(status == EXIT_DONE ? EXIT_INTERRUPTED : status);
    }
    cltrace_denoiser_close(run.denoiser);
    cltrace_device_close(run.device);
    interrupt_set_guard(NULL);
    cltrace_guard_free(run.guard);
    options_free(&run.options);
    return status == EXIT_DONE && interrupt_is_raised() ? EXIT_INTERRUPTED : status;
}
