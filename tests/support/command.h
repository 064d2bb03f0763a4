// Runs the cltrace on the PATH, in the scratch folder.
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct {
    int status;
    const char *output, *messages;
    size_t output_size;
} Outcome;

// A shell command, in which $CLTRACE is cltrace on the test's device and $SOURCE the source tree.
Outcome run_shell(const char *format, ...) PRINTF_LIKE(1);
Outcome assert_succeeds(const char *command);

// The caller releases the result.
json_t *parse_json(const char *text);
// The number at a path such as "bounds.min.0".
double json_number_at(const json_t *document, const char *path);

// Compares two PFM files in the scratch folder: each value within this share of the larger.
void assert_files_near(const char *name, const char *other, double share);
