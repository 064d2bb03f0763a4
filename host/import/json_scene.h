// The parts of the scene file's reader. docs/scene-format.md defines the format.
#pragma once

#include "import/import.h"
#include "import/json_fields.h"

#define COORDINATES ((Range){-MAX_COORDINATE, MAX_COORDINATE})
#define LENGTHS ((Range){MIN_RADIUS, MAX_COORDINATE})
#define SHARES ((Range){0, 1})
#define RADIANCES ((Range){0, MAX_RADIANCE})

bool read_json_material(const JsonPlace *place, Material *material);
// Reads "materials" and "objects".
bool read_json_objects(const JsonPlace *root, const ImportOptions *options, Scene *scene);
// Reads "lights" and "environment", after the objects.
bool read_json_lighting(const JsonPlace *root, const ImportOptions *options, Scene *scene);

// The path at the object's "file", which must lie under the asset root if one was given.
bool json_asset(const JsonPlace *object, const ImportOptions *options, char *path);
bool read_json_transform(const JsonPlace *object, Transform *transform);

// The model files read so far.
typedef struct {
    const ImportOptions *options;
    ARRAY(Instance) instances;
    json_t *ranges; // of `instances`, by file
} ModelLibrary;

// `material` may be NULL, which keeps the file's own.
bool read_json_model(ModelLibrary *library, const JsonPlace *object, const uint32_t *material,
                     Scene *scene);
bool read_json_particles(const JsonPlace *object, const ImportOptions *given,
                         const uint32_t *material, Scene *scene);
