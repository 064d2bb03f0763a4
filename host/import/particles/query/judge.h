// Puts a query's expressions to the particles of a file.
#pragma once

#include "import/particles/particle_file.h"

// Parses the file's query if that is still to do, and has the columns kept that it names.
bool query_bind_columns(ParticleFile *file);
// Looks up its words among those of the frame that was read.
bool query_bind_words(ParticleFile *file);
// For a particle of the frame, whose element a style may have changed.
bool expression_holds(const ParticleFile *file, const Expression *expression, size_t particle,
                      int element);
