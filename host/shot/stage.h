// The light and stage for a model that came without a scene.
#pragma once

#include "scene/scene.h"

bool stage_model(Scene *scene, const char *path, bool keeps_lamps, Error *error);
