// The two entry points of a render. One traces paths and stores each sample apart. The other adds
// them to the film in the order of their indices, so that no sum depends on the launches.
#ifdef ENTRY_RENDER

kernel void trace_paths(const Batch batch, global Counters *counters,
                        global const uint *restrict pixels, global float4 *restrict samples,
                        SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = {0, 0};
    Paths paths = {0.0f};
    Uints jobs = 0;
    uint rays = 0;
    uint alive = 0;
    bool has_jobs = true;
    // One loop for all paths: a lane whose path ends starts the next, while its neighbours go on.
    for (;;) {
        Uints pixel = 0, sample = 0;
        uint fresh = 0;
        FOR_EACH_PATH (path, ALL_PATHS & ~alive) {
            uint job;
            has_jobs = has_jobs && job_take(&batch, counters, &claim, &job);
            if (!has_jobs)
                break;
            PATH(jobs, path) = job;
            PATH(pixel, path) = pixels[batch.first + job / batch.sample_count];
            PATH(sample, path) = batch.first_sample + job % batch.sample_count;
            fresh |= 1U << path;
        }
        if (fresh)
            paths_start(&scene, &paths, pixel, sample, mask_of(fresh));
        const uint active = alive | fresh;
        if (!active)
            break;
        alive = path_bits(paths_step(&scene, &paths, mask_of(active), &rays));
        FOR_EACH_PATH (path, active & ~alive)
            samples[PATH(jobs, path)] =
                (float4)(path_vec(&paths.radiance, path), PATH(paths.alpha, path));
    }
    count_rays(counters, rays);
}

kernel void add_samples(const Batch batch, global Counters *counters,
                        global const float4 *restrict samples, global FilmPixel *restrict film) {
    Claim claim = {0, 0};
    uint job;
    while (job_take(&batch, counters, &claim, &job)) {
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
