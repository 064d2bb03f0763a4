// The parts of the scene file's reader. docs/scene-format.md defines the format.
#pragma once

#include "import/json_fields.h"
#include "scene/scene.h"

#define COORDINATES ((Range){-MAX_COORDINATE, MAX_COORDINATE})
#define LENGTHS ((Range){MIN_RADIUS, MAX_COORDINATE})
#define SHARES ((Range){0, 1})
#define RADIANCES ((Range){0, MAX_RADIANCE})

bool read_json_material(const JsonPlace *place, Material *material);
// Reads "materials" and "objects".
bool read_json_objects(const JsonPlace *root, Scene *scene);
// Reads "lights" and "environment", after the objects.
bool read_json_lighting(const JsonPlace *root, Scene *scene);
