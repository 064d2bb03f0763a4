// What the readers of OBJ and MTL share.
#pragma once

#include "base/text_file.h"
#include "import/common/model.h"

// Splits a line into its first word and the rest, without its comment.
Span obj_keyword(Span *line);

// Reads from `least` to `most` numbers, and sets `count` to how many there were.
bool obj_numbers(const TextFile *file, Span rest, size_t least, size_t most, double *numbers,
                 size_t *count, Error *error);

// Adds the library's materials to the scene, and their indices to `by_name`. Those from the index
// `first_kept` on, of the libraries before it on the line, keep their names. Adds to `line_count`.
bool read_mtl(Model *model, const char *path, size_t first_kept, NameTable *by_name,
              uint64_t *line_count);
