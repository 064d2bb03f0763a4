// Latitude-longitude maps: the top row is +Y, the middle column -Z, and +X lies at three quarters.
#pragma once

#include "scene/scene.h"

// Replaces the environment, and takes over the map.
void environment_adopt(Environment *environment, Image map);
// Replaces the environment, or leaves it as it was.
bool environment_load(const char *path, Environment *environment, Error *error);

// The studio's light as a map.
bool studio_map(Image *map, Error *error);
// The gradient that the camera sees in the studio's place, so that no view has a lamp behind it.
Environment studio_backdrop(void);
