// What the command says on standard error.
#pragma once

#include <cltrace/command.h>

// One line. Files' names may be anyone's, so control characters become '?'.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
// `message` may be NULL.
void print_warning(const char *message);
// Prints the error, after the subject if it does not name that, and returns its exit status.
int report_error(const char *subject, const cltrace_error *error);
// Under --strict, makes an error of a warning.
cltrace_status refuse_strictly(const char *warning, cltrace_error *error);
