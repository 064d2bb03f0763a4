#pragma once

#include "import/common/model.h"

// What follows a # may be a comment or the rest of a name, so a material goes by both.
typedef struct {
    NameTable exact, without_comment;
} MaterialNames;

// Leaves `index` alone if the name is not there.
bool mtl_find(const MaterialNames *names, Span name, uint32_t *index);

// Adds the library's materials to the scene, and their indices to `by_name`. Those from the index
// `first_kept` on, of the libraries before it on the line, keep their names. Adds to `line_count`.
bool read_mtl(Model *model, const char *path, size_t first_kept, MaterialNames *by_name,
              uint64_t *line_count);
