// Reads a file's bytes in order, unpacked. gzip is known by its content, and bzip2, xz and zstd by
// the ending of the name.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct InputStream InputStream;

// NULL if it fails. The path must last until it is closed.
InputStream *input_open(const char *path, Error *error);
void input_close(InputStream *stream);
// `*count` is less than `size` only at the end.
bool input_read(InputStream *stream, void *buffer, size_t size, size_t *count, Error *error);
// Moves on by `size` bytes: by seeking in a plain file, else by reading. `*is_whole` tells whether
// there were so many.
bool input_skip(InputStream *stream, uint64_t size, bool *is_whole, Error *error);
// How many bytes have been read or skipped.
uint64_t input_position(const InputStream *stream);
// Refuses a decompression bomb, once it has given `allowance` bytes more than a real file could.
bool input_check_growth(InputStream *stream, int64_t allowance, Error *error);

// For readers that keep no bytes. Small, since what was read by then may have become many times as
// much memory.
enum { STREAM_ALLOWANCE = 3 << 20 };
