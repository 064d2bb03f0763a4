// Latitude-longitude maps: the top row is +Y, the middle column -Z, and +X lies at three quarters.
#pragma once

#include "scene/scene.h"

// Replaces the environment, and takes over the map.
void environment_adopt(Environment *environment, Image map);
// Replaces the environment, or leaves it as it was.
bool environment_load(const char *path, Environment *environment, Error *error);
