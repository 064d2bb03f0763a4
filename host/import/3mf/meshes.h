#pragma once

#include "import/3mf/document.h"

// Gives the scene the object's meshes, one for each material, and fills its `pieces`. One that
// takes its colour from the place where it is used has NO_INDEX as its material.
bool make_pieces(Document *document, Resource *object);
