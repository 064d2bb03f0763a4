// Reads the command line.
#pragma once

#include "cli/command_line.h"

#include <stdio.h>

// On wrong usage, says what is wrong on standard error and returns false. Free them either way.
bool options_parse(int count, char **arguments, Options *options);
// Reads the camera file, and fills in what depends on it.
cltrace_status options_complete(Options *options, cltrace_error *error);
void options_free(Options *options);
void options_print_help(FILE *stream);

// Whether the picture is an .exr or a .pfm.
bool writes_floats(const Options *options);
// Whether the tone map and the annotation are applied, or are stored for a later merge.
bool has_use_for_look(const Options *options);
