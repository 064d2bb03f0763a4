#include "render/ray_queue.h"

#include "base/clock.h"
#include "scene/caller_array.h"

#include <float.h>
#include <omp.h>

// On a CPU a stretch stays in the cache from one pass over it to the next.
enum { CPU_STRETCH = 1 << 16, GPU_STRETCH = 1 << 20, RAYS_PER_THREAD = 1 << 12 };

// A stretch on its way through the device.
typedef struct {
    RayStretch stretch;
    Chain chain;
    LaunchTimes times;
} Flight;

// A power of two that brings the direction's size near 1, so that no digit changes.
static double direction_scale(Vec3 direction) {
    const double square = vec3_dot(direction, direction);
    return square > 0.125 && square < 16 ? 1 : ldexp(1, -ilogb(vec3_magnitude(direction)));
}

double ray_distance_in_full(const RayJob *job, size_t index, double distance) {
    return distance * direction_scale(array_item(job->rays.directions, index, 3)) +
           array_number(job->rays.starts, index, 0);
}

// What a ray may have that the usual one has not. The last two are mistakes.
enum { RAY_IS_ADJUSTED = 1, RAY_IS_MALFORMED = 2, RAY_IS_UNTIMELY = 4 };

// All that is read for each ray, in one place that no store can change.
typedef struct {
    cltrace_array origins, directions, limits, times, starts;
    Placement placement;
    double open, close;
} RaySource;

__attribute__((always_inline)) static inline unsigned pack_ray(const RaySource *source, size_t i,
                                                               PackedRay *packed) {
    const double most = MAX_COORDINATE * MAX_COORDINATE;
    Vec3 origin = array_item(source->origins, i, 3);
    Vec3 direction = array_item(source->directions, i, 3);
    const double square = vec3_dot(direction, direction);
    const double start = array_number(source->starts, i, 0);
    const double limit = array_number(source->limits, i, 0);
    const double time = array_number(source->times, i, source->open);
    if (!(vec3_dot(origin, origin) <= most && limit >= 0))
        return RAY_IS_MALFORMED;
    if (source->times.values && !(time >= source->open && time <= source->close))
        return RAY_IS_UNTIMELY;
    double length = limit;
    const bool is_adjusted = !(start == 0 && square > 0.125 && square < 16);
    if (is_adjusted) {
        if (!(square >= MIN_RADIUS * MIN_RADIUS && square <= most && start >= 0 &&
              start * start * square <= most))
            return RAY_IS_MALFORMED;
        const double scale = direction_scale(direction);
        origin = vec3_step(origin, direction, start);
        direction = vec3_scale(direction, scale);
        length = larger((limit - start) / scale, DBL_MIN);
    }
    const double share =
        time > source->open ? (time - source->open) / (source->close - source->open) : 0;
    *packed = (PackedRay){
        narrow(place_point(&source->placement, origin), share),
        narrow(direction,
               limit > 0 ? smaller(length * source->placement.scale, FAR_AWAY) : FAR_AWAY)};
    return is_adjusted ? RAY_IS_ADJUSTED : 0;
}

static RaySource ray_source(const RayJob *job) {
    const DeviceScene *scene = job->scene;
    const cltrace_rays *rays = &job->rays;
    return (RaySource){rays->origins,     rays->directions,
                       rays->limits,      scene->features.motion ? rays->times : (cltrace_array){0},
                       rays->starts,      scene->placement,
                       scene->shutter[0], scene->shutter[1]};
}

__attribute__((always_inline)) static inline unsigned pack_each(RaySource source, size_t first,
                                                                size_t count, PackedRay *packed) {
    unsigned traits = 0;
    for (size_t i = 0; i < count; i++)
        traits |= pack_ray(&source, first + i, &packed[i]);
    return traits;
}

// Whether it has only origins and directions, both of this type.
static inline bool is_bare(const RaySource *source, cltrace_number_type type) {
    return !source->limits.values && !source->times.values && !source->starts.values &&
           source->origins.type == type && source->directions.type == type;
}

static inline RaySource bare_source(const RaySource *source, cltrace_number_type type) {
    return (RaySource){{source->origins.values, type, source->origins.stride},
                       {source->directions.values, type, source->directions.stride},
                       .placement = source->placement};
}

