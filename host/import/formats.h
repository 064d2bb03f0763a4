// Chooses the reader of a model or a particle file, by the file's name or by one for its format.
#pragma once

#include "import/common/model.h"
#include "import/particles/particle_file.h"

// With neither reader, it is a scene file.
typedef struct {
    const char *extensions;
    FrameReader *read_frame;
    ModelReader *read_model;
} Format;

// `name` is one of the format's extensions, or NULL to go by the path.
bool find_format(const char *path, const char *name, Format *format, Error *error);
// Fails if it is no particle file.
bool find_frame_reader(const char *path, const char *name, FrameReader **read, Error *error);

// Adds the file's content to a scene that may have some already.
bool import_model(const char *path, const cltrace_load_options *options, Scene *scene,
                  Error *error);
