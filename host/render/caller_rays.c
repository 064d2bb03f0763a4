// The caller's own rays.
#include "render/renderer.h"

#include "render/ray_batch.h"
#include "scene/caller_array.h"

#include <float.h>

typedef struct {
    const cltrace_rays *rays;
    size_t first;
    const DeviceScene *packed;
} Stretch;

// A power of two that brings the direction's size near 1, so that no digit changes.
static double direction_scale(const cltrace_rays *rays, size_t index) {
    const double size = vec3_magnitude(array_item(rays->directions, index, 3));
    return size > 0.25 && size < 4 ? 1 : ldexp(1, -ilogb(size));
}

static const char *ray_problem(const cltrace_rays *rays, size_t i, const DeviceScene *packed) {
    const Vec3 origin = array_item(rays->origins, i, 3);
    const Vec3 direction = array_item(rays->directions, i, 3);
    const double square = vec3_dot(direction, direction);
    const double start = array_number(rays->starts, i, 0);
    const double limit = array_number(rays->limits, i, 0);
    const double time = array_number(rays->times, i, packed->shutter[0]);
    const double most = MAX_COORDINATE * MAX_COORDINATE;
    if (!(vec3_dot(origin, origin) <= most && square >= MIN_RADIUS * MIN_RADIUS && square <= most &&
          limit >= 0 && start >= 0 && start * start * square <= most))
        return "has no direction, a negative limit or start, or a number that is not finite";
    return !packed->features.motion || (time >= packed->shutter[0] && time <= packed->shutter[1])
               ? NULL
               : "has a time at which the shutter is not open";
}

static bool check_rays(const cltrace_rays *rays, const DeviceScene *packed, Error *error) {
    size_t wrong = rays->count;
#pragma omp parallel for reduction(min : wrong) if (rays->count > PARALLEL_RAYS)
    for (size_t i = 0; i < rays->count; i++)
        wrong = i < wrong && ray_problem(rays, i, packed) ? i : wrong;
    return wrong == rays->count ||
           FAIL(error, ERROR_ARGUMENT, "ray %zu %s", wrong, ray_problem(rays, wrong, packed));
}

static Ray given_ray(const void *source, size_t index) {
    const Stretch *stretch = source;
    const cltrace_rays *rays = stretch->rays;
    const size_t i = stretch->first + index;
    const double scale = direction_scale(rays, i);
    const double start = array_number(rays->starts, i, 0);
    const double limit = array_number(rays->limits, i, 0);
    const Vec3 direction = array_item(rays->directions, i, 3);
    const double open = stretch->packed->shutter[0];
    return (Ray){vec3_step(array_item(rays->origins, i, 3), direction, start),
                 vec3_scale(direction, scale),
                 stretch->packed->features.motion ? array_number(rays->times, i, open) : open,
                 limit > 0 ? larger((limit - start) / scale, DBL_MIN) : 0};
}

static inline void put_numbers(cltrace_output_array array, size_t index, const double *numbers,
                               size_t count) {
    const size_t size = number_size(array.type);
    for (size_t i = 0; array.values && i < count; i++) {
        char *place =
            (char *)array.values + index * (array.stride ? array.stride : count * size) + i * size;
        if (array.type == CLTRACE_DOUBLE)
            memcpy(place, &numbers[i], sizeof(double));
        else
            memcpy(place, &(float){(float)numbers[i]}, sizeof(float));
    }
}

static inline void put_word(cltrace_output_array array, size_t index, uint32_t word) {
    if (array.values)
        memcpy((char *)array.values + index * (array.stride ? array.stride : sizeof word), &word,
               sizeof word);
}

