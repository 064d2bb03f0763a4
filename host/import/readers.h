// The readers that import.c chooses between.
#pragma once

#include "import/particles/frame_edit.h"

bool read_json_scene(const char *path, const ImportOptions *options, Scene *scene, Error *error);

// These add a file's content to a scene that may have some already.
bool import_model(const char *path, const ImportOptions *options, Scene *scene, Error *error);
bool import_particles(FrameReader *read, const char *path, const ImportOptions *options,
                      const ParticlePlace *place, Scene *scene, Error *error);

// Fails if it is no particle file.
bool find_frame_reader(const char *path, FrameReader **read, Error *error);
bool ply_is_cloud(const char *path, bool *is_cloud, Error *error);
// A cloud uses none, but may name some.
bool ply_note_textures(const char *path, NameTable *named, Error *error);
