// The words that a file's columns hold, each stored once.
#pragma once

#include "base/name_table.h"
#include "import/particles/frame.h"

#include <math.h>

typedef struct {
    char text[48];
    double number;   // that it spells, or NaN
    bool is_missing; // it stands for no value, in a column of numbers
    uint32_t rank;   // among the categories, from 1; 0 until it is one
} Word;

typedef struct {
    ARRAY(Word) list;
    NameTable places;
} Words;

void words_free(Words *words);
// The empty word is a plain NaN.
bool words_add(Words *words, Span text, Datum *datum, Error *error);
// Such as "nan", "inf", "?" and "n/a".
bool means_no_value(Span text);

// Its place in the list, from 1; 0 for a number or a plain NaN.
static inline uint32_t datum_word(Datum datum) {
    uint64_t bits = 0;
    memcpy(&bits, &datum, sizeof bits);
    return isnan(datum) ? (uint32_t)bits : 0;
}

static inline const char *word_text(const Words *words, uint32_t word) {
    return word ? words->list.items[word - 1].text : "";
}

// NaN if it is none.
static inline double datum_number(const Words *words, Datum datum) {
    return datum_word(datum) ? words->list.items[datum_word(datum) - 1].number : datum;
}
