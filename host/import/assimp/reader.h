// The parts of the reader that hands other formats to assimp.
#pragma once

#include "import/assimp/isolation.h"

#include <assimp/scene.h>

// Assimp opens only the model, and files under the asset root. Returns NULL on failure.
const struct aiScene *assimp_import(Model *model, Isolation *isolation);

// Leaves UINT32_MAX for the material that assimp makes up for a file with none.
bool assimp_material(Model *model, const struct aiScene *source, const struct aiMaterial *given,
                     uint32_t *index);

bool assimp_stage(Model *model, const struct aiScene *source, const struct aiNode *node,
                  const Transform *world);
// Those of every kind, used or not.
bool assimp_note_textures(const Model *model, const struct aiScene *source);
