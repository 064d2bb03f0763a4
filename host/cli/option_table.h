// One table gives each option its name, its reader, its place in Options and its line of help.
#pragma once

#include "cli/options.h"

typedef enum {
    HEADING,
    FLAG,
    TEXT,
    COUNT, // from 1, in 32 bits
    INDEX, // from 0, in 64 bits
    NUMBER,
    SPAN,
    VECTOR,
    RESOLUTION,
    CHOICE,         // the first name is the enum's 0
    CHOICE_OR_AUTO, // the first name is the enum's 1
    RANGE,
    SLICE,
    COPIES,
    FRAMES,
    SAMPLE_RANGE,
    CROP,
    PASSES,
} Kind;

typedef struct {
    Kind kind;
    const char *name, *alias;
    const char *value; // as the help shows it
    size_t offset;
    const char *help;
} Option;

// It ends with an entry that has no help.
extern const Option option_table[];
extern const char command_description[];
