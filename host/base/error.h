// Functions that can fail return false and leave a message for the user in an Error.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_ARGUMENT,
    ERROR_INPUT,
    ERROR_OUTPUT,
    ERROR_DEVICE,
    ERROR_MEMORY,
} ErrorKind;

enum { MESSAGE_SIZE = 1024 };

typedef struct {
    ErrorKind kind;
    char message[MESSAGE_SIZE];
} Error;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Control characters become '?', so that text quoted from a file cannot steer a terminal.
void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);

// For `return FAIL(...)`. It is a macro so that static analysis sees the false.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define OUT_OF_MEMORY "out of memory; try a smaller scene or resolution"
#define FAIL_NO_MEMORY(error) FAIL(error, ERROR_MEMORY, OUT_OF_MEMORY)
#define FAIL_LEFT_OUT(error, path, package)                                                        \
    FAIL(error, ERROR_INPUT,                                                                       \
         "%s: this cltrace was built without what it needs; install %s and build again", path,     \
         package)

// Libraries report a failed allocation as a damaged file. Clear errno before calling one, and if it
// fails, this puts the error right.
void error_blame_memory(Error *error);

// Turns control characters, line ends and those of Unicode's second set among them, into '?'.
void text_make_printable(char *text);
