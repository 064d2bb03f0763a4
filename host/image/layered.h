// OpenEXR files of named channels, with a note in the header.
#pragma once

#include "base/file_bytes.h"
#include "base/output_file.h"
#include "image/channels.h"

bool is_layered_format(const char *path);
bool layered_write(const Layered *layered, Output output, Error *error);

// With no channels, this reads only the size and the note. Otherwise it fills them, and fails if
// the size is another or one is missing. `name` is for messages.
bool layered_decode(Bytes bytes, const char *name, Layered *layered, Error *error);
