// Hands the jobs of a launch to its work-items. Each job has its own place for its result, so the
// order in which they are taken changes nothing.

typedef struct {
    uint next, end;
    uint work_item;
} Claim;

INLINE Claim claim_start(void) {
    const Claim claim = {0, 0, get_global_id(0)};
    return claim;
}

// Returns false when no job is left.
INLINE bool claim_refill(const Batch *batch, global Counters *counters, Claim *claim) {
    const uint total = batch->count * batch->sample_count;
    if (claim->next < claim->end)
        return true;
    if (claim->end == total || (batch->is_fixed && claim->end > 0))
        return false;
    const uint first = batch->is_fixed ? claim->work_item * batch->claim
                                       : atomic_add(&counters->waves[0].next_job, batch->claim);
    claim->next = min(first, total);
    claim->end = min(claim->next + batch->claim, total);
    return claim->next < claim->end;
}

// Gives a job to each of the `idle` paths while there are any. Returns those that got one.
INLINE Mask jobs_take(const Batch *batch, global Counters *counters, Claim *claim, uint idle,
                      Uints *jobs) {
    uint left = idle;
    while (left && claim_refill(batch, counters, claim)) {
        const Uints offered = claim->next + ranks_among(left);
        const Mask takes = mask_of(left) & (offered < claim->end);
        *jobs = takes ? offered : *jobs;
        claim->next += lane_count(path_bits(takes));
        left &= ~path_bits(takes);
    }
    return mask_of(idle & ~left);
}

// Which of the batch's pixels each job belongs to. SIMD has no division of integers, so this takes
// that of floats, and corrects it.
INLINE Uints job_pixels(const Batch *batch, Uints jobs) {
    const float share = 1.0f / batch->sample_count;
    const Ints rough = to_ints(to_real(as_ints(jobs)) * share);
    const Ints rest = as_ints(jobs) - rough * (int)batch->sample_count;
    return as_uints(rough + to_ints((to_real(rest) + 0.5f) * share + 64.0f) - 64);
}

INLINE void tally_add(global Tally *tally, uint count) {
    if (count > 0 && atomic_add(&tally->low, count) > UINT_MAX - count)
        atomic_inc(&tally->high);
}

// Starts the new paths on their jobs.
INLINE void jobs_start(const Scene *scene, const Batch *batch, global const uint *pixels,
                       Paths *paths, Mask is_new) {
    const Uints index = job_pixels(batch, paths->job);
    Uints pixel;
#pragma unroll
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(pixel, path) = pixels[batch->first + PATH(index, path)];
    paths_start(scene, paths, pixel, batch->first_sample + paths->job - index * batch->sample_count,
                is_new);
}