// The usual arrays get loops of their own, from which the compiler drops half the work.
static unsigned pack_rays(const RayJob *job, size_t first, size_t count, PackedRay *packed) {
    const RaySource given = ray_source(job);
    if (is_bare(&given, CLTRACE_FLOAT))
        return pack_each(bare_source(&given, CLTRACE_FLOAT), first, count, packed);
    if (is_bare(&given, CLTRACE_DOUBLE))
        return pack_each(bare_source(&given, CLTRACE_DOUBLE), first, count, packed);
    return pack_each(given, first, count, packed);
}

static bool name_wrong_ray(const RayJob *job, size_t first, Error *error) {
    for (size_t i = first;; i++) {
        const unsigned traits = pack_rays(job, i, 1, &(PackedRay){0});
        if (traits > RAY_IS_ADJUSTED)
            return FAIL(
                error, ERROR_ARGUMENT, "ray %zu has %s", i,
                traits == RAY_IS_UNTIMELY
                    ? "a time at which the shutter is not open"
                    : "no direction, a negative limit or start, or a number that is not finite");
    }
}

// Beside a CPU device few threads are needed, and idle ones would spin on its cores.
static int host_threads(const RayStretch *stretch) {
    const bool is_cpu = device_info(stretch->job->scene->device)->is_processor;
    return (int)count_max(1, count_min((size_t)omp_get_max_threads() / (is_cpu ? 8 : 1),
                                       stretch->count / RAYS_PER_THREAD));
}

static size_t hit_bytes(const RayJob *job) {
    return job->reports_surfaces ? sizeof(PackedSurfaceHit) : sizeof(PackedHit);
}

// That of the calling thread, in a parallel region.
static RayStretch own_share(RayStretch whole) {
    const size_t each = divide_up(whole.count, (size_t)omp_get_num_threads());
    const size_t before = count_min(each * (size_t)omp_get_thread_num(), whole.count);
    return (RayStretch){whole.job,
                        whole.first + before,
                        count_min(each, whole.count - before),
                        (const char *)whole.hits + before * hit_bytes(whole.job),
                        whole.unit,
                        whole.is_plain};
}

static bool fill_stretch(RayStretch *stretch, PackedRay *packed, Error *error) {
    unsigned traits = 0;
#pragma omp parallel num_threads(host_threads(stretch)) reduction(| : traits)
    {
        const RayStretch own = own_share(*stretch);
        traits = pack_rays(own.job, own.first, own.count, packed + (own.first - stretch->first));
    }
    stretch->is_plain = traits == 0;
    return traits <= RAY_IS_ADJUSTED || name_wrong_ray(stretch->job, stretch->first, error);
}

static bool reserve(const RayJob *job, size_t count, RayBuffers *buffers, Error *error) {
    Device *device = job->scene->device;
    const size_t rays = count * sizeof(PackedRay);
    const size_t hits = count * hit_bytes(job);
    return pinned_reserve(device, rays, &buffers->rays, error) &&
           pinned_reserve(device, hits, &buffers->hits, error) &&
           (device_runs_in_process(device) ||
            (buffer_reserve(device, rays, "the rays", &buffers->device_rays, error) &&
             buffer_reserve(device, hits, "the hits", &buffers->device_hits, error)));
}

static bool send(const Tracer *tracer, const RayBuffers *buffers, Flight *flight, Error *error) {
    RayStretch *stretch = &flight->stretch;
    Chain *chain = &flight->chain;
    const Batch batch = {0, (uint32_t)stretch->count, .sample_count = 1,
                         .stops_at_any = stretch->job->stops_at_any};
    stretch->hits = buffers->hits.memory;
    stretch->unit = 1 / tracer->scene->placement.scale;
    if (!fill_stretch(stretch, buffers->rays.memory, error))
        return false;
    flight->times = (LaunchTimes){stretch->count, clock_seconds()};
    if (device_runs_in_process(tracer->device))
        return tracer_launch(tracer, chain, batch, buffers->rays.buffer, buffers->hits.buffer,
                             error);
    return chain_write(chain, buffers->device_rays, buffers->rays.memory,
                       stretch->count * sizeof(PackedRay), error) &&
           tracer_launch(tracer, chain, batch, buffers->device_rays, buffers->device_hits, error) &&
           chain_read(chain, buffers->device_hits, 0, buffers->hits.memory,
                      stretch->count * hit_bytes(stretch->job), error);
}

