// What the public functions share. They check their arguments, and hand on.
#pragma once

#include "output/guard.h"
#include "render/renderer.h"

#include <cltrace/command.h>

struct cltrace_guard {
    Guard guard;
};

// Turns the outcome of an internal call into a status, and hands over its message.
cltrace_status api_result(bool ok, const Error *cause, cltrace_error *error);
cltrace_status api_null_argument(const char *function, cltrace_error *error);
bool api_has_paths(const char *const *paths, size_t count);

bool api_write_stats(const cltrace_stats *stats, const cltrace_picture_record *pictures,
                     size_t count, Output output, Error *error);
