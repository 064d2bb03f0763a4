#include "base/json_output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

json_t *json_of_name(const char *name) {
    errno = 0;
    json_t *text = json_string(name);
    if (text || errno == ENOMEM)
        return text;
    char *plain = strdup(name);
    for (char *c = plain; c && *c; c++)
        *c = (char)((unsigned char)*c < 128 ? *c : '?');
    text = json_string(plain);
    free(plain);
    return text;
}

void json_add_element(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

void json_add_member(json_t **object, const char *key, json_t *value) {
    json_t *name = json_of_name(key);
    if (json_object_set_new(*object, json_string_value(name), value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
    json_decref(name);
}

static bool write_line(FILE *stream, const void *text) {
    return fputs(text, stream) != EOF && fputc('\n', stream) != EOF;
}

bool json_write_file(json_t *document, int digits, Output output, Error *error) {
    const size_t flags = JSON_INDENT(2) | JSON_ENSURE_ASCII | (size_t)JSON_REAL_PRECISION(digits);
    // Whole before any of it is written, since standard output cannot be taken back.
    const size_t size = json_dumpb(document, NULL, 0, flags);
    char *text = size ? calloc(size + 1, 1) : NULL;
    const bool ok = text && json_dumpb(document, text, size, flags) == size
                        ? output_write(output, write_line, text, error)
                        : FAIL_NO_MEMORY(error);
    free(text);
    json_decref(document);
    return ok;
}
