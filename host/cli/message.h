// What the command says on standard error.
#pragma once

#include <cltrace/command.h>

// One line. Files' names may be anyone's, so control characters become '?'.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
// `message` may be NULL.
void print_warning(const char *message);
// For cltrace_device_on_compile.
void announce_compile(const char *purpose, void *unused);
// Prints the error, after the subject if it does not name that, and returns its exit status.
int report_error(const char *subject, const cltrace_error *error);
// Prints it, or under --strict makes an error of it. `warning` may be NULL.
cltrace_status heed_warning(const char *warning, bool is_strict, cltrace_error *error);
cltrace_status lack_memory(cltrace_error *error);
