#include "cli/message.h"

#include "cli/interrupt.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Another thread may be showing its progress on this line.
static const char *fresh_line(void) {
    return isatty(STDERR_FILENO) ? "\r\033[K" : "";
}

void say(const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    cltrace_make_printable(line);
    fprintf(stderr, "%s%s\n", fresh_line(), line);
}

void print_warning(const char *message) {
    if (message)
        say("cltrace: warning: %s", message);
}

void announce_compile(const char *purpose, void *unused) {
    (void)unused;
    say("Compiling the kernels for %s; later runs find them in the cache", purpose);
}

int report_error(const char *subject, const cltrace_error *error) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s", subject ? subject : "");
    cltrace_make_printable(name);
    const bool is_named = strstr(error->message, name);
    // Not through say, since a compiler's log has several lines.
    fprintf(stderr, "%scltrace: %s%s%s\n", fresh_line(), is_named ? "" : name, is_named ? "" : ": ",
            error->message);
    return error->status == CLTRACE_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

cltrace_status heed_warning(const char *warning, bool is_strict, cltrace_error *error) {
    if (!warning || !is_strict) {
        print_warning(warning);
        return CLTRACE_OK;
    }
    snprintf(error->message, sizeof error->message, "%.990s (an error under --strict)", warning);
    return error->status = CLTRACE_BAD_INPUT;
}

cltrace_status lack_memory(cltrace_error *error) {
    *error = (cltrace_error){CLTRACE_OUT_OF_MEMORY, "out of memory"};
    return error->status;
}
