// One table gives each option its name, its reader, its place in Options, its line of help and
// its needs.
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

// What an option has no effect without.
typedef enum {
    NEEDS_INPUT = 1 << 0,
    NEEDS_PICTURE = 1 << 1,
    NEEDS_KERNELS = 1 << 2,
    NEEDS_MODEL = 1 << 3,
    NEEDS_PARTICLES = 1 << 4,
    NEEDS_KEY = 1 << 5, // to the colours of particles, which a scene may have too
    NEEDS_FILE = 1 << 6,
    NEEDS_MOTION = 1 << 7,
    NEEDS_LENS = 1 << 8,
    NEEDS_FRAMING = 1 << 9,
    NEEDS_SKY = 1 << 10,
    NEEDS_8_BITS = 1 << 11,
    NEEDS_COLUMN = 1 << 12,
    NEEDS_CHECKPOINT = 1 << 13,
} Need;

typedef struct {
    Kind kind;
    const char *name, *alias;
    const char *value; // as the help shows it
    size_t offset;
    const char *help;
    uint32_t needs; // those of a heading hold for all its options
} Option;

// It ends with an entry that has no help.
extern const Option option_table[];
extern const char command_description[];