static bool prepare(RayQueue *queue, const RayJob *job, size_t most, Error *error) {
    const EntryPoint entry = {"trace_rays", job->reports_surfaces
                                                ? "ENTRY_RAY_HITS -D REPORTS_SURFACES"
                                                : "ENTRY_RAY_HITS"};
    if (queue->tracer.device != job->scene->device)
        ray_queue_free(queue);
    if (!tracer_prepare(&queue->tracer, job->scene, entry, error))
        return false;
    program_store(queue->tracer.program);
    return reserve(job, most, &queue->buffers[0], error) &&
           reserve(job, most, &queue->buffers[1], error);
}

bool ray_queue_trace(RayQueue *queue, const RayJob *job, HitReceiver *receive, const void *context,
                     Error *error) {
    const Layout *layout = &job->scene->layout;
    const size_t most = count_min(count_min(job->rays.count, layout->max_launch_jobs / 4 + 1),
                                  layout->profile == PROFILE_CPU ? CPU_STRETCH : GPU_STRETCH);
    if (most == 0 || !prepare(queue, job, most, error))
        return most == 0;
    Pacer pacer = tracer_pacer(&queue->tracer, most);
    Flight flights[2] = {0};
    bool ok = true;
    size_t first = 0;
    for (int turn = 0; (ok && first < job->rays.count) || flights[1 - turn].chain.count > 0;
         turn = 1 - turn) {
        Flight *next = &flights[turn];
        Flight *last = &flights[1 - turn];
        *next = (Flight){{job, first, ok ? count_min(pacer.size, job->rays.count - first) : 0},
                         chain_start(job->scene->device, turn)};
        first += next->stretch.count;
        if (next->stretch.count > 0)
            ok = send(&queue->tracer, &queue->buffers[turn], next, error) &&
                 chain_flush(&next->chain, error);
        ok = chain_wait(&last->chain, ok, error);
        if (!ok || last->stretch.count == 0)
            continue;
        last->times.ended = clock_seconds();
        last->times.kernel_seconds = last->chain.kernel_seconds;
        pacer_note(&pacer, last->times);
#pragma omp parallel num_threads(host_threads(&last->stretch))
        receive(context, own_share(last->stretch));
    }
    return ok;
}

void ray_queue_free(RayQueue *queue) {
    Device *device = queue->tracer.device;
    for (size_t i = 0; device && i < COUNT_OF(queue->buffers); i++) {
        pinned_free(device, &queue->buffers[i].rays);
        pinned_free(device, &queue->buffers[i].hits);
        buffer_free(device, &queue->buffers[i].device_rays);
        buffer_free(device, &queue->buffers[i].device_hits);
    }
    tracer_free(&queue->tracer);
    *queue = (RayQueue){0};
}

static void list_hits(const void *list, RayStretch stretch) {
    const Layout *layout = &stretch.job->scene->layout;
    const PackedHit *found = stretch.hits;
    for (size_t n = 0, i = stretch.first; n < stretch.count; n++, i++)
        ((RayHit *)list)[i] =
            (RayHit){ray_distance(&stretch, i, found[n].distance), found[n].id,
                     found[n].nodes * layout->node_width, found[n].leaves * layout->leaf_width};
}

bool trace_ray_list(const DeviceScene *scene, const Ray *rays, size_t count, bool stops_at_any,
                    RayHit *hits, Error *error) {
    const RayJob job = {scene,
                        {count,
                         {&rays->origin, CLTRACE_DOUBLE, sizeof *rays},
                         {&rays->direction, CLTRACE_DOUBLE, sizeof *rays},
                         {&rays->limit, CLTRACE_DOUBLE, sizeof *rays},
                         {&rays->time, CLTRACE_DOUBLE, sizeof *rays}},
                        stops_at_any};
    RayQueue queue = {0};
    const bool ok = ray_queue_trace(&queue, &job, list_hits, hits, error);
    ray_queue_free(&queue);
    return ok;
}
