// Text and number input. Nothing here depends on the locale of the calling program.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A stretch of someone else's string, with no terminator.
typedef struct {
    const char *start;
    size_t length;
} Span;

// The arguments for "%.*s", cut to a length that suits a message.
#define SPAN_ARGS(span) (int)((span).length < 60 ? (span).length : 60), (span).start

Span span_of(const char *text);
static inline Span span_trim(Span span);
static inline Span span_trim_start(Span span);
Span span_without_bom(Span span);
// Without the double quotes around it, if it has them.
Span span_unquote(Span span);
// Shorter, or empty, where the span ends early.
static inline Span span_slice(Span span, size_t offset, size_t length);
// Takes the next word from `rest`. It is empty when none is left.
static inline Span span_next_word(Span *rest);
// Takes the text before the next `separator` from `rest`, and drops the separator.
Span span_next_field(Span *rest, char separator);

// These ignore the case of ASCII letters.
static inline bool span_is(Span span, const char *word);
// `words` are separated by spaces.
bool span_is_among(Span span, const char *words);
static inline bool span_starts_with(Span span, const char *prefix);
bool span_ends_with(Span span, const char *suffix);
// The text after the first `needle`. Its start is NULL if there is none.
Span span_after(Span span, const char *needle);

// The whole span must be one finite number. Fortran's exponent, as in 1.5D0, is allowed.
bool span_to_double(Span span, double *value);
// The format and arguments of a message about a word that is no number.
#define NOT_A_NUMBER(word)                                                                         \
    "expected a number%s, but found \"%.*s\"",                                                     \
        span_after(word, ",").start ? " with a decimal point and no comma" : "", SPAN_ARGS(word)
bool span_to_count(Span span, uint64_t *value);

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// The entry of a NULL-terminated list that takes the fewest edits to reach from `word`.
const char *nearest_word(const char *word, const char *const *known);

// Adds to the string in `buffer` as much as fits.
void text_append(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Readers call these for every word of a large file.

static inline bool is_space(char c) {
    return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
}

static inline int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline Span span_slice(Span span, size_t offset, size_t length) {
    offset = count_min(offset, span.length);
    return (Span){span.start + offset, count_min(length, span.length - offset)};
}

static inline Span span_trim_start(Span span) {
    while (span.length > 0 && is_space(span.start[0]))
        span = (Span){span.start + 1, span.length - 1};
    return span;
}

static inline Span span_trim(Span span) {
    span = span_trim_start(span);
    while (span.length > 0 && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

static inline Span span_next_word(Span *rest) {
    *rest = span_trim_start(*rest);
    Span word = {rest->start, 0};
    while (word.length < rest->length && !is_space(word.start[word.length]))
        word.length++;
    *rest = span_slice(*rest, word.length, SIZE_MAX);
    return word;
}

static inline bool span_starts_with(Span span, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == span.length || lower_case(span.start[i]) != lower_case(prefix[i]))
            return false;
    }
    return true;
}

static inline bool span_is(Span span, const char *word) {
    return span_starts_with(span, word) && span.length == strlen(word);
}
