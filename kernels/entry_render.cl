// The two entry points of a render. One traces paths and stores each sample apart. The other adds
// them to the film in the order of their indices, so that no sum depends on the launches.
#ifdef ENTRY_RENDER

// Gives new paths to the lanes whose paths have ended. Returns them.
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
    Paths groups[GROUP_COUNT] = {0.0f};
    uint ray_count = 0;
    RaySet alive = 0;
    // One loop for all paths: a lane whose path ends starts the next, while its neighbours go on.
    for (;;) {
        RaySet active = alive;
        for (uint group = 0; group < GROUP_COUNT; group++)
            active |= group_rays(paths_refill(&scene, &batch, counters, &claim, pixels,
                                              group_bits(~alive, group), &groups[group]),
                                 group);
        if (!active)
            break;
        alive = paths_step(&scene, groups, active, &ray_count);
        for (uint group = 0; group < GROUP_COUNT; group++) {
            const Paths *paths = &groups[group];
            FOR_EACH_PATH (path, group_bits(active & ~alive, group))
                samples[PATH(paths->job, path)] =
                    (float4)(path_vec(&paths->radiance, path), PATH(paths->alpha, path));
        }
    }
    count_rays(counters, ray_count);
}

kernel void add_samples(const Batch batch, global Counters *counters,
                        global const float4 *restrict samples, global FilmPixel *restrict film) {
    Claim claim = {0, 0};
    while (claim_refill(&batch, counters, &claim)) {
        const uint job = claim.next++;
        FilmPixel pixel = film[batch.first + job];
        for (uint i = 0; i < batch.run; i++) {
            const float4 sample = samples[job * batch.run + i];
            if (!(fabs(sample.x + sample.y + sample.z) <= FLT_MAX)) {
                atomic_inc(&counters->dropped_samples);
                continue;
            }
            // Kahan's summation: a plain float sum would stall after a few million samples.
            const float4 term = sample - pixel.carry;
            const float4 sum = pixel.sum + term;
            pixel.carry = (sum - pixel.sum) - term;
            pixel.sum = sum;
            pixel.count++;
        }
        film[batch.first + job] = pixel;
    }
}

#endif
