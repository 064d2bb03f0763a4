// PLY files that have points and no faces or edges.
#pragma once

#include "base/name_table.h"
#include "import/particles/particle_file.h"

bool ply_is_cloud(const char *path, bool *is_cloud, Error *error);
// A cloud uses none, but may name some.
bool ply_note_textures(const char *path, NameTable *named, Error *error);
