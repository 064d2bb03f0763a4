#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    text_make_printable(error->message);
}

void error_blame_memory(Error *error) {
    if (errno == ENOMEM)
        error_set(error, ERROR_MEMORY, OUT_OF_MEMORY);
}
