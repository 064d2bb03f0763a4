// Fills a scene from a file of any kind.
#pragma once

#include "import/formats.h"
#include "import/json/scene.h"
#include "import/particles/trajectory.h"

// The scene starts as scene_empty(), and must be freed even if this fails.
bool import_file(const char *path, const cltrace_load_options *options, Scene *scene, Error *error);

typedef enum { INPUT_UNKNOWN, INPUT_SCENE, INPUT_MODEL, INPUT_PARTICLES } InputKind;
InputKind import_kind(const char *path, const char *format_given);
// The paths that the file refers to, as far as it can be read. It fails only for lack of memory.
bool import_names(const char *path, const cltrace_load_options *options, NameTable *named,
                  Error *error);
