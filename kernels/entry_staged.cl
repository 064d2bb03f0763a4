// The staged, or wavefront, form: Laine, Karras and Aila, "Megakernels Considered Harmful" (2013).
// Paths wait in global memory, and each wave of them takes one segment through three small kernels.
// Survivors move to the front of the next wave's queue, and new paths fill it up.

#ifdef ENTRY_STAGED

typedef struct {
    Rays rays;
    float limit;
} ShadowRay;

// Its columns follow the ray's. It is loaded after the walk, which then has more registers.
typedef struct {
    Vec light;
    float clearing, unbent;
    uint job, bounces;
} ShadowLight;

// A queue holds the first words of each entry. Each has a column of its own, so that neighbouring
// work-items share cache lines, and a kernel loads only the fields that it uses.
#define DEFINE_QUEUE(Entry, name, word_count)                                                      \
    typedef union {                                                                                \
        Entry entry;                                                                               \
        uint words[word_count];                                                                    \
    } Entry##Words;                                                                                \
    INLINE Entry name##_load(global const uint *queue, uint capacity, uint row) {                  \
        Entry##Words all = {0};                                                                    \
        _Pragma("unroll") for (uint i = 0; i < (word_count); i++) all.words[i] =                   \
            queue[i * capacity + row];                                                             \
        return all.entry;                                                                          \
    }                                                                                              \
    INLINE void name##_store(global uint *queue, uint capacity, uint row, Entry entry) {           \
        const Entry##Words all = {entry};                                                          \
        _Pragma("unroll") for (uint i = 0; i < (word_count); i++) queue[i * capacity + row] =      \
            all.words[i];                                                                          \
    }
#define OWN_PATH_WORDS PATH_WORDS(HAS_GLASS, HAS_NESTING, HAS_GUIDING)
ASSERT_SIZE(Paths, 4 * OWN_PATH_WORDS + 12 * SAMPLE_ROWS);
ASSERT_SIZE(Closest, 4 * HIT_WORDS);
ASSERT_SIZE(ShadowRay, 4 * SHADOW_RAY_WORDS);
ASSERT_SIZE(ShadowLight, 4 * (SHADOW_WORDS - SHADOW_RAY_WORDS));
DEFINE_QUEUE(Paths, path, OWN_PATH_WORDS)
DEFINE_QUEUE(Closest, hit, HIT_WORDS)
DEFINE_QUEUE(ShadowRay, shadow_ray, SHADOW_RAY_WORDS)
DEFINE_QUEUE(ShadowLight, shadow_light, SHADOW_WORDS - SHADOW_RAY_WORDS)

// `turn` is 0 or 1, by turns.
#define WAVE_PARAMETERS                                                                            \
    const Batch batch, global Counters *counters, global const uint *restrict pixels,              \
        global float4 *restrict samples, SCENE_PARAMETERS, const uint turn, const uint capacity,   \
        global uint *restrict path_queue, global uint *restrict next_queue,                        \
        global uint *restrict hit_queue, global uint *restrict shadow_queue
#define WAVE_ARGUMENTS                                                                             \
    batch, counters, pixels, samples, SCENE_ARGUMENTS, turn, capacity, path_queue, next_queue,     \
        hit_queue, shadow_queue

INLINE uint wave_size(const Batch *batch, const Wave *wave, uint capacity) {
    return min(wave->survivors + (batch->count * batch->sample_count - wave->next_job), capacity);
}

NOINLINE void walk_path(uint row, WAVE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const Wave wave = counters->waves[turn];
    const uint size = wave_size(&batch, &wave, capacity);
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
    walks_start(&scene, &walk, ray_limit(&scene, &walk.rays), false);
    walks_run(&scene, &walk, ALL_PATHS, false);
    hit_store(hit_queue, capacity, row, walk.hit);
}

NOINLINE void shade_path(uint row, WAVE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const Wave wave = counters->waves[turn];
    if (row >= wave_size(&batch, &wave, capacity))
        return;
    Paths path = path_load(path_queue, capacity, row);
    // A path's light is gathered in its sample, where a shadow ray can add to it after its end.
    const bool is_new = row >= wave.survivors;
    if (!is_new)
        path.radiance = vec_of(*path_sample(&path, 0, samples));
    const Closest hit = hit_load(hit_queue, capacity, row);
    global Wave *next = &counters->waves[1 - turn];
    const bool has_hit = hit.slot != NO_SLOT;
    const bool has_aovs = is_new || (has_hit && path_is(&path, PATH_WANTS_AOVS));
    record_segment(&scene, &path, &hit, TRUE_MASK);
    Rays shadow_ray;
    Shadows shadow = {0};
    Vertices vertex;
    Mask goes_on = 0;
    if (has_hit)
        goes_on = paths_meet_surface(&scene, &path, &hit, TRUE_MASK, &vertex);
    else if (paths_leave_scene(&scene, &path, TRUE_MASK))
        floor_shadows(&path, TRUE_MASK, &shadow_ray, &shadow);
    sample_store(&path, 0, samples, has_aovs);
    if (goes_on) {
        path.radiance = grey(0.0f);
        goes_on = paths_bounce(&scene, &path, &vertex, TRUE_MASK, &shadow_ray, &shadow);
        if (HAS_CAUSTICS && peak(path.radiance) > 0.0f)
            path_sample(&path, 0, samples)->xyz += path_vec(&path.radiance, 0);
    }
    if (HAS_LIGHTS && shadow.is_wanted) {
        const uint place = atomic_add(&next->shadows, 1);
        const ShadowRay ray = {shadow_ray, shadow.limit};
        const ShadowLight light = {shadow.light, shadow.clearing, shadow.unbent, path.job,
                                   path.bounces};
        shadow_ray_store(shadow_queue, capacity, place, ray);
        shadow_light_store(shadow_queue + SHADOW_RAY_WORDS * capacity, capacity, place, light);
    }
    if (goes_on || paths_resume(&path, TRUE_MASK))
        path_store(next_queue, capacity, atomic_add(&next->survivors, 1), path);
}

NOINLINE void walk_shadow(uint row, WAVE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint size = counters->waves[1 - turn].shadows;
    if (row == 0)
        tally_add(&counters->rays, size);
    if (!HAS_LIGHTS || row >= size)
        return;
    const ShadowRay ray = shadow_ray_load(shadow_queue, capacity, row);
    Walks walk;
    walk.rays = ray.rays;
    walks_start(&scene, &walk, ray.limit, true);
    walks_run(&scene, &walk, ALL_PATHS, true);
    if (walk.hit.slot != NO_SLOT)
        return;
    const ShadowLight lit =
        shadow_light_load(shadow_queue + SHADOW_RAY_WORDS * capacity, capacity, row);
    Paths path = {lit.job, .bounces = lit.bounces};
    global float4 *sample = path_sample(&path, 0, samples);
    path.radiance = vec_of(*sample);
    path.alpha = sample->w;
    const Shadows shadow = {lit.light, lit.clearing, lit.unbent, TRUE_MASK};
    gather_shadow(&scene, &path, &shadow, &walk);
    *sample = (float4)(path_vec(&path.radiance, 0), path.alpha);
}

kernel void walk_paths(WAVE_PARAMETERS) {
    walk_path(get_global_id(0), WAVE_ARGUMENTS);
}

kernel void shade_paths(WAVE_PARAMETERS) {
    shade_path(get_global_id(0), WAVE_ARGUMENTS);
}

kernel void walk_shadows(WAVE_PARAMETERS) {
    walk_shadow(get_global_id(0), WAVE_ARGUMENTS);
}

#endif
