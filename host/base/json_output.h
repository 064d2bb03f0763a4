// For JSON that is written. A value that memory did not suffice for is NULL, and so is all that
// should have held it.
#pragma once

#include "base/output_file.h"

#include <jansson.h>

// JSON holds only UTF-8, so in any other name the bytes past ASCII become '?'.
json_t *json_of_name(const char *name);
// Takes over the value. The key is treated as a name.
void json_add_member(json_t **object, const char *key, json_t *value);
void json_add_element(json_t **array, json_t *value);

enum { TIDY_DIGITS = 15, EXACT_DIGITS = 17 };

// Takes over the document. The file is ASCII, so it is safe to show on a terminal.
bool json_write_file(json_t *document, int digits, Output output, Error *error);
