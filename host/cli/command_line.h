// What the command line says.
#pragma once

#include <cltrace/command.h>
#include <cltrace/options.h>

#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 128 };

// As it was typed.
typedef struct {
    const cltrace_option *option;
    const char *text; // NULL for a flag
} TypedOption;

typedef struct {
    const char *program;
    const char **inputs; // none for the demo
    size_t input_count;
    TypedOption *typed;
    size_t typed_count;
    const char *output, *device, *stats, *frames, *env_file, *camera_file;
    cltrace_load_options load;
    cltrace_settings settings;
    uint64_t frames_end;       // as for cltrace_sequence_open; 0 without --frames
    uint32_t turntable, views; // 0 without them
    cltrace_settings *cameras; // of a camera file that lists several
    size_t camera_count;
    cltrace_dataset dataset;
    bool serves;
    uint64_t port;
    bool is_sequence, has_one_frame, merges, spins, makes_movie, denoise, preview, writes_camera;
    bool info, list_devices, self_test, precompiles, tunes, help, version, quiet, verbose,
        is_strict;
    bool is_given[MAX_OPTIONS]; // by their place in the table
    char *lists[MAX_OPTIONS];   // likewise: the joined texts of one that is repeated
} Options;

// Of each scene; 0 where it is just one picture.
static inline uint64_t view_count(const Options *options) {
    return options->turntable + options->views + options->camera_count;
}

static inline bool has_series(const Options *options) {
    return options->frames_end || view_count(options);
}

// Numbers beyond the largest signed one count back from the last frame.
static inline bool is_from_end(uint64_t frame) {
    return frame > INT64_MAX;
}

// In any letter case. `extension` has its dot.
static inline bool ends_with(const char *path, const char *extension) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}
