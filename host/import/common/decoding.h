// Decodes a model's images into the scene's texels, on all cores.
#pragma once

#include "import/common/model.h"

// One that cannot be decoded is named in a warning, and its bitmap stays empty.
bool decode_images(Model *model, size_t first_texture);
// Fails if the scene's bitmaps are too large together.
bool check_texel_count(const Model *model);
