#include "cli/trials.h"

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/progress.h"

#include <unistd.h>

static void on_progress(double share_done, void *bar) {
    progress_draw(share_done, bar);
}

static int print_result(bool agrees, const char *text) {
    fputs(text, stdout);
    return agrees ? EXIT_DONE : EXIT_FAILED;
}

static int self_test(cltrace_device *device, const Options *options) {
    cltrace_self_test result;
    cltrace_error error;
    return cltrace_device_self_test(device, &options->settings, &result, &error)
               ? report_error(NULL, &error)
               : print_result(result.agrees, result.text);
}

static int tune(cltrace_device *device, const Options *options) {
    ProgressBar bar = {.start = seconds_now()};
    cltrace_settings settings = options->settings;
    settings.progress = !options->quiet && isatty(STDERR_FILENO) ? on_progress : NULL;
    settings.progress_context = &bar;
    cltrace_tuning result;
    cltrace_error error;
    const bool failed = cltrace_device_tune(device, &settings, &result, &error);
    progress_erase(&bar);
    return failed ? report_error(NULL, &error) : print_result(result.agrees, result.text);
}

static int precompile(cltrace_device *device, const Options *options) {
    cltrace_error error;
    interrupt_catch_aborts();
    cltrace_device_on_compile(device, options->quiet ? NULL : announce_compile, NULL);
    return cltrace_device_precompile(device, &options->settings, &error)
               ? report_error(NULL, &error)
               : EXIT_DONE;
}

int run_trial(const Options *options) {
    cltrace_device *device = NULL;
    cltrace_error error;
    if (cltrace_device_open(options->device, &device, &error))
        return report_error(NULL, &error);
    print_warning(cltrace_device_advice(device));
    // Said first, in case the driver takes the process down.
    if (!options->quiet)
        say("%s %s",
            options->tunes       ? "Tuning"
            : options->self_test ? "Testing"
                                 : "Preparing",
            cltrace_device_name(device));
    const int status = (options->tunes       ? tune
                        : options->self_test ? self_test
                                             : precompile)(device, options);
    cltrace_device_close(device);
    return status;
}
