// The viewer's whole state is a command line, which the command's own parser reads. That is why the
// line which the user copies gives the picture that they see.
#pragma once

#include "cli/options.h"

#include <jansson.h>

typedef struct {
    json_t *arguments; // from each option's name to the list of its texts, with null for a flag
    json_t *words;     // into which the options point
    Options options;
} Invocation;

// As they were typed, less those that concern only the server. NULL for lack of memory.
json_t *arguments_of(const Options *options);
// `text` is NULL for a flag. Returns false for lack of memory.
bool arguments_set(json_t *arguments, const char *name, const char *text);
// The last, or NULL.
const char *arguments_text(const json_t *arguments, const char *name);
// NULL if the command has none of that name.
const cltrace_option *option_named(const char *name);

// The inputs are those of `start`. It takes over `arguments`. Free it even if this fails.
cltrace_status invocation_make(Invocation *invocation, const Options *start, json_t *arguments,
                               cltrace_error *error);
void invocation_free(Invocation *invocation);
// As one line of ASCII for a shell, without the options that have no effect.
void invocation_print(const Invocation *invocation, FILE *stream);

// Those of a sequence included.
static inline size_t all_input_count(const Options *options) {
    return options->input_count + options->load.later_path_count;
}
