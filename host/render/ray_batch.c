#include "render/ray_batch.h"

bool ray_batch_create(const DeviceScene *scene, const Ray *rays, uint32_t count, RayBatch *batch,
                      Error *error) {
    *batch = (RayBatch){.count = count};
    const EntryPoint entry = {.name = "trace_rays", .macro = "ENTRY_RAY_HITS"};
    if (!tracer_prepare(&batch->tracer, scene, entry, error) ||
        !buffer_create(scene->device, count * sizeof(PackedHit), "the hits", &batch->hits, error))
        return false;
    program_store(batch->tracer.program);
    PackedRay *packed = buffer_create_mapped(scene->device, count * sizeof *packed, "the rays",
                                             &batch->rays, error);
    if (!packed)
        return false;
    const double span = scene->shutter[1] - scene->shutter[0];
    for (uint32_t i = 0; i < count; i++) {
        const double time = span > 0 ? (rays[i].time - scene->shutter[0]) / span : 0;
        packed[i] = (PackedRay){
            narrow(place_point(&scene->placement, rays[i].origin), time),
            narrow(rays[i].direction,
                   rays[i].limit > 0 ? smaller(rays[i].limit * scene->placement.scale, FAR_AWAY)
                                     : FAR_AWAY)};
    }
    return buffer_unmap(scene->device, batch->rays, packed, error);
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
