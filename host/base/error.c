#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    for (char *c = error->message; *c; c++) {
        if (((unsigned char)*c < ' ' && *c != '\n') || *c == '\x7F')
            *c = '?';
    }
}
