// The command line.
#pragma once

#include <cltrace/command.h>

#include <stdio.h>

enum { MAX_OPTIONS = 128 };

typedef struct {
    const char **inputs; // none for the demo
    size_t input_count;
    const char *output, *device, *stats, *env_file, *camera_file;
    cltrace_load_options load;
    cltrace_settings settings;
    uint64_t frames_end; // 0 without --frames
    uint32_t turntable;  // 0 without one
    bool merges, denoise, preview, writes_camera;
    bool info, list_devices, self_test, tunes, help, version, quiet, verbose, is_strict;
    bool is_given[MAX_OPTIONS]; // by their place in the table
} Options;

// On wrong usage, says what is wrong on standard error and returns false. Free them either way.
bool options_parse(int count, char **arguments, Options *options);
void options_free(Options *options);
void options_print_help(FILE *stream);

// The names of the passes after the first, separated by '|'.
#define PASS_NAMES "depth|id|normal|albedo"
