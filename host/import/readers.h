// A reader for each format. import.c maps extensions to them.
#pragma once

#include "base/text_file.h"
#include "import/import.h"

typedef bool Reader(TextFile *file, const ImportOptions *options, Scene *scene, Error *error);

Reader read_json_scene, read_pdb, read_xyz;

// Adds a model file's content to a scene that may have some already.
bool import_model(const char *path, const ImportOptions *options, Scene *scene, Error *error);
