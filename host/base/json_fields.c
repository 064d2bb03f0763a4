#include "base/json_fields.h"

#include "base/file_bytes.h"
#include "base/path.h"
#include "base/text_file.h"

#include <errno.h>
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

JsonPlace place_root(json_t *value, const char *path, Error *error) {
    return (JsonPlace){value, NULL, path, 0, error};
}

JsonPlace place_member(const JsonPlace *object, const char *key) {
    return (JsonPlace){json_object_get(object->value, key), object, key, 0, object->error};
}

JsonPlace place_element(const JsonPlace *array, size_t index) {
    return (JsonPlace){json_array_get(array->value, index), array, NULL, index, array->error};
}

void place_describe(const JsonPlace *place, char *text, size_t size) {
    if (!place->parent) {
        text_append(text, size, "%s", place->key);
        return;
    }
    place_describe(place->parent, text, size);
    if (place->key)
        text_append(text, size, "%s%.60s", place->parent->parent ? "." : ": ", place->key);
    else
        text_append(text, size, "[%zu]", place->index);
}

json_t *json_parse(Span text, size_t flags, const char *path, Error *error) {
    text = span_without_bom(text);
    json_error_t syntax;
    errno = 0;
    json_t *document =
        json_loadb(text.start, text.length, flags | JSON_DECODE_INT_AS_REAL, &syntax);
    if (!document) {
        // Jansson has no words for some of its failures to get memory.
        errno = syntax.text[0] ? errno : ENOMEM;
        error_set(error, ERROR_INPUT, "%s:%d:%d: not valid JSON: %s", path, syntax.line,
                  syntax.column, syntax.text);
        error_blame_memory(error);
    }
    return document;
}

json_t *json_read_file(const char *path, Error *error) {
    Bytes bytes;
    if (!file_bytes(path, &bytes, error))
        return NULL;
    const Span text = {(const char *)bytes.data, bytes.size};
    json_t *document = check_is_text(text, path, error)
                           ? json_parse(text, JSON_REJECT_DUPLICATES, path, error)
                           : NULL;
    free(bytes.data);
    return document;
}

void place_error(const JsonPlace *place, const char *format, ...) {
    char where[MESSAGE_SIZE] = "";
    place_describe(place, where, sizeof where);
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(place->error, ERROR_INPUT, "%s: %s", where, problem);
}

bool fail_because(const JsonPlace *place, const Error *cause) {
    return cause->kind == ERROR_MEMORY ? FAIL_NO_MEMORY(place->error)
                                       : FAIL_AT(place, "%s", cause->message);
}

static int index_of(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0)
            return i;
    }
    return -1;
}

static bool fail_unknown(const JsonPlace *place, const char *what, const char *word,
                         const char *const *known) {
    char list[400] = "";
    for (int i = 0; known[i]; i++)
        text_append(list, sizeof list, "%s%s", i ? ", " : "", known[i]);
    return FAIL_AT(place, "unknown %s \"%.60s\"; did you mean \"%s\"? Known here: %s", what, word,
                   nearest_word(word, known), list);
}

bool fields_are_object(const JsonPlace *place) {
    return json_is_object(place->value) || FAIL_AT(place, "expected an object, as in {...}");
}

bool fields_are_list(const JsonPlace *place) {
    return json_is_array(place->value) || FAIL_AT(place, "expected a list, as in [...]");
}

bool fields_allow(const JsonPlace *object, const char *const *keys) {
    if (!fields_are_object(object))
        return false;
    for (void *member = json_object_iter(object->value); member;
         member = json_object_iter_next(object->value, member)) {
        if (index_of(json_object_iter_key(member), keys) < 0)
            return fail_unknown(object, "key", json_object_iter_key(member), keys);
    }
    return true;
}

bool fields_require(const JsonPlace *object, const char *const *keys) {
    for (; *keys; keys++) {
        if (!json_object_get(object->value, *keys))
            return FAIL_AT(object, "add the missing key \"%s\"", *keys);
    }
    return true;
}

