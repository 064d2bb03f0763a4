#include "base/text.h"

#include "base/array.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

Span span_without_bom(Span span) {
    return span_slice(span, span_starts_with(span, "\xEF\xBB\xBF") ? 3 : 0, SIZE_MAX);
}

Span span_unquote(Span span) {
    const bool is_quoted =
        span.length >= 2 && span.start[0] == '"' && span.start[span.length - 1] == '"';
    return is_quoted ? span_slice(span, 1, span.length - 2) : span;
}

Span span_next_field(Span *rest, char separator) {
    const char *end = memchr(rest->start, separator, rest->length);
    const Span field = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    *rest = span_slice(*rest, field.length + 1, SIZE_MAX);
    return field;
}

bool span_is_among(Span span, const char *words) {
    for (Span rest = span_of(words); rest.length > 0;) {
        const Span word = span_next_word(&rest);
        size_t same = 0;
        while (same < word.length && same < span.length &&
               lower_case(word.start[same]) == lower_case(span.start[same]))
            same++;
        if (same == word.length && same == span.length)
            return true;
    }
    return false;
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

// Clinger's fast path: with at most 15 digits and a small exponent, one operation on exact numbers
// rounds rightly. Large files are mostly such numbers, and strtod would take most of their time.
static bool parse_plain_decimal(Span span, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *end = span.start + span.length;
    const char *c = span.start + (span.length > 0 && span.start[0] == '-');
    const char *first = c;
    uint64_t digits = 0;
    for (; c < end && is_digit(*c); c++)
        digits = digits * 10 + (uint64_t)(*c - '0');
    const bool has_point = c < end && *c == '.';
    int64_t exponent = 0;
    for (c += has_point; c < end && is_digit(*c); c++, exponent--)
        digits = digits * 10 + (uint64_t)(*c - '0');
    const ptrdiff_t count = c - first - has_point;
    if (end - c == 4 && lower_case(c[0]) == 'e' && (c[1] == '-' || c[1] == '+') && is_digit(c[2]) &&
        is_digit(c[3]))
        exponent += (c[1] == '-' ? -1L : 1L) * ((c[2] - '0') * 10 + c[3] - '0');
    else if (c != end)
        return false;
    if (count < 1 || count > 15 || exponent < -22 || exponent > 22)
        return false;
    const double size =
        exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *value = first == span.start ? size : -size;
    return true;
}

bool span_to_double(Span span, double *value) {
    if (parse_plain_decimal(span, value))
        return true;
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
        if (!is_digit(span.start[i]) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, span.start[i] - '0', value))
            return false;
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
