// One picture to take of a scene: the scene's own settings with the caller's laid over them, and
// nothing left unsaid. The device and the reference both start from this.
#pragma once

#include "image/image.h"
#include "scene/scene.h"

typedef enum {
    VIEW_UNSET,
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_ISO,
} View;

// NaN, zero and NULL leave the scene's own value.
typedef struct {
    CameraSpec camera;
    const char *camera_name;
    View view;
    int up_axis; // -1 leaves the scene's
    bool orthographic;
    double margin;
    ImageSettings image;
    const Environment *environment;
    double environment_strength, environment_rotate;
    double clamp;
    uint64_t seed;
    bool wants_passes, is_transparent, omits_floor;
} ShotRequest;

typedef struct {
    CameraSpec camera; // exactly one of `fov` and `height` is set, and `up` is usable
    ImageSettings image;
    Environment environment;
    double clamp; // the most that light which has bounced twice may add to a sample
    uint64_t seed;
    int up_axis; // where the top of the environment is
    bool wants_passes, is_transparent, has_floor;
} Shot;

ShotRequest shot_request_empty(void);
bool shot_resolve(const Scene *scene, const ShotRequest *request, Shot *shot, Error *error);

// The span of time that a picture of the scene covers, given the caller's wish or NaN.
void shot_shutter(const Scene *scene, const double requested[2], double shutter[2]);

// What taking a shot gives.
typedef struct {
    Image color;
    Image depth, id; // if the passes were wanted
    uint64_t rays;
    uint64_t dropped_samples; // those that were not finite
    uint64_t device_bytes;
    uint32_t node_width, leaf_width, group_size;
    double build_seconds, compile_seconds, render_seconds;
    double longest_launch_seconds;
} Rendering;

// Free it even if this fails.
bool rendering_create(Rendering *rendering, const Shot *shot, Error *error);
void rendering_free(Rendering *rendering);

typedef struct {
    void (*report)(double share_done, void *context); // may be NULL
    void *context;
} Progress;

static inline void progress_report(Progress progress, double share_done) {
    if (progress.report)
        progress.report(share_done, progress.context);
}
