// A small scene with each kind of shape and material that the reference covers, and some lamps.
#pragma once

#include "scene/ray.h"
#include "scene/scene.h"

// The scene starts as scene_empty(), and must be freed even if this fails.
bool trial_scene(Scene *scene, Error *error);
// From all round it, toward its objects.
void trial_rays(Ray *rays, size_t count);
