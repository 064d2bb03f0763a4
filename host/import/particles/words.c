#include "import/particles/words.h"

#include <stdlib.h>

void words_free(Words *words) {
    free(words->list.items);
    name_table_free(&words->places);
}

bool means_no_value(Span text) {
    if (text.length > 1 && strchr("+-", text.start[0]))
        text = span_slice(text, 1, SIZE_MAX);
    return text.length == 0 ||
           span_is_among(text, "nan nan(ind) inf infinity ? . na n/a #n/a null none");
}

bool words_add(Words *words, Span text, Datum *datum, Error *error) {
    uint32_t place = 0;
    if (text.length > 0 && !name_table_find(&words->places, text, &place)) {
        Word word = {.is_missing = means_no_value(text)};
        memcpy(word.text, text.start, count_min(text.length, sizeof word.text - 1));
        if (!span_to_double(text, &word.number))
            word.number = NAN;
        if (!ARRAY_PUSH(&words->list, word, error) ||
            !name_table_set(&words->places, text, words->list.count, error))
            return false;
        place = (uint32_t)words->list.count;
    }
    const uint64_t bits = UINT64_C(0x7FF8) << 48 | place;
    memcpy(datum, &bits, sizeof bits);
    return true;
}
