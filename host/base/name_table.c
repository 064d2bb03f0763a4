#include "base/name_table.h"

#include <jansson.h>

void name_table_free(NameTable *table) {
    json_decref(table->object);
    table->object = NULL;
}

size_t name_table_count(const NameTable *table) {
    return json_object_size(table->object);
}

bool name_table_find(const NameTable *table, Span name, uint32_t *number) {
    const json_t *found = json_object_getn(table->object, name.start, name.length);
    if (found)
        *number = (uint32_t)json_integer_value(found);
    return found != NULL;
}

bool name_table_set(NameTable *table, Span name, size_t number, Error *error) {
    if (!table->object)
        table->object = json_object();
    return json_object_setn_new_nocheck(table->object, name.start, name.length,
                                        json_integer((json_int_t)number)) == 0 ||
           FAIL_NO_MEMORY(error);
}

const char *name_table_next(const NameTable *table, const char *name) {
    return json_object_iter_key(
        name ? json_object_iter_next(table->object, json_object_key_to_iter(name))
             : json_object_iter(table->object));
}
