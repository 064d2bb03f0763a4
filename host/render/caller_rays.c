// The caller's own rays.
#include "render/renderer.h"

#include "scene/caller_array.h"

typedef struct {
    const Scene *scene;
    const cltrace_hits *hits;
} Wanted;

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

static void hand_over(const void *context, RayStretch stretch) {
    const Wanted *wanted = context;
    // Copies, which no store can change.
    const cltrace_output_array distances = wanted->hits->distances;
    const cltrace_output_array ids = wanted->hits->ids;
    const RayJob job = *stretch.job;
    const bool puts_surfaces = wants_surfaces(wanted->hits);
    for (size_t n = 0, i = stretch.first; n < stretch.count; n++, i++) {
        static const PackedSurfaceHit none;
        const PackedSurfaceHit *surface =
            job.reports_surfaces ? (const PackedSurfaceHit *)stretch.hits + n : &none;
        const PackedHit *hit =
            job.reports_surfaces ? &surface->hit : (const PackedHit *)stretch.hits + n;
        // A miss has the distance 0 already, which saves a branch that goes either way.
        const double distance = stretch.is_plain || (hit->id && !job.stops_at_any)
                                    ? ray_distance(&stretch, i, hit->distance)
                                    : 0;
        put_numbers(distances, i, &distance, 1);
        put_word(ids, i, hit->id);
        if (puts_surfaces)
            put_surface(wanted->scene, surface, i, wanted->hits);
    }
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
    if (renderer->device->count == 0)
        return FAIL(error, ERROR_DEVICE,
                    "the reference traces no rays of yours; use an OpenCL device");
    const RayJob job = {renderer->packed, *rays, stops_at_any,
                        wants_surfaces(hits) && !stops_at_any};
    return array_check(rays->origins, "origins", 3, error) &&
           array_check(rays->directions, "directions", 3, error) &&
           array_check(rays->limits, "limits", 1, error) &&
           array_check(rays->times, "times", 1, error) &&
           array_check(rays->starts, "starts", 1, error) && prepare_as_before(renderer, error) &&
           ray_queue_trace(&renderer->ray_queue, &job, hand_over, &(Wanted){renderer->scene, hits},
                           error);
}
