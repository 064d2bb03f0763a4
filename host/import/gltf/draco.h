// Draco's decoder, which has no C interface.
#pragma once

#include "base/file_bytes.h"

typedef struct DracoMesh DracoMesh;

// Returns NULL if the data is damaged.
DracoMesh *draco_decode(Bytes bytes);
void draco_free(DracoMesh *mesh);

// The caller frees what these return, which is NULL on failure.
uint32_t *draco_indices(const DracoMesh *mesh, size_t *count);
// `size` floats for each vertex, padded with ones.
float *draco_attribute(const DracoMesh *mesh, uint32_t id, bool is_normalized, size_t size,
                       size_t *count);
