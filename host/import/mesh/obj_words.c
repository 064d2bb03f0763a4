#include "import/mesh/obj_words.h"

Span obj_keyword(Span *line) {
    for (const char *mark = memchr(line->start, '#', line->length); mark;) {
        const size_t place = (size_t)(mark - line->start);
        // Inside a word it is part of a name.
        if (place == 0 || mark[-1] == ' ' || mark[-1] == '\t')
            line->length = place;
        mark = place < line->length ? memchr(mark + 1, '#', line->length - place - 1) : NULL;
    }
    const Span keyword = span_next_word(line);
    *line = span_trim(*line);
    return keyword;
}

bool obj_numbers(const TextFile *file, Span rest, size_t least, size_t most, double *numbers,
                 size_t *count, Error *error) {
    for (*count = 0; *count < most && rest.length > 0; ++*count) {
        const Span word = span_next_word(&rest);
        if (!text_file_number(file, word, MAX_COORDINATE, &numbers[*count], error))
            return false;
    }
    return *count >= least ||
           FAIL_AT_LINE(file, error, "expected %zu numbers, but found %zu", least, *count);
}
