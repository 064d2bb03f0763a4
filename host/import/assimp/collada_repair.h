// Assimp misreads two valid forms of COLLADA's controllers, so it is given the file reworded. A
// skin with no bind shape matrix would get one of zeros, and a morph would make it refuse the file.
#pragma once

#include "import/assimp/collada_records.h"

// Each morph gives way to its geometry. The result is the file itself if it has no controllers.
bool collada_repair(Bytes file, const ColladaExtras *extras, Bytes *repaired, Error *error);
