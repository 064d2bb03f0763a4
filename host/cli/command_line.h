// What the command line says.
#pragma once

#include <cltrace/command.h>

#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 128 };

typedef struct {
    const char **inputs; // none for the demo
    size_t input_count;
    const char *output, *device, *stats, *frames, *env_file, *camera_file;
    cltrace_load_options load;
    cltrace_settings settings;
    uint64_t frames_end; // 0 without --frames
    uint32_t turntable;  // 0 without one
    bool merges, denoise, preview, writes_camera;
    bool info, list_devices, self_test, tunes, help, version, quiet, verbose, is_strict;
    bool is_given[MAX_OPTIONS]; // by their place in the table
} Options;

// In any letter case. `extension` has its dot.
static inline bool ends_with(const char *path, const char *extension) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}
