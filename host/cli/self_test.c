#include "cli/self_test.h"

#include "cli/interrupt.h"
#include "cli/message.h"

int self_test(const Options *options) {
    cltrace_device *device = NULL;
    cltrace_error error;
    cltrace_self_test result;
    if (cltrace_device_open(options->device, &device, &error))
        return report_error(NULL, &error);
    print_warning(cltrace_device_advice(device));
    // Said first, in case the driver takes the process down.
    if (!options->quiet)
        say("Testing %s", cltrace_device_name(device));
    const bool failed = cltrace_device_self_test(device, &options->settings, &result, &error);
    cltrace_device_close(device);
    if (failed)
        return report_error(NULL, &error);
    fputs(result.text, stdout);
    return result.agrees ? EXIT_DONE : EXIT_FAILED;
}
