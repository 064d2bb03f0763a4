// docs/scene-format.md defines the scene file.
#pragma once

#include "scene/scene.h"

bool read_json_scene(const char *path, const cltrace_load_options *options, Scene *scene,
                     Error *error);
bool import_demo(Scene *scene, Error *error);
