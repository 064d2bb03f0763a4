#include "base/text_file.h"

#include "base/array.h"
#include "base/file_bytes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Also the longest line.
enum { BUFFER_SIZE = 1 << 20 };

bool check_is_text(Span bytes, const char *path, Error *error) {
    return !memchr(bytes.start, '\0', bytes.length) ||
           FAIL(error, ERROR_INPUT,
                "%s: it holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text", path);
}

static bool refill(TextFile *file, Error *error) {
    file->end -= file->next;
    memmove(file->buffer, file->buffer + file->next, file->end);
    file->next = 0;
    char *fresh = file->buffer + file->end;
    size_t count = 0;
    file->failed = true;
    if (!input_read(file->file, fresh, BUFFER_SIZE - file->end, &count, error) ||
        !input_check_growth(file->file, STREAM_ALLOWANCE, error) ||
        !check_is_text((Span){fresh, count}, file->path, error))
        return false;
    file->failed = false;
    file->end += count;
    file->buffer[file->end] = '\0';
    file->at_end = file->end < BUFFER_SIZE;
    return true;
}

bool text_file_open(TextFile *file, const char *path, Error *error) {
    *file = (TextFile){.path = path, .buffer = malloc(BUFFER_SIZE + 1)};
    if (!file->buffer)
        return FAIL_NO_MEMORY(error);
    file->file = input_open(path, error);
    if (!file->file || !refill(file, error))
        return false;
    file->next = file->end - span_without_bom((Span){file->buffer, file->end}).length;
    return true;
}

void text_file_close(TextFile *file) {
    input_close(file->file);
    free(file->buffer);
}

bool text_file_line(TextFile *file, Span *line, Error *error) {
    size_t stop = 0;
    file->earlier_line = 0;
    for (;;) {
        stop = file->next + strcspn(file->buffer + file->next, "\r\n");
        // The byte after the line end must be here too: it may be the LF of a CRLF.
        if (stop + 1 < file->end || file->at_end)
            break;
        if (file->next == 0) {
            file->line_number++;
            file->failed = true;
            return FAIL_AT_LINE(file, error, "the line is longer than the limit of 1 MiB");
        }
        if (!refill(file, error))
            return false;
    }
    if (file->next == file->end)
        return false;
    *line = (Span){file->buffer + file->next, stop - file->next};
    const bool is_crlf = file->buffer[stop] == '\r' && file->buffer[stop + 1] == '\n';
    file->next = count_min(stop + (is_crlf ? 2 : 1), file->end);
    file->line_number++;
    return true;
}

void text_file_unread(TextFile *file, Span line) {
    file->next = (size_t)(line.start - file->buffer);
    file->line_number--;
}

uint64_t text_file_position(const TextFile *file) {
    return input_position(file->file) - (file->end - file->next);
}

bool text_file_skip_to(TextFile *file, uint64_t position, uint64_t line_number, Error *error) {
    const uint64_t fetched = input_position(file->file);
    file->line_number = line_number;
    file->next = file->end - (fetched - count_min(position, fetched));
    return position <= fetched ||
           (input_skip(file->file, position - fetched, &(bool){0}, error) && refill(file, error));
}

Span text_file_peek(const TextFile *file) {
    return (Span){file->buffer + file->next, file->end - file->next};
}

void text_file_look_back(TextFile *file, uint64_t line_number) {
    file->earlier_line = line_number;
}

void text_file_error(const TextFile *file, Error *error, const char *format, ...) {
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_INPUT, "%s:%" PRIu64 ": %s", file->path,
              file->earlier_line ? file->earlier_line : file->line_number, problem);
}

bool text_file_number(const TextFile *file, Span word, double limit, double *value, Error *error) {
    if (!span_to_double(word, value))
        return FAIL_AT_LINE(file, error, NOT_A_NUMBER(word));
    return (*value >= -limit && *value <= limit) ||
           FAIL_AT_LINE(file, error, "%g is beyond the limit of %g", *value, limit);
}
