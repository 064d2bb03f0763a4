#pragma once

#include "base/text.h"

// Where `name` leads from the folder of `file`. `path` has room for PATH_MAX; false if that is too
// little.
bool path_beside(const char *file, Span name, char *path);
