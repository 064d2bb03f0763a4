#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void text_make_printable(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7F)
            *c = '?';
    }
}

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
