// The caller's columns, read as if they were a particle file.
#pragma once

#include "scene/scene.h"

#include <cltrace/table.h>

// The scene starts as scene_empty(), and must be freed even if this fails.
bool edit_load_table(Scene *scene, const cltrace_table *table, const cltrace_load_options *options,
                     Error *error);
bool edit_color_spheres(Scene *scene, uint32_t object, const cltrace_column *values, size_t count,
                        const cltrace_load_options *options, Error *error);
