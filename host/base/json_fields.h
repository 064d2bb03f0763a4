// Typed reading of JSON, with errors that name the file and the place in it. A reader of a key
// leaves its result alone when the key is absent, so the caller sets the default first.
#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/vec3.h"

#include <jansson.h>
#include <stdint.h>

typedef struct JsonPlace JsonPlace;
struct JsonPlace {
    json_t *value; // NULL for a key that is absent
    const JsonPlace *parent;
    const char *key; // NULL in an array; at the root, the file's path
    size_t index;
    Error *error;
};

JsonPlace place_root(json_t *value, const char *path, Error *error);
JsonPlace place_member(const JsonPlace *object, const char *key);
JsonPlace place_element(const JsonPlace *array, size_t index);

// Adds the file and the place to `text`.
void place_describe(const JsonPlace *place, char *text, size_t size);
// These return NULL if they fail. `flags` are Jansson's.
json_t *json_parse(Span text, size_t flags, const char *path, Error *error);
json_t *json_read_file(const char *path, Error *error);

void place_error(const JsonPlace *place, const char *format, ...) PRINTF_LIKE(2);
#define FAIL_AT(...) (place_error(__VA_ARGS__), false)

// For a failure in the file that `place` names. Returns false.
bool fail_because(const JsonPlace *place, const Error *cause);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool fields_are_object(const JsonPlace *place);
bool fields_are_list(const JsonPlace *place);
// It must be an object with no keys but these.
bool fields_allow(const JsonPlace *object, const char *const *keys);
bool fields_require(const JsonPlace *object, const char *const *keys);

bool place_numbers(const JsonPlace *place, Range range, size_t count, double *numbers);
bool field_number(const JsonPlace *object, const char *key, Range range, double *number);
bool field_numbers(const JsonPlace *object, const char *key, Range range, size_t count,
                   double *numbers);
bool field_vec3(const JsonPlace *object, const char *key, Range range, Vec3 *vector);
// Any length but zero; the result has length 1.
bool field_direction(const JsonPlace *object, const char *key, Vec3 *direction);
// From 1 to `most`.
bool field_count(const JsonPlace *object, const char *key, uint32_t most, uint32_t *count);
// A path, taken from the folder of the JSON file. `path` has room for PATH_MAX.
bool field_path(const JsonPlace *object, const char *key, char *path);
// The index in `types` of the object's "type", which it must have.
bool field_type(const JsonPlace *object, const char *const *types, int *type);
// From 0.
bool place_size(const JsonPlace *place, size_t *size);
bool field_size(const JsonPlace *object, const char *key, size_t *size);
// Read it first, since a later version may have keys that are unknown here. `kind` is for the
// message.
bool field_version(const JsonPlace *root, const char *kind, uint32_t latest);
