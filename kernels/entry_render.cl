// The two entry points of a render. One traces paths and stores each sample apart. The other
// averages a pixel's samples in the order of their indices, so that no sum depends on the launches.

#ifdef ENTRY_RENDER

// Starts new paths in the idle lanes, while there are jobs. Returns them.
INLINE Mask paths_refill(const Scene *scene, const Batch *batch, global Counters *counters,
                         Claim *claim, global const uint *pixels, uint idle, Paths *paths) {
    const Mask is_new = jobs_take(batch, counters, claim, idle, &paths->job);
    if (ANY(is_new)) {
        const Uints index = job_pixels(batch, paths->job);
        Uints pixel;
#pragma unroll
        for (uint path = 0; path < PATH_WIDTH; path++)
            PATH(pixel, path) = pixels[batch->first + PATH(index, path)];
        paths_start(scene, paths, pixel,
                    batch->first_sample + paths->job - index * batch->sample_count, is_new);
    }
    return is_new;
}

kernel void trace_paths(const Batch batch, global Counters *counters,
                        global const uint *restrict pixels, global float4 *restrict samples,
                        SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = {0, 0};
    Pool pool = {0};
    // One loop for all paths: those that end make room for the next, while the others go on.
    for (;;) {
        RaySet fresh = 0;
        for (uint group = 0; group < GROUP_COUNT; group++) {
            const uint idle = group_bits(~pool.alive, group);
            if (GROUP_COUNT == 1 || idle == ALL_PATHS)
                fresh |= group_rays(paths_refill(&scene, &batch, counters, &claim, pixels, idle,
                                                 &pool.groups[group]),
                                    group);
        }
        pool.alive |= fresh;
        if (!pool.alive)
            break;
        Walks walks[GROUP_COUNT];
        pool_retire(&pool, pool_trace(&scene, &pool, walks, fresh), samples);
        pool_pack(&pool);
        pool_retire(&pool, pool_shade(&scene, &pool, walks), samples);
    }
    count_rays(counters, pool.ray_count);
}

typedef struct {
    float4 rows[SAMPLE_ROWS(WRITES_GUIDES)];
    uint bounces, count, shadows;
} Sums;

INLINE void add_sample(Sums *sums, global const float4 *sample) {
    if (!(fabs(sample->x + sample->y + sample->z) <= FLT_MAX))
        return;
    const int ending = sample->w;
    sums->rows[0] += (float4)(sample->xyz, (float)(ending & 1));
    for (uint row = 1; row < SAMPLE_ROWS(WRITES_GUIDES); row++)
        sums->rows[row] += sample[row];
    sums->bounces += ending >> 1;
    sums->shadows += sample->w > ending;
    sums->count++;
}

kernel void average_samples(const Batch batch, global Counters *counters,
                            global const float4 *restrict samples, global float4 *restrict means) {
    enum { ROWS = SAMPLE_ROWS(WRITES_GUIDES), STRETCH = 64 };
    Claim claim = {0, 0};
    while (claim_refill(&batch, counters, &claim)) {
        const size_t pixel = claim.next++;
        Sums sums = {0};
        float4 totals[ROWS] = {0.0f};
        // In stretches, since one sum of thousands of samples would gather rounding.
        for (uint first = 0; first < batch.run; first += STRETCH) {
            for (uint i = first; i < min(first + STRETCH, batch.run); i++)
                add_sample(&sums, samples + (pixel * batch.run + i) * ROWS);
            for (int row = 0; row < ROWS; row++) {
                totals[row] += sums.rows[row];
                sums.rows[row] = 0.0f;
            }
        }
        global float4 *rows = means + pixel * MEANS_ROWS(WRITES_GUIDES);
        const float count = sums.count;
        rows[MEANS_SUMMARY] = (float4)(sums.bounces / count, count, sums.shadows / count, 0.0f);
        for (int row = 0; row < ROWS; row++)
            rows[MEANS_COLOR + row] = totals[row] / count;
    }
}

#endif
