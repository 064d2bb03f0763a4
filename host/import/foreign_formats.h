// Formats that cltrace knows of but does not read.
#pragma once

#include "base/error.h"

// Fails for one of them, with a message that says how to convert it.
bool refuse_foreign_format(const char *path, Error *error);
