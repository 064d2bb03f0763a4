#include "render/ray_batch.h"

bool ray_batch_fill(const DeviceScene *scene, RayOf *ray_of, const void *source, uint32_t count,
                    bool reports_surfaces, RayBatch *batch, Error *error) {
    batch->count = count;
    const EntryPoint entry = {"trace_rays", reports_surfaces ? "ENTRY_RAY_HITS -D REPORTS_SURFACES"
                                                             : "ENTRY_RAY_HITS"};
    const size_t hit_bytes = reports_surfaces ? sizeof(PackedSurfaceHit) : sizeof(PackedHit);
    if (!tracer_prepare(&batch->tracer, scene, entry, error) ||
        !buffer_reserve(scene->device, count * hit_bytes, "the hits", &batch->hits, error) ||
        !buffer_reserve(scene->device, count * sizeof(PackedRay), "the rays", &batch->rays, error))
        return false;
    program_store(batch->tracer.program);
    PackedRay *packed = buffer_map(scene->device, batch->rays, MAP_TO_REPLACE, error);
    if (!packed)
        return false;
    const double span = scene->shutter[1] - scene->shutter[0];
#pragma omp parallel for if (count > PARALLEL_RAYS)
    for (uint32_t i = 0; i < count; i++) {
        const Ray ray = ray_of(source, i);
        packed[i] =
            (PackedRay){narrow(place_point(&scene->placement, ray.origin),
                               span > 0 ? (ray.time - scene->shutter[0]) / span : 0),
                        narrow(ray.direction,
                               ray.limit > 0 ? smaller(ray.limit * scene->placement.scale, FAR_AWAY)
                                             : FAR_AWAY)};
    }
    return buffer_unmap(scene->device, batch->rays, packed, error);
}

static Ray listed_ray(const void *rays, size_t index) {
    return ((const Ray *)rays)[index];
}

bool ray_batch_create(const DeviceScene *scene, const Ray *rays, uint32_t count, RayBatch *batch,
                      Error *error) {
    *batch = (RayBatch){0};
    return ray_batch_fill(scene, listed_ray, rays, count, false, batch, error);
}

bool ray_batch_trace(const RayBatch *batch, Error *error) {
    return tracer_run(&batch->tracer,
                      (Batch){.count = batch->count, .stops_at_any = batch->stops_at_any},
                      batch->rays, batch->hits, error);
}

bool ray_batch_read(const RayBatch *batch, RayHit *hits, Error *error) {
    const DeviceScene *scene = batch->tracer.scene;
    PackedHit *packed = buffer_map(scene->device, batch->hits, MAP_TO_READ, error);
    if (!packed)
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        hits[i] = (RayHit){packed[i].distance / scene->placement.scale, packed[i].id,
                           packed[i].nodes * scene->layout.node_width,
                           packed[i].leaves * scene->layout.leaf_width};
    }
    return buffer_unmap(scene->device, batch->hits, packed, error);
}

void ray_batch_free(RayBatch *batch) {
    if (!batch->tracer.scene)
        return;
    buffer_free(batch->tracer.scene->device, &batch->rays);
    buffer_free(batch->tracer.scene->device, &batch->hits);
    tracer_free(&batch->tracer);
}
