// Finds the letter case that a path has on disk.
#pragma once

#include "base/array.h"
#include "base/name_table.h"

// The folders that have been listed so far. Zeroed, it has none.
typedef struct {
    NameTable places; // in `names`, by the folder and the name in lower case
    ARRAY(char) names;
} Spellings;

// Changes each part of the path, from `start` on, that is there only in another case.
bool spellings_correct(Spellings *spellings, char *path, size_t start, Error *error);
void spellings_free(Spellings *spellings);
