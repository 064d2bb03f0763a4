// Lines of atoms that are kept until all are there, since LAMMPS writes them in any order.
#pragma once

#include "base/text_file.h"

typedef struct {
    uint64_t id, line_number;
    size_t start, length;
} HeldRow;

typedef struct {
    ARRAY(char) text;
    ARRAY(HeldRow) rows;
} HeldRows;

// For the line that was just read.
bool held_rows_add(HeldRows *held, const TextFile *text, uint64_t id, Span line, Error *error);
void held_rows_sort(HeldRows *held);
// Errors then name its line, until text_file_look_back is called with 0.
Span held_row(const HeldRows *held, size_t index, TextFile *text);
void held_rows_free(HeldRows *held);