static bool read_number(const JsonPlace *place, Range range, double *number) {
    if (!json_is_number(place->value))
        return FAIL_AT(place, "expected a number");
    *number = json_number_value(place->value);
    return (*number >= range.least && *number <= range.most) ||
           FAIL_AT(place, "%g is out of range; give a number from %g to %g", *number, range.least,
                   range.most);
}

bool field_number(const JsonPlace *object, const char *key, Range range, double *number) {
    const JsonPlace place = place_member(object, key);
    return !place.value || read_number(&place, range, number);
}

bool place_numbers(const JsonPlace *place, Range range, size_t count, double *numbers) {
    if (json_array_size(place->value) != count)
        return FAIL_AT(place, "expected %zu numbers in square brackets", count);
    for (size_t i = 0; i < count; i++) {
        const JsonPlace element = place_element(place, i);
        if (!read_number(&element, range, &numbers[i]))
            return false;
    }
    return true;
}

bool field_numbers(const JsonPlace *object, const char *key, Range range, size_t count,
                   double *numbers) {
    const JsonPlace place = place_member(object, key);
    return !place.value || place_numbers(&place, range, count, numbers);
}

bool field_vec3(const JsonPlace *object, const char *key, Range range, Vec3 *vector) {
    double numbers[3] = {vector->x, vector->y, vector->z};
    if (!field_numbers(object, key, range, 3, numbers))
        return false;
    *vector = vec3(numbers[0], numbers[1], numbers[2]);
    return true;
}

bool field_direction(const JsonPlace *object, const char *key, Vec3 *direction) {
    const JsonPlace place = place_member(object, key);
    if (!place.value)
        return true;
    if (!field_vec3(object, key, (Range){-FLT_MAX, FLT_MAX}, direction))
        return false;
    if (vec3_magnitude(*direction) < FLT_MIN)
        return FAIL_AT(&place, "a direction cannot be zero");
    *direction = vec3_unit(*direction);
    return true;
}

bool field_count(const JsonPlace *object, const char *key, uint32_t most, uint32_t *count) {
    const JsonPlace place = place_member(object, key);
    if (!place.value)
        return true;
    const double number = json_number_value(place.value);
    if (number < 1 || number > most || number != floor(number))
        return FAIL_AT(&place, "expected a whole number from 1 to %u", most);
    *count = (uint32_t)number;
    return true;
}

bool field_path(const JsonPlace *object, const char *key, char *path) {
    const JsonPlace place = place_member(object, key);
    if (!place.value)
        return true;
    if (json_string_length(place.value) == 0)
        return FAIL_AT(&place, "expected a file's path in quotes");
    while (object->parent)
        object = object->parent;
    return path_beside(object->key, span_of(json_string_value(place.value)), path) ||
           FAIL_AT(&place, "the path is too long");
}

bool field_type(const JsonPlace *object, const char *const *types, int *type) {
    if (!fields_are_object(object) || !fields_require(object, WORDS("type")))
        return false;
    const JsonPlace place = place_member(object, "type");
    const char *name = json_string_value(place.value);
    if (!name)
        return FAIL_AT(&place, "expected a name in quotes, such as \"%s\"", types[0]);
    *type = index_of(name, types);
    return *type >= 0 || fail_unknown(&place, "type", name, types);
}

bool place_size(const JsonPlace *place, size_t *size) {
    const double number = json_number_value(place->value);
    if (!json_is_number(place->value) || number < 0 || number > 0x1p53 || number != floor(number))
        return FAIL_AT(place, "expected a whole number from 0");
    *size = (size_t)number;
    return true;
}

bool field_size(const JsonPlace *object, const char *key, size_t *size) {
    const JsonPlace place = place_member(object, key);
    return !place.value || place_size(&place, size);
}

bool field_version(const JsonPlace *root, const char *kind, uint32_t latest) {
    uint32_t version = latest;
    return fields_are_object(root) && field_count(root, "version", UINT32_MAX, &version) &&
           (version <= latest ||
            FAIL_AT(root, "it is a version %u %s, and this cltrace reads up to %u; upgrade it",
                    version, kind, latest));
}
