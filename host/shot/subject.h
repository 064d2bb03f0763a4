// What of a model the camera is framed on: not what is invisible, has no area, or is a far speck.
#pragma once

#include "scene/scene.h"

// `path` is for the warning about a speck.
bool frame_on_subject(Scene *scene, const char *path, Error *error);
// As scene_set_time, but the framing and the floor then suit every pose of the animation.
bool subject_set_time(Scene *scene, double seconds, Error *error);
