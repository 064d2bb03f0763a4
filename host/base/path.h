#pragma once

#include "base/text.h"

// Where `name` leads from the folder of `file`. `path` has room for PATH_MAX; false if that is too
// little.
bool path_beside(const char *file, Span name, char *path);

// The ending of a compressed file with its dot, such as ".gz". It is empty for others.
Span path_compression(const char *path);
// Without its dot, and without such an ending after it.
Span path_extension(const char *path);
// The extension, unless a name is given in its place.
Span format_name(const char *path, const char *given);

// What follows the last slash.
const char *path_file_name(const char *path);
