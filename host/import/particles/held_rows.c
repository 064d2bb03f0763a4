#include "import/particles/held_rows.h"

#include <stdlib.h>

bool held_rows_add(HeldRows *held, const TextFile *text, uint64_t id, Span line, Error *error) {
    const HeldRow row = {id, text->line_number, held->text.count, line.length};
    bool ok = ARRAY_PUSH(&held->rows, row, error);
    for (size_t i = 0; ok && i < line.length; i++)
        ok = ARRAY_PUSH(&held->text, line.start[i], error);
    return ok;
}

static int compare_rows(const void *a, const void *b) {
    const HeldRow *left = a;
    const HeldRow *right = b;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    return (left->start > right->start) - (left->start < right->start);
}

void held_rows_sort(HeldRows *held) {
    if (held->rows.count > 1)
        qsort(held->rows.items, held->rows.count, sizeof(HeldRow), compare_rows);
}

Span held_row(const HeldRows *held, size_t index, TextFile *text) {
    const HeldRow *row = &held->rows.items[index];
    text_file_look_back(text, row->line_number);
    return (Span){held->text.items + row->start, row->length};
}

void held_rows_free(HeldRows *held) {
    free(held->text.items);
    free(held->rows.items);
}
