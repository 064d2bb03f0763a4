#pragma once

#include "import/common/model.h"

// Adds the library's materials to the scene, and their indices to `by_name`. Those from the index
// `first_kept` on, of the libraries before it on the line, keep their names. Adds to `line_count`.
bool read_mtl(Model *model, const char *path, size_t first_kept, NameTable *by_name,
              uint64_t *line_count);
