#pragma once

#include <jansson.h>

// JSON holds only UTF-8, and a name from a file may be any bytes. Those past ASCII then become '?'.
static inline json_t *json_text(const char *text) {
    json_t *checked = json_string(text);
    json_t *plain = checked ? NULL : json_string_nocheck(text);
    for (char *c = (char *)json_string_value(plain); c && *c; c++)
        *c = (char)(*c & 0x80 ? '?' : *c);
    return checked ? checked : plain;
}
