// Older formats have one slot, the "bump map", for both normals and heights.
#pragma once

#include "scene/scene.h"

// Gives a normal map to each texture, from `first_texture` on, that turns out to hold heights.
bool convert_height_maps(Scene *scene, size_t first_texture, size_t first_bitmap, Error *error);
