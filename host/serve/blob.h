// Bytes in memory, which are written as a stream.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char *data; // with a zero after the last
    size_t size;
} Blob;

// NULL for lack of memory.
static inline FILE *blob_open(Blob *blob) {
    *blob = (Blob){0};
    return open_memstream(&blob->data, &blob->size);
}

// `stream` may be NULL. Unless `is_complete` and all was written, it leaves the blob without data.
static inline bool blob_close(Blob *blob, FILE *stream, bool is_complete) {
    const bool is_sound = stream && !ferror(stream);
    if (!stream || fclose(stream) != 0 || !is_sound || !is_complete) {
        free(blob->data);
        *blob = (Blob){0};
    }
    return blob->data;
}
