#include "base/text.h"

#include "base/array.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

Span span_slice(Span span, size_t offset, size_t length) {
    offset = count_min(offset, span.length);
    return (Span){span.start + offset, count_min(length, span.length - offset)};
}

Span span_trim(Span span) {
    while (span.length > 0 && is_space(span.start[0]))
        span = (Span){span.start + 1, span.length - 1};
    while (span.length > 0 && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

Span span_next_word(Span *rest) {
    while (rest->length > 0 && is_space(rest->start[0]))
        *rest = (Span){rest->start + 1, rest->length - 1};
    Span word = {rest->start, 0};
    while (word.length < rest->length && !is_space(word.start[word.length]))
        word.length++;
    *rest = span_slice(*rest, word.length, SIZE_MAX);
    return word;
}

Span span_next_field(Span *rest, char separator) {
    const char *end = memchr(rest->start, separator, rest->length);
    const Span field = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    *rest = span_slice(*rest, field.length + 1, SIZE_MAX);
    return field;
}

bool span_starts_with(Span span, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == span.length || lower_case(span.start[i]) != lower_case(prefix[i]))
            return false;
    }
    return true;
}

bool span_is(Span span, const char *word) {
    return span_starts_with(span, word) && span.length == strlen(word);
}

bool span_ends_with(Span span, const char *suffix) {
    const size_t length = strlen(suffix);
    return span.length >= length && span_is(span_slice(span, span.length - length, length), suffix);
}

Span span_after(Span span, const char *needle) {
    for (size_t i = 0; i < span.length; i++) {
        if (span_starts_with(span_slice(span, i, SIZE_MAX), needle))
            return span_slice(span, i + strlen(needle), SIZE_MAX);
    }
    return (Span){NULL, 0};
}

bool span_to_double(Span span, double *value) {
    char copy[128];
    if (span.length == 0 || span.length >= sizeof copy)
        return false;
    for (size_t i = 0; i < span.length; i++)
        copy[i] = (char)(lower_case(span.start[i]) == 'd' ? 'e' : span.start[i]);
    copy[span.length] = '\0';

    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end = NULL;
    *value = strtod_l(copy, &end, plain);
    freelocale(plain);
    return end == copy + span.length && isfinite(*value);
}

bool span_to_count(Span span, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < span.length; i++) {
        if (!is_digit(span.start[i]) || *value > (UINT64_MAX - 9) / 10)
            return false;
        *value = *value * 10 + (uint64_t)(span.start[i] - '0');
    }
    return span.length > 0;
}

// Levenshtein's distance, over the start of a long word.
static size_t edit_distance(const char *word, const char *other) {
    enum { LONGEST = 63 };
    size_t row[LONGEST + 1];
    const size_t length = strnlen(word, LONGEST);
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *other; other++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t replaced = diagonal + (lower_case(word[i - 1]) != lower_case(*other));
            diagonal = row[i];
            row[i] = count_min(replaced, count_min(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

const char *nearest_word(const char *word, const char *const *known) {
    const char *nearest = *known;
    for (; *known; known++) {
        if (edit_distance(word, *known) < edit_distance(word, nearest))
            nearest = *known;
    }
    return nearest;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}
