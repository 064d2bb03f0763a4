// What the readers of OBJ and MTL share.
#pragma once

#include "base/text_file.h"
#include "import/model.h"

// Splits a line into its first word and the rest, without its comment.
Span obj_keyword(Span *line);

// Reads from `least` to `most` numbers, and sets `count` to how many there were.
bool obj_numbers(const TextFile *file, Span rest, size_t least, size_t most, double *numbers,
                 size_t *count, Error *error);

// Adds the library's materials to the scene, and their indices to `by_name`.
bool read_mtl(Model *model, const char *path, json_t *by_name);

// A name as a key of a JSON object.
static inline const json_t *name_lookup(const json_t *table, Span name) {
    return json_object_getn(table, name.start, name.length);
}

static inline void name_store(json_t *table, Span name, size_t value) {
    json_object_setn_new_nocheck(table, name.start, name.length, json_integer((json_int_t)value));
}
