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

Span path_compression(const char *path) {
    const char *dot = strrchr(path, '.');
    return span_of(dot && span_is_among(span_of(dot), ".gz .bz2 .xz .zst") ? dot : "");
}

Span path_extension(const char *path) {
    Span name = span_of(path);
    name.length -= path_compression(path).length;
    size_t start = name.length;
    while (start > 0 && name.start[start - 1] != '.' && name.start[start - 1] != '/')
        start--;
    return span_slice(name, start > 0 && name.start[start - 1] == '.' ? start : name.length,
                      SIZE_MAX);
}

Span format_name(const char *path, const char *given) {
    return given ? span_slice(span_of(given), given[0] == '.', SIZE_MAX) : path_extension(path);
}

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
