// One picture to take of a scene: the caller's settings over the scene's own over the usual ones.
// The device and the reference both start from this.
#pragma once

#include "image/annotation.h"
#include "options/passes.h"
#include "options/settings.h"
#include "shot/framing.h"

typedef struct {
    uint32_t x, y, width, height;
} Window;

typedef struct {
    cltrace_settings settings; // but for what the members below resolve
    CameraSpec camera;         // exactly one of `fov` and `height` is set, and `up` is usable
    Environment environment;
    int up_axis;                       // where the top of the environment is
    uint32_t first_sample, end_sample; // if it is partial
    bool is_partial;
    bool has_floor;
    Bounds floored;     // what stands on it
    bool fades_shadow;  // toward the edges of the image
    double depth_scale; // steps of the 16-bit depth for each unit; 0 without that pass
    Side legend_side;
    FramingMemo memo;
} Shot;

// `settings` may be NULL.
bool shot_resolve(const Scene *scene, const cltrace_settings *settings, Shot *shot, Error *error);
// The same for a shot that is zeroed or of this scene, which may spare framing it again.
bool shot_update(const Scene *scene, const cltrace_settings *settings, Shot *shot, Error *error);

// Settings that leave nothing to the scene or to framing.
cltrace_settings shot_settings(const Shot *shot);

// The span of time that a picture of the scene covers, unless the caller sets one.
void scene_shutter(const Scene *scene, double shutter[2]);

// A background is put behind a transparent film, so that no tone map dims it.
static inline bool shot_is_cut_out(const Shot *shot) {
    return shot->settings.transparent || is_set(shot->settings.background[0]);
}

// The layers that its film has.
uint32_t shot_contents(const Shot *shot);
// The pixels that are wanted.
Window shot_window(const Shot *shot);
// Noise is judged in blocks of pixels, so for that a crop is widened to whole ones.
enum { NOISE_BLOCK = 16 };
Window shot_film_window(const Shot *shot);

// Where the camera's axis meets the image, in pixels from its left edge or its top.
static inline double shot_middle(const Shot *shot, int axis) {
    const cltrace_settings *settings = &shot->settings;
    return (axis ? settings->height : settings->width) / 2.0 +
           settings->shift[axis] * settings->height;
}

// At the point that the camera looks at.
static inline double view_height(const CameraSpec *camera) {
    return value_or(camera->height,
                    2 * vec3_distance(camera->from, camera->at) * tan(radians(camera->fov) / 2));
}

// `otherwise` stands in for what is unset.
Look look_of_settings(const cltrace_settings *settings, Look otherwise);
