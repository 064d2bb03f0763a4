// OpenEXR files of named channels, with a note in the header.
#pragma once

#include "base/file_bytes.h"
#include "base/output_file.h"

#include <stdbool.h>

enum { MAX_CHANNELS = 16, MAX_NOTE = 512 };

typedef struct {
    const char *name;
    void *values;    // 32 bits each, in rows from the top
    uint32_t stride; // in values, from one pixel to the next
    bool is_whole;   // unsigned integers, not floats
} Channel;

typedef struct Layered {
    uint32_t width, height;
    Channel channels[MAX_CHANNELS];
    size_t count;
    char note[MAX_NOTE];
} Layered;

bool is_layered_format(const char *path);
bool layered_write(const Layered *layered, Output output, Error *error);

// With no channels, this reads only the size and the note. Otherwise it fills them, and fails if
// the size is another or one is missing. `name` is for messages.
bool layered_decode(Bytes bytes, const char *name, Layered *layered, Error *error);
