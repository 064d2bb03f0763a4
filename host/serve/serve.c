#include "serve/serve.h"

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/outputs.h"
#include "serve/http.h"
#include "serve/loop.h"

#include <pwd.h>
#include <unistd.h>

static void print_address(const Http *http, bool is_quiet) {
    printf("http://127.0.0.1:%u/%s/\n", http->port, http->token);
    fflush(stdout);
    if (is_quiet)
        return;
    char machine[256] = "";
    gethostname(machine, sizeof machine - 1);
    const struct passwd *user = getpwuid(geteuid());
    say("Open that address in a browser. From another machine, first run this there:");
    say("  ssh -N -L %u:127.0.0.1:%u %s%s%s", http->port, http->port, user ? user->pw_name : "",
        user ? "@" : "", machine);
    say("Ctrl-C stops the viewer.");
}

static void tell_of_compile(const char *purpose, void *exchange) {
    (void)purpose;
    exchange_note_compile(exchange);
}

static cltrace_status check_usage(const Options *options, cltrace_error *error) {
    if (options->input_count > 1)
        return refuse("serve", "it shows one input, or with --sequence one trajectory", error);
    if (options->port > UINT16_MAX)
        return refuse("--port", "it must be from 0 to 65535", error);
    return options->frames_end && options->input_count == 0
               ? refuse("--frames", "it needs a model or a particle file", error)
               : CLTRACE_OK;
}

int run_viewer(Run *run) {
    const Options *options = &run->options;
    // The server's threads use them until the process ends.
    static Exchange exchange = EXCHANGE_INITIALIZER;
    static Http http = {&exchange};
    static Viewer viewer = {&exchange};
    cltrace_error error;
    if (check_usage(options, &error) || http_start(&http, (uint16_t)options->port, &error) ||
        cltrace_device_open(options->device, &run->device, &error))
        return report_error(NULL, &error);
    interrupt_catch_aborts();
    print_warning(cltrace_device_advice(run->device));
    cltrace_device_on_compile(run->device, tell_of_compile, &exchange);
    if (viewer_open(&viewer, options, run->device, &error))
        return report_error(NULL, &error);
    print_address(&http, options->quiet);
    viewer_loop(&viewer);
}
