#pragma once

#include "api/handles.h"

#include <jansson.h>

enum { TIDY_DIGITS = 15, EXACT_DIGITS = 17 };

// Takes over the document, which is NULL if memory ran out.
cltrace_status write_report(json_t *document, int digits, const char *path, cltrace_error *error);
