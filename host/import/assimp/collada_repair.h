// Assimp misreads three valid forms of COLLADA, so it is given the file reworded. A skin with no
// bind shape matrix would get one of zeros. A morph, or a space before a colour, would make it
// refuse.
#pragma once

#include "import/assimp/collada_records.h"

// Each morph gives way to its geometry. The result is the file itself if that is zipped.
bool collada_repair(Bytes file, const ColladaExtras *extras, Bytes *repaired, Error *error);
