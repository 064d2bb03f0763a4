// The keys of a scene file that stand for settings and load options.
#pragma once

#include "base/json_fields.h"
#include "options/table.h"

// Reads the keys that the table lists under `section` into `owner`. The object may have no others
// but `other_keys`, which may be NULL. Text stays in the document.
bool read_json_options(const JsonPlace *object, const char *section, const char *const *other_keys,
                       void *owner);
