// Streams a UTF-8 text file, plain or gzipped, without its byte-order mark.
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *path;
    uint64_t line_number; // of the line last read
    bool failed;          // reading stopped on an error, not at the end
    struct gzFile_s *file;
    char *buffer;
    size_t next, end;
    bool at_end;
} TextFile;

// Close the file even if this fails.
bool text_file_open(TextFile *file, const char *path, Error *error);
void text_file_close(TextFile *file);

// Returns false at the end of the file, or with `failed` set. The text lasts until the next
// call. Lines end in LF, CRLF or CR.
bool text_file_line(TextFile *file, Span *line, Error *error);

// Makes the line just read the next one again.
void text_file_unread(TextFile *file, Span line);

// Sets an error that names the file and the line last read.
void text_file_error(const TextFile *file, Error *error, const char *format, ...) PRINTF_LIKE(3);
#define FAIL_AT_LINE(...) (text_file_error(__VA_ARGS__), false)

// Reads a word of the current line as a number within `limit` of zero.
bool text_file_number(const TextFile *file, Span word, double limit, double *value, Error *error);

bool check_is_text(Span bytes, const char *path, Error *error);
