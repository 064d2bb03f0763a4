#include "api/handles.h"
#include "base/text.h"

#include <stdio.h>

cltrace_status api_result(bool ok, const Error *cause, cltrace_error *error) {
    static const cltrace_status statuses[] = {
        [ERROR_ARGUMENT] = CLTRACE_BAD_ARGUMENT, [ERROR_INPUT] = CLTRACE_BAD_INPUT,
        [ERROR_OUTPUT] = CLTRACE_CANNOT_WRITE,   [ERROR_DEVICE] = CLTRACE_DEVICE_FAILED,
        [ERROR_MEMORY] = CLTRACE_OUT_OF_MEMORY,
    };
    const cltrace_status status = ok ? CLTRACE_OK : statuses[cause->kind];
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s", ok ? "" : cause->message);
    }
    return status;
}

cltrace_status api_null_argument(const char *function, cltrace_error *error) {
    Error cause;
    error_set(&cause, ERROR_ARGUMENT, "%s was given a null pointer", function);
    api_result(false, &cause, error);
    return CLTRACE_BAD_ARGUMENT;
}

bool api_has_paths(const char *const *paths, size_t count) {
    bool has_all = paths || count == 0;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = paths[i] != NULL;
    return has_all;
}

void cltrace_make_printable(char *text) {
    if (text)
        text_make_printable(text);
}

const char *cltrace_version(void) {
    return CLTRACE_VERSION;
}
