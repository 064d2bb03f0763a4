// Libraries that are loaded only when they are needed, and then stay loaded.
#pragma once

#include <stddef.h>

// Takes it from the system, or from the folder lib of that prefix under the home folder. Fills
// `functions` with a pointer for each name. Returns NULL, or what went wrong.
const char *optional_library_load(const char *file, const char *prefix, const char *const *names,
                                  size_t count, void *functions);
