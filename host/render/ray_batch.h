// Closest hits for rays, in the scene's own coordinates.
#pragma once

#include "render/tracer.h"
#include "scene/ray.h"

// So many are worth sharing between threads.
enum { PARALLEL_RAYS = 1 << 13 };

typedef struct {
    Tracer tracer;
    Buffer rays, hits;
    uint32_t count;
    bool stops_at_any; // a hit then has only the id 1
} RayBatch;

// Gives one of the batch's rays. It is called on several threads.
typedef Ray RayOf(const void *source, size_t index);

// Compiles and uploads. The batch is zeroed, or was filled for the same scene. With
// `reports_surfaces` its hits are PackedSurfaceHit. Free it even if these fail.
bool ray_batch_fill(const DeviceScene *scene, RayOf *ray_of, const void *source, uint32_t count,
                    bool reports_surfaces, RayBatch *batch, Error *error);
bool ray_batch_create(const DeviceScene *scene, const Ray *rays, uint32_t count, RayBatch *batch,
                      Error *error);
bool ray_batch_trace(const RayBatch *batch, Error *error);
bool ray_batch_read(const RayBatch *batch, RayHit *hits, Error *error);
void ray_batch_free(RayBatch *batch);
