#pragma once

#include "base/text.h"

// Where `name` leads from the folder of `file`. `path` has room for PATH_MAX; false if that is too
// little.
bool path_beside(const char *file, Span name, char *path);

// Without its dot, and without a ".gz" after it.
Span path_extension(const char *path);

// What follows the last slash.
const char *path_file_name(const char *path);
