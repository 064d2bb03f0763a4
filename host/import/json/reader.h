// The parts of the scene file's reader. docs/scene-format.md defines the format.
#pragma once

#include "base/json_fields.h"
#include "base/name_table.h"
#include "import/formats.h"
#include "import/json/options.h"
#include "import/model_shapes.h"
#include "import/particles/cursor.h"

bool read_json_material(const JsonPlace *place, Material *material);
// Reads "materials" and "objects".
bool read_json_objects(const JsonPlace *root, const cltrace_load_options *options, Scene *scene);
// Reads "lights" and "environment", after the objects.
bool read_json_lighting(const JsonPlace *root, const cltrace_load_options *options, Scene *scene);

// The path at the object's key: a plain file, under the asset root if one was given.
bool json_asset_at(const JsonPlace *object, const char *key, const cltrace_load_options *options,
                   Scene *scene, char *path);

static inline bool json_asset(const JsonPlace *object, const cltrace_load_options *options,
                              Scene *scene, char *path) {
    return json_asset_at(object, "file", options, scene, path);
}

bool read_json_transform(const JsonPlace *object, Transform *transform);

typedef struct {
    uint32_t file;
    ModelPlace place;
} ModelUse;

// The model files read so far. They are placed last, once it is known that they are not too many.
typedef struct {
    const cltrace_load_options *options;
    ARRAY(ModelShapes) files;
    NameTable file_by_key;
    ARRAY(ModelUse) uses;
    uint64_t instance_count, stroke_count; // once placed
} ModelLibrary;

// `material` may be NULL, which keeps the file's own.
bool read_json_model(ModelLibrary *library, const JsonPlace *object, const uint32_t *material,
                     Scene *scene);
bool place_json_models(const ModelLibrary *library, const JsonPlace *root, Scene *scene);
void model_library_free(ModelLibrary *library);

// The particle files read so far.
typedef struct {
    const cltrace_load_options *options;
    ARRAY(FrameMarks) marks;
    NameTable file_by_key;
} ParticleLibrary;

bool read_json_particles(ParticleLibrary *library, const JsonPlace *object,
                         const uint32_t *material, Scene *scene);
void particle_library_free(ParticleLibrary *library);
