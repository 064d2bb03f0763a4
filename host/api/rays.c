// The caller's own rays.
#include "api/renderer.h"

#include "render/ray_batch.h"

#include <stdlib.h>

// A power of two that brings the direction's size near 1, so that no digit changes.
static double direction_scale(const cltrace_ray *ray) {
    return ldexp(1, -ilogb(vec3_magnitude(vec3_load(ray->direction))));
}

static bool check_ray(const cltrace_ray *ray, size_t index, const double shutter[2], bool moves,
                      Error *error) {
    const double length = vec3_length(vec3_load(ray->direction));
    if (!(vec3_length(vec3_load(ray->origin)) <= MAX_COORDINATE && length >= MIN_RADIUS &&
          length <= MAX_COORDINATE && ray->limit >= 0))
        return FAIL(error, ERROR_ARGUMENT,
                    "ray %zu has no direction, a negative limit, or a number that is not finite",
                    index);
    return !moves || (ray->time >= shutter[0] && ray->time <= shutter[1]) ||
           FAIL(error, ERROR_ARGUMENT,
                "ray %zu has the time %g, and the shutter is open from %g to %g", index, ray->time,
                shutter[0], shutter[1]);
}

static bool trace_stretch(const DeviceScene *packed, const cltrace_ray *given, uint32_t count,
                          bool stops_at_any, cltrace_hit *results, Error *error) {
    Ray *rays = malloc(count * sizeof *rays);
    RayHit *hits = malloc(count * sizeof *hits);
    bool ok = (rays && hits) || FAIL_NO_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++) {
        const double scale = direction_scale(&given[i]);
        rays[i] = (Ray){
            vec3_load(given[i].origin), vec3_scale(vec3_load(given[i].direction), scale),
            packed->features.motion ? given[i].time : packed->shutter[0], given[i].limit / scale};
    }
    RayBatch batch = {0};
    ok = ok && ray_batch_create(packed, rays, count, &batch, error);
    batch.stops_at_any = stops_at_any;
    ok = ok && ray_batch_trace(&batch, error) && ray_batch_read(&batch, hits, error);
    for (size_t i = 0; ok && i < count; i++)
        results[i] = (cltrace_hit){hits[i].distance * direction_scale(&given[i]), hits[i].id};
    ray_batch_free(&batch);
    free(rays);
    free(hits);
    return ok;
}

static bool trace(cltrace_renderer *renderer, const cltrace_ray *rays, size_t count,
                  bool stops_at_any, cltrace_hit *hits, Error *error) {
    if (renderer->device->count == 0)
        return FAIL(error, ERROR_DEVICE,
                    "the reference traces no rays of yours; use an OpenCL device");
    const cltrace_settings defaults = cltrace_default_settings();
    Shot shot;
    bool ok = drivers_check_process(error) &&
              (renderer_is_packed(renderer) || renderer_prepare(renderer, &defaults, &shot, error));
    const DeviceScene *packed = renderer->packed;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_ray(&rays[i], i, packed->shutter, packed->features.motion, error);
    const size_t stretch = packed->layout.max_launch_jobs / 2 + 1;
    for (size_t first = 0; ok && first < count; first += stretch)
        ok = trace_stretch(packed, rays + first, (uint32_t)count_min(stretch, count - first),
                           stops_at_any, hits + first, error);
    return ok;
}

cltrace_status cltrace_renderer_trace(cltrace_renderer *renderer, const cltrace_ray *rays,
                                      size_t count, cltrace_query query, cltrace_hit *hits,
                                      cltrace_error *error) {
    if (!renderer || (count > 0 && (!rays || !hits)))
        return api_null_argument(__func__, error);
    Error cause;
    const Limits limits = {"query", query, 0, CLTRACE_ANY_HIT};
    return api_result(check_limits(&limits, 1, &cause) &&
                          trace(renderer, rays, count, query == CLTRACE_ANY_HIT, hits, &cause),
                      &cause, error);
}