static void put_surface(const Scene *scene, const PackedSurfaceHit *hit, size_t i,
                        const cltrace_hits *hits) {
    uint32_t primitive = hit->list >= FIRST_INSTANCE_GROUP ? hit->primitive : 0;
    if (hit->hit.id && hit->list == SHAPE_SPHERE && hit->primitive >= scene->spheres.count) {
        const size_t particle = hit->primitive - scene->spheres.count;
        primitive = (uint32_t)(particle - particle_set_of(scene, particle)->first);
    }
    put_word(hits->primitives, i, primitive);
    put_numbers(hits->normals, i, (double[]){hit->normal[0], hit->normal[1], hit->normal[2]}, 3);
    put_numbers(hits->coordinates, i, (double[]){hit->coordinates[0], hit->coordinates[1]}, 2);
    put_numbers(hits->uvs, i, (double[]){hit->uv[0], hit->uv[1]}, 2);
}

static bool wants_surfaces(const cltrace_hits *hits) {
    return hits->primitives.values || hits->normals.values || hits->coordinates.values ||
           hits->uvs.values;
}

static bool hand_over(const Scene *scene, const Stretch *stretch, const RayBatch *batch,
                      const cltrace_hits *hits, Error *error) {
    void *found = buffer_map(stretch->packed->device, batch->hits, MAP_TO_READ, error);
    if (!found)
        return false;
    const bool has_surfaces = wants_surfaces(hits) && !batch->stops_at_any;
    const double unit = 1 / stretch->packed->placement.scale;
#pragma omp parallel for if (batch->count > PARALLEL_RAYS)
    for (size_t n = 0; n < batch->count; n++) {
        static const PackedSurfaceHit none;
        const size_t i = stretch->first + n;
        const PackedSurfaceHit *surface =
            has_surfaces ? (const PackedSurfaceHit *)found + n : &none;
        const PackedHit *hit = has_surfaces ? &surface->hit : (const PackedHit *)found + n;
        const double distance = hit->id && !batch->stops_at_any
                                    ? hit->distance * unit * direction_scale(stretch->rays, i) +
                                          array_number(stretch->rays->starts, i, 0)
                                    : 0;
        put_numbers(hits->distances, i, &distance, 1);
        put_word(hits->ids, i, hit->id);
        if (wants_surfaces(hits))
            put_surface(scene, surface, i, hits);
    }
    return buffer_unmap(stretch->packed->device, batch->hits, found, error);
}

// As for the last picture, whose strings may be gone.
static bool prepare_as_before(cltrace_renderer *renderer, Error *error) {
    cltrace_settings settings =
        renderer->has_shot ? shot_settings(&renderer->shot) : settings_unset();
    settings.no_floor = renderer->has_shot && !renderer->shot.has_floor;
    return renderer_prepare(renderer, &settings, false, error);
}

bool renderer_trace(cltrace_renderer *renderer, const cltrace_rays *rays, bool stops_at_any,
                    const cltrace_hits *hits, Error *error) {
    // Few enough that they stay in the cache from one pass over them to the next, on a CPU.
    enum { CPU_STRETCH = 1 << 17 };
    if (renderer->device->count == 0)
        return FAIL(error, ERROR_DEVICE,
                    "the reference traces no rays of yours; use an OpenCL device");
    const DeviceScene *packed = renderer->packed;
    bool ok = array_check(rays->origins, "origins", 3, error) &&
              array_check(rays->directions, "directions", 3, error) &&
              array_check(rays->limits, "limits", 1, error) &&
              array_check(rays->times, "times", 1, error) &&
              array_check(rays->starts, "starts", 1, error) && prepare_as_before(renderer, error) &&
              check_rays(rays, packed, error);
    const size_t most = count_min(packed->layout.max_launch_jobs / 4 + 1,
                                  packed->layout.profile == PROFILE_CPU ? CPU_STRETCH : UINT32_MAX);
    RayBatch batch = {.stops_at_any = stops_at_any};
    for (Stretch stretch = {rays, 0, packed}; ok && stretch.first < rays->count;
         stretch.first += most)
        ok = ray_batch_fill(packed, given_ray, &stretch,
                            (uint32_t)count_min(most, rays->count - stretch.first),
                            wants_surfaces(hits) && !stops_at_any, &batch, error) &&
             ray_batch_trace(&batch, error) &&
             hand_over(renderer->scene, &stretch, &batch, hits, error);
    ray_batch_free(&batch);
    return ok;
}
