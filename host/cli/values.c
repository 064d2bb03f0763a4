#include "cli/values.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Returns the text after the digits, or NULL.
static const char *read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    if (*text < '0' || *text > '9')
        return NULL;
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return errno == 0 && *count >= least && *count <= most ? end : NULL;
}

bool parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    const char *end = read_count(text, least, most, count);
    return end && *end == '\0';
}

bool parse_numbers(const char *text, const char *separators, size_t count, double *numbers) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]))
            return false;
        if (i + 1 == count ? *end != '\0' : *end == '\0' || !strchr(separators, *end))
            return false;
        text = end + 1;
    }
    return true;
}

bool parse_counts(const char *text, const char *separators, uint32_t least, size_t count,
                  uint32_t *sizes) {
    for (size_t i = 0; i < count; i++) {
        uint64_t size = 0;
        const char *end = read_count(text, least, UINT32_MAX, &size);
        if (!end || (i + 1 == count ? *end != '\0' : *end == '\0' || !strchr(separators, *end)))
            return false;
        memcpy((char *)sizes + i * sizeof *sizes, &(uint32_t){(uint32_t)size}, sizeof *sizes);
        text = end + 1;
    }
    return true;
}

bool parse_range(const char *text, double range[2]) {
    for (int i = 0; i < 2; i++) {
        char *end = NULL;
        range[i] = strtod(text, &end);
        if (*end != (i == 0 ? ':' : '\0') || !isfinite(range[i]))
            return false;
        range[i] = end == text ? NAN : range[i];
        text = end + 1;
    }
    return true;
}

bool parse_frames(const char *text, uint64_t *first, uint64_t *end) {
    *first = 0;
    *end = UINT64_MAX;
    const char *colon = *text == ':' ? text : read_count(text, 0, UINT64_MAX, first);
    return strcasecmp(text, "all") == 0 ||
           (colon && *colon == ':' && (!colon[1] || parse_count(colon + 1, 1, UINT64_MAX, end)));
}

int parse_choice(const char *text, size_t length, const char *choices) {
    for (int index = 0;; index++) {
        const size_t name_length = strcspn(choices, "|");
        if (name_length == length && strncasecmp(text, choices, length) == 0)
            return index;
        if (choices[name_length] == '\0')
            return -1;
        choices += name_length + 1;
    }
}

bool parse_choice_set(const char *text, const char *choices, uint32_t *bits) {
    for (;; text++) {
        const size_t length = strcspn(text, ",");
        const int index = parse_choice(text, length, choices);
        if (index < 0)
            return false;
        *bits |= 2U << index;
        text += length;
        if (*text == '\0')
            return true;
    }
}

const char *choice_name(const char *choices, int index, int *length) {
    for (; index > 0; index--)
        choices += strcspn(choices, "|") + 1;
    *length = (int)strcspn(choices, "|");
    return choices;
}

bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
