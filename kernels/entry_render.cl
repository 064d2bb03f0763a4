// The single kernel, which takes each path from the camera to its end, and stores each sample
// apart.

#ifdef ENTRY_RENDER

// Starts new paths in the idle lanes, while there are jobs. Returns them.
INLINE Mask paths_refill(const Scene *scene, const Batch *batch, global Counters *counters,
                         Claim *claim, global const uint *pixels, uint idle, Paths *paths) {
    const Mask is_new = jobs_take(batch, counters, claim, idle, &paths->job);
    if (ANY(is_new))
        jobs_start(scene, batch, pixels, paths, is_new);
    return is_new;
}

NOINLINE void trace_claimed_paths(Claim claim, const Batch batch, global Counters *counters,
                                  global const uint *restrict pixels,
                                  global float4 *restrict samples, SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Pool pool = {0};
    // One loop for all paths: those that end make room for the next, while the others go on.
    for (;;) {
        RaySet fresh = 0;
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            const uint idle = bundle_bits(~pool.alive, bundle);
            if (BUNDLE_COUNT == 1 || idle == ALL_PATHS)
                fresh |= bundle_rays(paths_refill(&scene, &batch, counters, &claim, pixels, idle,
                                                  &pool.bundles[bundle]),
                                     bundle);
        }
        pool.alive |= fresh;
        if (!pool.alive)
            break;
        Walks walks[BUNDLE_COUNT];
        pool_retire(&pool, pool_trace(&scene, &pool, walks, fresh), samples);
        pool_pack(&scene, &pool);
        pool_retire(&pool, pool_shade(&scene, &pool, walks), samples);
    }
    tally_add(&counters->rays, pool.ray_count);
}

kernel void trace_paths(const Batch batch, global Counters *counters,
                        global const uint *restrict pixels, global float4 *restrict samples,
                        SCENE_PARAMETERS) {
    trace_claimed_paths(claim_start(), batch, counters, pixels, samples, SCENE_ARGUMENTS);
}

#endif
