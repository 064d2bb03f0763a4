#include "import/mesh/obj_words.h"

#include <math.h>

Span obj_without_comment(Span line) {
    for (const char *mark = memchr(line.start, '#', line.length); mark;) {
        const size_t place = (size_t)(mark - line.start);
        // Inside a word it is part of a name.
        if (place == 0 || mark[-1] == ' ' || mark[-1] == '\t')
            line.length = place;
        mark = place < line.length ? memchr(mark + 1, '#', line.length - place - 1) : NULL;
    }
    return line;
}

Span obj_keyword(Span *line) {
    *line = obj_without_comment(*line);
    const Span keyword = span_next_word(line);
    *line = span_trim(*line);
    return keyword;
}

Span obj_name(Span start, Span line) {
    const char *line_end = line.start + line.length;
    const char *end = start.start + start.length;
    while (end < line_end &&
           !(*end == '#' && is_space(end[-1]) && (end + 1 == line_end || is_space(end[1]))))
        end++;
    return span_trim((Span){start.start, (size_t)(end - start.start)});
}

Span obj_file_name(Span start, Span line) {
    return span_unquote(memchr(start.start, '.', start.length) ? start : obj_name(start, line));
}

// As "nan", "-nan(ind)", "inf", "1.#QNAN" and "-1.#IND00".
static bool is_failed_number(Span word) {
    word = span_slice(word, span_starts_with(word, "-"), SIZE_MAX);
    return span_starts_with(word, "nan") || span_starts_with(word, "inf") ||
           span_starts_with(word, "1.#");
}

bool obj_numbers(const TextFile *file, Span rest, NumberCounts wanted, double *numbers,
                 size_t *count, Error *error) {
    for (*count = 0; *count < wanted.most && rest.length > 0; ++*count) {
        const Span word = span_next_word(&rest);
        if (text_file_number(file, word, MAX_COORDINATE, &numbers[*count], error))
            continue;
        if (*count < wanted.finite || !is_failed_number(word))
            return false;
        numbers[*count] = NAN;
    }
    return *count >= wanted.least ||
           FAIL_AT_LINE(file, error, "expected %zu numbers, but found %zu", wanted.least, *count);
}
