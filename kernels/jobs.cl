// Hands the jobs of a launch to its work-items. Each job has its own place for its result, so the
// order in which they are taken changes nothing.

typedef struct {
    uint next, end;
} Claim;

// Start with a zeroed claim. Returns false when no job is left.
INLINE bool job_take(const Batch *batch, global Counters *counters, Claim *claim, uint *job) {
    if (claim->next >= claim->end) {
        if (batch->is_fixed && claim->next > 0)
            return false;
        const uint total = batch->count * batch->sample_count;
        claim->next = batch->is_fixed ? (uint)get_global_id(0) * batch->claim
                                      : atomic_add(&counters->next_job, batch->claim);
        if (claim->next >= total)
            return false;
        claim->end = min(claim->next + batch->claim, total);
    }
    *job = claim->next++;
    return true;
}

INLINE void count_rays(global Counters *counters, uint rays) {
    if (rays > 0 && atomic_add(&counters->rays_low, rays) > UINT_MAX - rays)
        atomic_inc(&counters->rays_high);
}
