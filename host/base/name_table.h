// Numbers by name. Zeroed, a table is empty.
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    struct json_t *object;
} NameTable;

void name_table_free(NameTable *table);
size_t name_table_count(const NameTable *table);
// Leaves `number` alone if the name is not there.
bool name_table_find(const NameTable *table, Span name, uint32_t *number);
bool name_table_set(NameTable *table, Span name, size_t number, Error *error);
// The names in the order of their arrival: the first after NULL, and NULL after the last.
const char *name_table_next(const NameTable *table, const char *name);
