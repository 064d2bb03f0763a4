// Writes files whole or not at all: each into a temporary file beside it, which then takes its
// name. A stream, a pipe or a device is written directly.
#pragma once

#include "base/error.h"
#include "base/temporary.h"

#include <stdio.h>

enum { MAX_GROUPED_FILES = 8 };

typedef struct {
    char target[PATH_MAX];
    Temporary fresh, old;
} Replacement;

// Files that are replaced together. Start with only `temporaries` set, which may be NULL.
typedef struct {
    Temporaries *temporaries;
    Replacement files[MAX_GROUPED_FILES];
    size_t count;
} OutputGroup;

typedef struct {
    const char *path;
    OutputGroup *group; // with NULL, the file is replaced at once
    FILE *stream;       // if it is set, this takes the bytes, and the path only tells their format
} Output;

// Returns false if it could not write everything.
typedef bool (*OutputWriter)(FILE *stream, const void *content);

bool output_write(Output output, OutputWriter writer, const void *content, Error *error);
// If `is_complete`, replaces all the group's files, in the order of writing, or none. The last is
// never absent meanwhile. Leaves the group empty.
bool output_group_finish(OutputGroup *group, bool is_complete, Error *error);

// Whether output_write can be expected to work. Changes nothing.
bool output_check(const char *path, Temporaries *temporaries, Error *error);
