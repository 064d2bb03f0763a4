// Textures and the layered material, which the reference does not cover. Each pixel of this scene
// is filled by a flat swatch, seen head-on under a white sky, so its colour has a closed form.
#pragma once

#include "scene/scene.h"

enum { SWATCH_COUNT = 8 };

// Fills an empty scene, with its camera and image.
bool swatch_scene(Scene *scene, Error *error);

// The first swatch whose colour is wrong, or NULL.
const char *wrong_swatch(const Image *image);
