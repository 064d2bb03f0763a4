// Knows every file of a job, and keeps what is written off what is read.
#pragma once

#include "base/name_table.h"
#include "base/temporary.h"
#include "import/import.h"

typedef enum {
    WRITES_PICTURE,
    WRITES_MERGED_PICTURE,
    WRITES_PASS,
    WRITES_CAMERA,
    WRITES_CHECKPOINT,
    WRITES_STATS,
} Writes;

typedef struct {
    char path[PATH_MAX];
    Writes writes;
} PlannedFile;

typedef struct {
    const char *const *inputs;
    size_t input_count;
    cltrace_load_options options;
    Temporaries temporaries;

    pthread_mutex_t lock; // for the rest
    NameTable read;       // the identity of each file, and which input names it
    NameTable reserved;   // the place of each output, and what is written there
    bool has_read_all_names;
} Guard;

#define NO_INPUT UINT32_MAX

// The inputs and the options' strings must outlive it. Free it even if this fails.
bool guard_create(Guard *guard, const char *const *inputs, size_t count,
                  cltrace_load_options options, Error *error);
void guard_free(Guard *guard);

bool guard_protect(Guard *guard, const char *path, Error *error);
// Fails if the input names an output that is reserved, since it would be drawn with that.
bool guard_protect_named(Guard *guard, uint32_t input, const NameTable *named, Error *error);

// Whether the files can be written, and replace neither each other nor one that is known to be
// read. It changes nothing.
bool guard_check(Guard *guard, const PlannedFile *files, size_t count, Error *error);
// The same, but before a file is replaced it learns what every input names. No later output may
// then take these places.
bool guard_reserve(Guard *guard, const PlannedFile *files, size_t count, Error *error);
