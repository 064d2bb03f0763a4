// The self-test, the tuner, and compiling ahead.
#include "api/handles.h"
#include "base/clock.h"
#include "trial/precompile.h"
#include "trial/self_test.h"
#include "trial/tune.h"

#include <sys/utsname.h>

typedef bool Trial(Engine *engine, Device *device, const cltrace_settings *settings, Layout wish,
                   Report *report, Error *error);

static bool self_test(Engine *engine, Device *device, const cltrace_settings *settings, Layout wish,
                      Report *report, Error *error) {
    (void)settings;
    Layout forms[SCENE_KIND_COUNT];
    for (SceneKind kind = 0; kind < SCENE_KIND_COUNT; kind++)
        forms[kind] = tuned_form(device, kind, wish);
    return self_test_device(engine, device, forms, report, error);
}

// The winners are saved only if they pass the self-test too.
static bool tune(Engine *engine, Device *device, const cltrace_settings *settings, Layout wish,
                 Report *report, Error *error) {
    const TuneProgress progress = {settings->progress, settings->progress_context};
    Layout best[SCENE_KIND_COUNT];
    bool has_best = false;
    Report winners = {report->text, report->size, true};
    if (!tune_device(engine, device, wish, progress, best, &has_best, report, error) ||
        (has_best && !self_test_device(engine, device, best, &winners, error)))
        return false;
    char path[PATH_MAX];
    Error cause = {.message = "no form is known to be right"};
    const bool is_saved = has_best && winners.agrees && tuning_save(device, best, path, &cause);
    REPORT(report, "%s %s\n",
           is_saved ? "Saved in" : "Not saved:", is_saved ? path : cause.message);
    report->agrees &= is_saved;
    return true;
}

static cltrace_status run_trial(Trial *trial, cltrace_device *device,
                                const cltrace_settings *settings, Report *report,
                                cltrace_error *error) {
    const double start = clock_seconds();
    const cltrace_settings defaults = cltrace_default_settings();
    settings = settings ? settings : &defaults;
    report->text[0] = '\0';
    struct utsname system = {0};
    uname(&system);
    REPORT(report,
           "cltrace " CLTRACE_VERSION " on %s %s %s, built by the C compiler " __VERSION__ "\n",
           system.sysname, system.release, system.machine);
    Error cause;
    bool ok = drivers_check_process(&cause) && settings_check(settings, &cause) &&
              (device->count > 0 ||
               FAIL(&cause, ERROR_ARGUMENT,
                    "a device is checked against the reference; choose an OpenCL device"));
    for (size_t i = 0; ok && i < device->count; i++) {
        report_device(report, device_info(device->opencl[i]));
        ok = trial(device->engine, device->opencl[i], settings, layout_of_settings(settings),
                   report, &cause);
    }
    report->agrees &= ok;
    REPORT(report, "%s, in %ld s.\n", report->agrees ? "Passed" : "Failed",
           lrint(ceil(clock_seconds() - start)));
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_device_self_test(cltrace_device *device, const cltrace_settings *settings,
                                        cltrace_self_test *result, cltrace_error *error) {
    if (!device || !result)
        return api_null_argument(__func__, error);
    Report report = {result->text, sizeof result->text, true};
    const cltrace_status status = run_trial(self_test, device, settings, &report, error);
    result->agrees = report.agrees;
    return status;
}

cltrace_status cltrace_device_tune(cltrace_device *device, const cltrace_settings *settings,
                                   cltrace_tuning *result, cltrace_error *error) {
    if (!device || !result)
        return api_null_argument(__func__, error);
    Report report = {result->text, sizeof result->text, true};
    const cltrace_status status = run_trial(tune, device, settings, &report, error);
    result->agrees = report.agrees;
    return status;
}

cltrace_status cltrace_device_precompile(cltrace_device *device, const cltrace_settings *settings,
                                         cltrace_error *error) {
    if (!device)
        return api_null_argument(__func__, error);
    const cltrace_settings defaults = cltrace_default_settings();
    settings = settings ? settings : &defaults;
    Error cause;
    bool ok = drivers_check_process(&cause) && settings_check(settings, &cause);
    for (size_t i = 0; ok && i < device->count; i++)
        ok = precompile_device(device->engine, device->opencl[i], settings, &cause);
    return api_result(ok, &cause, error);
}
