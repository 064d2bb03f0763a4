// The light for scenes that bring none. docs/scene-format.md gives its figures.
#pragma once

#include "scene/scene.h"

// Its light as a map.
bool studio_map(Image *map, Error *error);
// The gradient that the camera sees in its place, so that no view has a lamp behind the subject.
Environment studio_backdrop(void);
