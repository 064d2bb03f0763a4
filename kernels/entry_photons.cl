// Makes the grid of light/caustics.cl. Every sum is of integers, and so does not depend on the
// order of the work-items.

#if HAS_CAUSTICS && (defined(ENTRY_RENDER) || defined(ENTRY_STAGED))

#define MOST_PHOTON_BOUNCES 24U

// `landed` starts zeroed.
NOINLINE void trace_claimed_photons(Claim claim, const Batch batch, global Counters *counters,
                                    global PhotonCell *cells, global PackedPhoton *restrict landed,
                                    SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint most_bounces = min(constants.max_depth - 1, MOST_PHOTON_BOUNCES);
    uint ray_count = 0;
    ulong total = 0;
    while (claim_refill(&batch, counters, &claim)) {
        Photons bundles[BUNDLE_COUNT];
        Walks walks[BUNDLE_COUNT];
        RaySet alive = 0;
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            Uints jobs = 0;
            const Mask is_new = jobs_take(&batch, counters, &claim, ALL_PATHS, &jobs);
            bundles[bundle].job = batch.first + jobs;
            alive |= bundle_rays(photons_start(&scene, &bundles[bundle], &walks[bundle], is_new),
                                 bundle);
        }
        ray_count += popcount(alive);
        walks_run(&scene, walks, alive, true);
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            bundles[bundle].flux =
                mul(bundles[bundle].flux, walks_transmittance(&scene, &walks[bundle], 0.0f));
            alive &= ~bundle_rays(walks[bundle].hit.slot != NO_SLOT, bundle);
        }
        for (uint bounces = 0; alive && bounces < most_bounces; bounces++) {
            for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
                walks[bundle].rays = bundles[bundle].rays;
                if (bundle_bits(alive, bundle))
                    walks_start(&scene, &walks[bundle], bundles[bundle].reach, false);
            }
            ray_count += popcount(alive);
            walks_run(&scene, walks, alive, false);
            RaySet going_on = 0;
            for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
                const Mask has_hit =
                    mask_of(bundle_bits(alive, bundle)) & (walks[bundle].hit.slot != NO_SLOT);
                if (ANY(has_hit))
                    going_on |=
                        bundle_rays(photons_bounce(&scene, &bundles[bundle], &walks[bundle].hit,
                                                   bounces, has_hit, landed),
                                    bundle);
            }
            alive = going_on;
        }
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++)
            photons_finish(&scene, &bundles[bundle], landed, &total);
    }
    tally_add(&counters->rays, ray_count);
    if (total == 0)
        return;
    global Tally *sum = (global Tally *)cells[constants.caustics.cell_count].flux;
    tally_add(sum, (uint)total);
    if (total >> 32)
        atomic_add(&sum->high, (uint)(total >> 32));
}

kernel void trace_photons(const Batch batch, global Counters *counters, global PhotonCell *cells,
                          global PackedPhoton *restrict landed, SCENE_PARAMETERS) {
    trace_claimed_photons(claim_start(), batch, counters, cells, landed, SCENE_ARGUMENTS);
}

// It is lost if the table is full around its cell.
INLINE void count_photon(const Scene *scene, global PhotonCell *cells, uint2 key) {
    for (int left = MOST_PROBES; left > 0; left--) {
        const uint check = atomic_cmpxchg(&cells[key.x].check, 0, key.y);
        if (check == 0 || check == key.y) {
            atomic_inc(&cells[key.x].count);
            left = 0;
        }
        key.x = next_cell(scene, key.x);
    }
}

INLINE void add_flux(global PhotonCell *cell, global const PackedPhoton *photon, float unit,
                     uint index) {
    uint2 bits = (uint2)(index, ~index) * 0x9E3779B1U + as_uint(unit);
    HASH_STEPS(bits);
    const float2 u = convert_float2(bits >> 9 | 1) * 0x1p-23f;
    const float3 flux = (float3)(photon->flux[0], photon->flux[1], photon->flux[2]) / unit;
    atomic_add(&cell->flux[0], (uint)(flux.x + u.x));
    atomic_add(&cell->flux[1], (uint)(flux.y + u.x));
    atomic_add(&cell->flux[2], (uint)(flux.z + u.x));
    // The greatest of these lots falls to each photon in proportion to its flux.
    const uint lot =
        (as_uint((flux.x + flux.y + flux.z) / -rough_log2((float3)u.y).x) << 1 & 0xFFFF0000U) |
        (photon->direction & 0xFFFF);
    atomic_max(&cell->direction, lot);
}

// `first_sample` is the round. In an even one, each photon that is left is counted in its cube. In
// the next, it adds its flux there, or else goes on to the half-sized one.
kernel void sort_photons(const Batch batch, global Counters *counters, global PhotonCell *cells,
                         global PackedPhoton *restrict landed, const Constants constants) {
    const Scene scene = {&constants};
    const uint level = batch.first_sample / 2;
    const float unit = flux_unit(&scene, cells);
    Claim claim = claim_start();
    while (claim_refill(&batch, counters, &claim)) {
        Uints index = claim.next;
        Mask is_left = jobs_take(&batch, counters, &claim, ALL_PATHS, &index);
        Vec4 place = LOAD_VEC4(landed, index, point);
        is_left &= place.w > 0.0f;
        if (!ANY(is_left))
            continue;
        const Uints facing = LOAD_UINTS(landed, index, direction) >> 16;
        const CellKey key = cell_key(&scene, place.xyz, place.w, facing);
        if (batch.first_sample % 2 == 0) {
            FOR_EACH_PATH (path, path_bits(is_left))
                count_photon(&scene, cells, (uint2)(PATH(key.start, path), PATH(key.check, path)));
            continue;
        }
        const Found found = find_cell(&scene, cells, key, is_left);
        const Mask goes_on = level < PHOTON_LEVELS ? found.is_full : 0;
        const Mask adds = level == constants.caustics.indirect_levels ? is_left : !goes_on;
        FOR_EACH_PATH (path, path_bits(adds & (found.cell != NO_CELL)))
            add_flux(cells + PATH(found.cell, path), landed + PATH(index, path), unit,
                     PATH(index, path));
        place.w = goes_on ? 0.5f * place.w : 0.0f;
        FOR_EACH_PATH (path, path_bits(is_left))
            landed[PATH(index, path)].point.w = PATH(place.w, path);
    }
}

#endif
