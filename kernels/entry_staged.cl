// The staged, or wavefront, form: Laine, Karras and Aila, "Megakernels Considered Harmful" (2013).
// Paths wait in global memory, and each wave of them takes one segment through three small kernels.
// Survivors move to the front of the next wave's queue, and new paths fill it up.

#ifdef ENTRY_STAGED

typedef struct {
    Rays rays;
    Shadows shadows;
    uint job, bounces;
} ShadowRay;

// Each word of an entry has a column of its own, so that neighbouring work-items share cache lines,
// and a kernel loads only the fields that it uses.
#define DEFINE_QUEUE(Entry, name, word_count)                                                      \
    ASSERT_SIZE(Entry, 4 * (word_count));                                                          \
    typedef union {                                                                                \
        Entry entry;                                                                               \
        uint words[word_count];                                                                    \
    } Entry##Words;                                                                                \
    INLINE Entry name##_load(global const uint *queue, uint capacity, uint row) {                  \
        Entry##Words all;                                                                          \
        _Pragma("unroll") for (uint i = 0; i < (word_count); i++) all.words[i] =                   \
            queue[i * capacity + row];                                                             \
        return all.entry;                                                                          \
    }                                                                                              \
    INLINE void name##_store(global uint *queue, uint capacity, uint row, Entry entry) {           \
        const Entry##Words all = {entry};                                                          \
        _Pragma("unroll") for (uint i = 0; i < (word_count); i++) queue[i * capacity + row] =      \
            all.words[i];                                                                          \
    }
DEFINE_QUEUE(Paths, path, PATH_WORDS(WRITES_GUIDES))
DEFINE_QUEUE(Closest, hit, HIT_WORDS)
DEFINE_QUEUE(ShadowRay, shadow, SHADOW_WORDS)

// `turn` is 0 or 1, by turns.
#define STAGE_PARAMETERS                                                                           \
    const Batch batch, global Counters *counters, global const uint *restrict pixels,              \
        global float4 *restrict samples, SCENE_PARAMETERS, const uint turn, const uint capacity,   \
        global uint *restrict path_queue, global uint *restrict next_queue,                        \
        global uint *restrict hit_queue, global uint *restrict shadow_queue

INLINE uint wave_size(const Batch *batch, const Wave *wave, uint capacity) {
    return min(wave->survivors + (batch->count * batch->sample_count - wave->next_job), capacity);
}

// A path's light is gathered in its sample, where a shadow ray can add to it after the path's end.
INLINE Vec sample_radiance(global const float4 *samples, uint job) {
    return vec_of(samples[job * SAMPLE_ROWS(WRITES_GUIDES)]);
}

kernel void walk_paths(STAGE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const Wave wave = counters->waves[turn];
    const uint row = get_global_id(0), size = wave_size(&batch, &wave, capacity);
    if (row == 0) {
        const Wave next = {wave.next_job + size - wave.survivors, 0, 0};
        counters->waves[1 - turn] = next;
        tally_add(&counters->rays, size);
    }
    if (row >= size)
        return;
    Walks walk;
    if (row < wave.survivors) {
        walk.rays = path_load(path_queue, capacity, row).rays;
    } else {
        Paths path = {wave.next_job + row - wave.survivors};
        jobs_start(&scene, &batch, pixels, &path, TRUE_MASK);
        path_store(path_queue, capacity, row, path);
        walk.rays = path.rays;
    }
    walks_start(&scene, &walk, FAR_AWAY);
    walks_run(&scene, &walk, ALL_PATHS, false);
    hit_store(hit_queue, capacity, row, walk.hit);
}

kernel void shade_paths(STAGE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const Wave wave = counters->waves[turn];
    const uint row = get_global_id(0);
    if (row >= wave_size(&batch, &wave, capacity))
        return;
    Paths path = path_load(path_queue, capacity, row);
    path.radiance = row < wave.survivors ? sample_radiance(samples, path.job) : grey(0.0f);
    const Closest hit = hit_load(hit_queue, capacity, row);
    ShadowRay shadow;
    const Mask is_alive = paths_leave_scene(&scene, &path, hit.slot != NO_SLOT, TRUE_MASK);
    const Mask goes_on = paths_shade(&scene, &path, &hit, is_alive, &shadow.rays, &shadow.shadows);
    sample_store(&path, 0, samples);
    global Wave *next = &counters->waves[1 - turn];
    if (HAS_LIGHTS && shadow.shadows.is_wanted) {
        shadow.job = path.job;
        shadow.bounces = path.bounces;
        shadow_store(shadow_queue, capacity, atomic_add(&next->shadows, 1), shadow);
    }
    if (goes_on)
        path_store(next_queue, capacity, atomic_add(&next->survivors, 1), path);
}

kernel void walk_shadows(STAGE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint row = get_global_id(0), size = counters->waves[1 - turn].shadows;
    if (row == 0)
        tally_add(&counters->rays, size);
    if (!HAS_LIGHTS || row >= size)
        return;
    const ShadowRay ray = shadow_load(shadow_queue, capacity, row);
    Walks walk;
    walk.rays = ray.rays;
    walks_start(&scene, &walk, ray.shadows.limit);
    walks_run(&scene, &walk, ALL_PATHS, true);
    if (walk.hit.slot != NO_SLOT)
        return;
    Paths path = {.radiance = sample_radiance(samples, ray.job), .bounces = ray.bounces};
    gather_light(&scene, &path, ray.shadows.light, TRUE_MASK);
    samples[ray.job * SAMPLE_ROWS(WRITES_GUIDES)].xyz = path_vec(&path.radiance, 0);
}

#endif
