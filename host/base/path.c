#include "base/path.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

bool path_beside(const char *file, Span name, char *path) {
    const char *slash = span_starts_with(name, "/") ? NULL : strrchr(file, '/');
    const int folder_length = slash ? (int)(slash - file) + 1 : 0;
    return name.length < PATH_MAX && snprintf(path, PATH_MAX, "%.*s%.*s", folder_length, file,
                                              (int)name.length, name.start) < PATH_MAX;
}
