// Streams a UTF-8 text file, plain or compressed, without its byte-order mark.
#pragma once

#include "base/input_stream.h"
#include "base/text.h"

typedef struct {
    const char *path;
    uint64_t line_number;  // of the line last read
    bool failed;           // reading stopped on an error, not at the end
    uint64_t earlier_line; // which messages name instead, unless it is 0
    Error warning;         // the first about the file, for its reader to set
    InputStream *file;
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

// Of the next line, in bytes.
uint64_t text_file_position(const TextFile *file);
// Goes forward to a line, and takes `line_number` for that of the one before it.
bool text_file_skip_to(TextFile *file, uint64_t position, uint64_t line_number, Error *error);

// What has been fetched of the lines to come, which is up to a mebibyte. The last may be cut short.
Span text_file_peek(const TextFile *file);
// For a reader that has kept a line: messages name that one until another is read.
void text_file_look_back(TextFile *file, uint64_t line_number);

// Sets an error that names the file and the line last read.
void text_file_error(const TextFile *file, Error *error, const char *format, ...) PRINTF_LIKE(3);
#define FAIL_AT_LINE(...) (text_file_error(__VA_ARGS__), false)

// Reads a word of the current line as a number within `limit` of zero.
bool text_file_number(const TextFile *file, Span word, double limit, double *value, Error *error);

bool check_is_text(Span bytes, const char *path, Error *error);
