// A whole binary file in memory, unpacked if it is compressed.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

static inline uint32_t little_word(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

// The caller frees the data, which is NULL if this fails.
bool file_bytes(const char *path, Bytes *bytes, Error *error);
