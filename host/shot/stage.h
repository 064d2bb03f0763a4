// Gives a model that was read its framing, its camera, its light and its floor.
#pragma once

#include "scene/scene.h"

bool stage_model(Scene *scene, const char *path, const cltrace_load_options *options, Error *error);
