// An image as named channels, and a note.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
