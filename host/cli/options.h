// The command line.
#pragma once

#include <cltrace/cltrace.h>

#include <stdio.h>

typedef struct {
    const char *input; // NULL for the demo
    const char *output, *device, *stats, *env_file;
    cltrace_load_options load;
    cltrace_settings settings;
    uint64_t frames_end; // 0 without --frames
    bool info, list_devices, help, version, quiet, verbose;
} Options;

// On wrong usage, says what is wrong on standard error and returns false.
bool options_parse(int count, char **arguments, Options *options);
void options_print_help(FILE *stream);

// The names of the passes after the first, separated by '|'.
#define PASS_NAMES "depth|id"
