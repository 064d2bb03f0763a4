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

typedef struct {
    uint32_t x, y, width, height;
} Window;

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
    double turn; // degrees round a turntable
    double shift[2], pixel_aspect;
    Window crop;
    double noise, time_limit;
    uint32_t sample_range[2];
    uint32_t part, parts; // of the range, or of all samples
    bool wants_passes, wants_guides, is_transparent, omits_floor;
} ShotRequest;

typedef struct {
    CameraSpec camera; // exactly one of `fov` and `height` is set, and `up` is usable
    ImageSettings image;
    Environment environment;
    double clamp; // the most that light which has bounced twice may add to a sample
    uint64_t seed;
    int up_axis;              // where the top of the environment is
    double shift[2];          // of the camera's axis, right and down, in heights of the image
    double pixel_aspect;      // width over height
    Window crop;              // empty for the whole image
    double noise, time_limit; // 0 for none
    uint32_t first_sample, end_sample; // if it is partial
    bool is_partial;
    bool wants_passes; // depth and ids
    bool wants_guides; // normals and albedo
    bool is_transparent, has_floor;
    bool fades_shadow; // toward the edges of the image
} Shot;

ShotRequest shot_request_empty(void);
bool shot_resolve(const Scene *scene, const ShotRequest *request, Shot *shot, Error *error);

// The span of time that a picture of the scene covers, given the caller's wish or NaN.
void shot_shutter(const Scene *scene, const double requested[2], double shutter[2]);

// The pixels that are wanted.
Window shot_window(const Shot *shot);
// Noise is judged in blocks of pixels, so for that a crop is widened to whole ones.
enum { NOISE_BLOCK = 16 };
Window shot_film_window(const Shot *shot);

// Where the camera's axis meets the image, in pixels from its left edge or its top.
static inline double shot_middle(const Shot *shot, int axis) {
    return (axis ? shot->image.height : shot->image.width) / 2.0 +
           shot->shift[axis] * shot->image.height;
}
