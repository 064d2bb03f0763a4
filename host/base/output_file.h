// Writes a file whole or not at all: into a temporary file beside it, which then takes its name.
// A link is followed. "-" is standard output; that, a pipe and a device are written directly.
#pragma once

#include "base/error.h"

#include <stdio.h>

// Returns false if it could not write everything.
typedef bool (*OutputWriter)(FILE *stream, const void *content);

bool output_write(const char *path, OutputWriter writer, const void *content, Error *error);

// Whether output_write can be expected to work. Changes nothing.
bool output_check(const char *path, Error *error);
