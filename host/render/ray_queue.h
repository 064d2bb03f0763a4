// Traces rays that are given in the scene's own coordinates. They go to the device in stretches,
// and the host prepares one stretch while the device traces another.
#pragma once

#include "render/tracer.h"
#include "scene/ray.h"

typedef struct {
    Pinned rays, hits;
    Buffer device_rays, device_hits; // unless the device works in the host's memory
} RayBuffers;

// Zeroed at first. It is kept from call to call, since fresh memory costs as much as quick rays.
typedef struct {
    Tracer tracer;
    RayBuffers buffers[2];
} RayQueue;

typedef struct {
    const DeviceScene *scene;
    cltrace_rays rays;
    bool stops_at_any;     // a hit then has only the id 1
    bool reports_surfaces; // the hits are then PackedSurfaceHit, and otherwise PackedHit
} RayJob;

typedef struct {
    const RayJob *job;
    size_t first, count;
    const void *hits;
    double unit;   // of the device, in the scene
    bool is_plain; // no ray has a start, or a direction that had to be scaled
} RayStretch;

// Takes some of the hits. It is called on several threads.
typedef void HitReceiver(const void *context, RayStretch stretch);

bool ray_queue_trace(RayQueue *queue, const RayJob *job, HitReceiver *receive, const void *context,
                     Error *error);
void ray_queue_free(RayQueue *queue);

// Along the ray as it was given, for a distance that the device found.
double ray_distance_in_full(const RayJob *job, size_t index, double distance);

static inline double ray_distance(const RayStretch *stretch, size_t index, float distance) {
    const double unplaced = distance * stretch->unit;
    return stretch->is_plain ? unplaced : ray_distance_in_full(stretch->job, index, unplaced);
}

bool trace_ray_list(const DeviceScene *scene, const Ray *rays, size_t count, bool stops_at_any,
                    RayHit *hits, Error *error);
