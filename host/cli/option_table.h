// The command's options: the library's, and its own, by topic.
#pragma once

#include "cli/command_line.h"

#include <cltrace/options.h>

typedef struct {
    const char *title;
    uint32_t needs; // of all its options
} Topic;

extern const Topic topics[CLTRACE_TOPIC_OTHER + 1];
extern const char command_description[];

// Returns NULL after the last.
const cltrace_option *command_option(size_t index);
