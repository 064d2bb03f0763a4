// The files that one run writes: the image, its passes and the statistics.
#pragma once

#include "cli/options.h"

// Puts the frame's number in place of the last run of '#' in the pattern. Returns whether there is
// one.
bool outputs_name(const char *pattern, uint64_t frame, char *path, size_t size);

// Refuses, before any long work, paths that cannot be written or that would overwrite each other
// or the input.
cltrace_status outputs_check(const Options *options, cltrace_error *error);
cltrace_status outputs_write_images(const Options *options, const cltrace_image *image,
                                    cltrace_error *error);
