// The members that options stand for, as numbers and as text.
#pragma once

#include "base/error.h"

#include <cltrace/options.h>

typedef enum { VALUE_FLAG, VALUE_TEXT, VALUE_WORD, VALUE_LONG, VALUE_REAL } ValueType;

typedef struct {
    ValueType type;
    size_t count;
    const char *separators;
    const char *expected; // in place of the option's form; may be NULL
} ValueShape;

ValueShape value_shape(const cltrace_option *option);
// Text counts as 1 if it is there.
double value_get(const cltrace_option *option, const void *owner, size_t index);
// Not for text.
void value_set(const cltrace_option *option, void *owner, size_t index, double value);
// Whether it is neither 0, NULL nor, for a real number, NaN.
bool value_is_set(const cltrace_option *option, const void *owner, size_t index);
size_t value_size(const cltrace_option *option);

bool value_parse(const cltrace_option *option, const char *text, void *owner, Error *error);
