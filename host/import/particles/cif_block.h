// The syntax of CIF 1.1: one data block at a time, as tables of text.
#pragma once

#include "base/text_file.h"

typedef struct {
    ARRAY(char) text;
    ARRAY(uint32_t) ends; // of each value in the text
} CifList;

typedef struct {
    CifList tags, values;
    ARRAY(uint64_t) lines; // where each row starts
    uint64_t ragged_line;  // of the first row that seems to have lost or gained a value, or 0
    bool is_cut_off;       // that row is the last, and the file ends in it
} CifTable;

// The first table has one row, with all the items that are in no loop.
typedef struct {
    ARRAY(CifTable) tables;
} CifBlock;

// Replaces the block. At the end of the file it succeeds with `*found` false.
bool cif_read_block(TextFile *text, CifBlock *block, bool *found, Error *error);
void cif_block_free(CifBlock *block);

typedef struct {
    const CifTable *table; // NULL if the block has no such tag
    size_t index;
} CifColumn;

// Finds the earliest of `tags` that the block has. A dot in a tag counts as an underscore, which
// gives the dictionaries for small and large molecules the same names.
CifColumn cif_find(const CifBlock *block, const char *tags);
Span cif_tag(const CifTable *table, size_t index);
size_t cif_row_count(const CifTable *table);
// It is empty where the value is unknown or does not apply. A number has no uncertainty after it.
Span cif_value(CifColumn column, size_t row);
