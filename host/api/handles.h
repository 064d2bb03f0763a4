// What stands behind the public header's opaque types.
#pragma once

#include "base/output_file.h"
#include "options/settings.h"
#include "output/guard.h"
#include "render/engine.h"

#include <cltrace/command.h>

struct cltrace_scene {
    Scene scene;
    double load_seconds;
    uint32_t last_id;  // 0 until something is added from arrays
    uint64_t revision; // counts the changes
    bool has_own_sky;  // otherwise a light switches the studio off
};

struct cltrace_device {
    Device *opencl[MAX_DEVICES];
    size_t count; // 0 for the reference
    Engine *engine;
    char name[256];
};

struct cltrace_image {
    Rendering rendering;
    uint32_t passes; // that it shows
    Look look;
    Legend legend;
    bool has_legend;
    bool is_partial, lost_checkpoint;
    bool has_shot;
    Shot shot; // its environment may be gone
    cltrace_stats stats;
};

struct cltrace_guard {
    Guard guard;
};

// Its pixels are up to date, also for the image so far.
static inline Rendering *image_rendering(const cltrace_image *image) {
    gather_now(image->rendering.gather);
    return (Rendering *)&image->rendering;
}

// Turns the outcome of an internal call into a status, and hands over its message.
cltrace_status api_result(bool ok, const Error *cause, cltrace_error *error);
cltrace_status api_null_argument(const char *function, cltrace_error *error);
bool api_has_paths(const char *const *paths, size_t count);

bool api_write_pass(const cltrace_image *image, cltrace_pass pass, Output output, Error *error);
bool api_write_camera(const cltrace_image *image, const cltrace_scene *scene, Output output,
                      Error *error);
bool api_write_stats(const cltrace_stats *stats, Output output, Error *error);

// NaN passes, as it means "unset".
typedef struct {
    const char *name;
    double value, least, most;
} Limits;
bool check_limits(const Limits *limits, size_t count, Error *error);
