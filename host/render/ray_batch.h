// Closest hits for a list of rays, in the scene's own coordinates.
#pragma once

#include "render/tracer.h"
#include "scene/ray.h"

typedef struct {
    Tracer tracer;
    Buffer rays, hits;
    uint32_t count;
    bool stops_at_any; // a hit then has only the id 1
} RayBatch;

// Compiles and uploads. Free the batch even if this fails.
bool ray_batch_create(const DeviceScene *scene, const Ray *rays, uint32_t count, RayBatch *batch,
                      Error *error);
bool ray_batch_trace(const RayBatch *batch, Error *error);
bool ray_batch_read(const RayBatch *batch, RayHit *hits, Error *error);
void ray_batch_free(RayBatch *batch);
