// What the readers of OBJ and MTL share.
#pragma once

#include "base/limits.h"
#include "base/text_file.h"

Span obj_without_comment(Span line);
// Splits a line into its first word and the rest, without its comment.
Span obj_keyword(Span *line);
// Names such as "Material #25" look like comments. This extends `start`, which lies in the whole
// `line`, up to a # that stands alone.
Span obj_name(Span start, Span line);
// The same, unless `start` has an extension already.
Span obj_file_name(Span start, Span line);

typedef struct {
    size_t least, most;
    size_t finite; // after these, one that the exporter failed to compute is NaN
} NumberCounts;

// Sets `count` to how many there were.
bool obj_numbers(const TextFile *file, Span rest, NumberCounts wanted, double *numbers,
                 size_t *count, Error *error);
