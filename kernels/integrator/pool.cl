// The paths of one work-item, and the steps that advance them all by a segment.

typedef struct {
    Paths bundles[BUNDLE_COUNT];
    Closest hits[BUNDLE_COUNT];
    RaySet alive;
    uint ray_count;
} Pool;

INLINE void pool_retire(Pool *pool, RaySet going_on, global float4 *samples) {
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        const Paths *paths = &pool->bundles[bundle];
        FOR_EACH_PATH (path, bundle_bits(pool->alive & ~going_on, bundle))
            sample_store(paths, path, samples, true);
    }
    pool->alive = going_on;
}

// Finds the paths' hits, and returns those that go on.
INLINE RaySet pool_trace(const Scene *scene, Pool *pool, Walks *walks, RaySet fresh) {
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        walks[bundle].rays = pool->bundles[bundle].rays;
        walks_start(scene, &walks[bundle], ray_limit(scene, &walks[bundle].rays), false);
    }
    pool->ray_count += popcount(pool->alive);
    walks_run(scene, walks, pool->alive & ~walk_packets(scene, walks, fresh), false);
    RaySet going_on = 0;
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        pool->hits[bundle] = walks[bundle].hit;
        Paths *paths = &pool->bundles[bundle];
        const Mask is_alive = mask_of(bundle_bits(pool->alive, bundle));
        const Mask has_hit = walks[bundle].hit.slot != NO_SLOT;
        record_segment(scene, paths, &walks[bundle].hit, is_alive);
        const Mask lands = paths_leave_scene(scene, paths, is_alive & !has_hit);
        going_on |= bundle_rays(is_alive & (has_hit | lands | has_copies(paths)), bundle);
    }
    return going_on;
}

#if BUNDLE_COUNT > 1

// Copies lane `from[path]` of each column of a struct to the lane `path`, where `mask` is set.
INLINE void move_lanes(void *to, const void *source, size_t bytes, Ints from, Mask mask) {
#pragma unroll
    for (size_t column = 0; column < bytes / sizeof(Ints); column++)
        ((Ints *)to)[column] =
            mask ? permuted(((const Ints *)source)[column], from) : ((Ints *)to)[column];
}

// The guide's columns are many, and idle in a room that gains nothing from it.
INLINE void move_paths(const Scene *scene, Paths *to, const Paths *source, Ints from, Mask mask) {
#if HAS_GUIDING
    const size_t start = (char *)&to->importance - (char *)to,
                 end = (char *)&to->radiance - (char *)to;
    move_lanes(to, source, start, from, mask);
    if (is_guiding(scene))
        move_lanes(&to->importance, &source->importance, end - start, from, mask);
    move_lanes(&to->radiance, &source->radiance, sizeof(Paths) - end, from, mask);
#else
    move_lanes(to, source, sizeof(Paths), from, mask);
#endif
}

// Fills the gaps in the first bundles with paths from the last. Shading then wastes few lanes, and
// whole bundles are free for camera rays.
NOINLINE void pool_pack(const Scene *scene, Pool *pool) {
    for (uint front = 0, back = BUNDLE_COUNT - 1; front < back;) {
        uint gaps = bundle_bits(~pool->alive, front), paths = bundle_bits(pool->alive, back);
        if (gaps && paths) {
            int sources[PATH_WIDTH];
            uint count = 0;
            FOR_EACH_PATH (path, paths)
                sources[count++] = path;
            const Ints ranks = as_ints(ranks_among(gaps));
            const Mask is_filled = mask_of(gaps) & (ranks < (int)count);
            const Ints from = permuted(PER_PATH(vload)(0, sources), ranks);
            move_paths(scene, &pool->bundles[front], &pool->bundles[back], from, is_filled);
            move_lanes(&pool->hits[front], &pool->hits[back], sizeof(Closest), from, is_filled);
            const Mask is_moved = mask_of(paths) & (ranks_among(paths) < lane_count(gaps));
            pool->alive ^= bundle_rays(is_filled, front) | bundle_rays(is_moved, back);
        }
        front += !bundle_bits(~pool->alive, front);
        back -= !bundle_bits(pool->alive, back);
    }
}

#else

INLINE void pool_pack(const Scene *scene, Pool *pool) {
}

#endif

// Shades the hits and traces their shadow rays. Returns the paths that go on.
INLINE RaySet pool_shade(const Scene *scene, Pool *pool, Walks *walks) {
    Shadows shadows[BUNDLE_COUNT];
    RaySet going_on = 0, lit = 0;
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        Paths *paths = &pool->bundles[bundle];
        const Mask is_alive = mask_of(bundle_bits(pool->alive, bundle));
        Mask is_active = is_alive & (pool->hits[bundle].slot != NO_SLOT);
        const Shadows none = {0};
        shadows[bundle] = none;
        if (ANY(is_active)) {
            Vertices vertices;
            is_active = paths_meet_surface(scene, paths, &pool->hits[bundle], is_active, &vertices);
            if (ANY(is_active))
                is_active = paths_bounce(scene, paths, &vertices, is_active, &walks[bundle].rays,
                                         &shadows[bundle]);
        }
        if (HAS_MESHES)
            floor_shadows(paths, is_alive & path_is(paths, PATH_IS_ON_FLOOR), &walks[bundle].rays,
                          &shadows[bundle]);
        going_on |= bundle_rays(is_active, bundle);
        lit |= bundle_rays(shadows[bundle].is_wanted, bundle);
        if (HAS_LIGHTS && bundle_bits(lit, bundle))
            walks_start(scene, &walks[bundle], shadows[bundle].limit, true);
    }
    if (HAS_LIGHTS && lit) {
        pool->ray_count += popcount(lit);
        walks_run(scene, walks, lit, true);
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            if (bundle_bits(lit, bundle))
                gather_shadow(scene, &pool->bundles[bundle], &shadows[bundle], &walks[bundle]);
        }
    }
    for (uint bundle = 0; is_guiding(scene) && bundle < BUNDLE_COUNT; bundle++)
        going_on |= bundle_rays(paths_resume(&pool->bundles[bundle],
                                             mask_of(bundle_bits(pool->alive & ~going_on, bundle))),
                                bundle);
    return going_on;
}
