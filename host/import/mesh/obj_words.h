// What the readers of OBJ and MTL share.
#pragma once

#include "base/limits.h"
#include "base/text_file.h"

// Splits a line into its first word and the rest, without its comment.
Span obj_keyword(Span *line);

// Reads from `least` to `most` numbers, and sets `count` to how many there were.
bool obj_numbers(const TextFile *file, Span rest, size_t least, size_t most, double *numbers,
                 size_t *count, Error *error);
