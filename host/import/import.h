// Fills a scene from a file, with the reader that the file's extension names.
#pragma once

#include "scene/scene.h"

typedef struct {
    uint64_t frame;
    double radius;     // of every particle; NaN goes by element
    bool count_frames; // read on to the end of a trajectory
    Vec3 color;        // where the file gives none; NaN is the default
    bool ignore_file_lights;
    const char *asset_root; // may be NULL
} ImportOptions;

ImportOptions import_defaults(void);

// The scene starts as scene_empty(), and must be freed even if these fail.
bool import_file(const char *path, const ImportOptions *options, Scene *scene, Error *error);
bool import_demo(Scene *scene, Error *error);
