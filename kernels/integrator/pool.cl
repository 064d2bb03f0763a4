// The paths of one work-item, and the steps that advance them all by a segment.

typedef struct {
    Paths groups[GROUP_COUNT];
    Closest hits[GROUP_COUNT];
    RaySet alive;
    uint ray_count;
} Pool;

INLINE void pool_retire(Pool *pool, RaySet going_on, global float4 *samples) {
    for (uint group = 0; group < GROUP_COUNT; group++) {
        const Paths *paths = &pool->groups[group];
        FOR_EACH_PATH (path, group_bits(pool->alive & ~going_on, group))
            sample_store(paths, path, samples, true);
    }
    pool->alive = going_on;
}

// Finds the paths' hits, and returns those that go on.
INLINE RaySet pool_trace(const Scene *scene, Pool *pool, Walks *walks, RaySet fresh) {
    for (uint group = 0; group < GROUP_COUNT; group++) {
        walks[group].rays = pool->groups[group].rays;
        walks_start(scene, &walks[group], FAR_AWAY);
    }
    pool->ray_count += popcount(pool->alive);
    walks_run(scene, walks, pool->alive & ~walk_packets(scene, walks, fresh), false);
    RaySet going_on = 0;
    for (uint group = 0; group < GROUP_COUNT; group++) {
        pool->hits[group] = walks[group].hit;
        going_on |= group_rays(paths_leave_scene(scene, &pool->groups[group],
                                                 walks[group].hit.slot != NO_SLOT,
                                                 mask_of(group_bits(pool->alive, group))),
                               group);
    }
    return going_on;
}

#if GROUP_COUNT > 1

// Copies lane `from[path]` of each column of a struct to the lane `path`, where `mask` is set.
INLINE void move_lanes(void *to, const void *source, size_t bytes, Ints from, Mask mask) {
#pragma unroll
    for (size_t column = 0; column < bytes / sizeof(Ints); column++)
        ((Ints *)to)[column] =
            mask ? permuted(((const Ints *)source)[column], from) : ((Ints *)to)[column];
}

// Fills the gaps in the first groups with paths from the last. Shading then wastes few lanes, and
// whole groups are free for camera rays.
STAGE void pool_pack(Pool *pool) {
    for (uint front = 0, back = GROUP_COUNT - 1; front < back;) {
        uint gaps = group_bits(~pool->alive, front), paths = group_bits(pool->alive, back);
        if (gaps && paths) {
            int sources[PATH_WIDTH];
            uint count = 0;
            FOR_EACH_PATH (path, paths)
                sources[count++] = path;
            const Ints ranks = as_ints(ranks_among(gaps));
            const Mask is_filled = mask_of(gaps) & (ranks < (int)count);
            const Ints from = permuted(PER_PATH(vload)(0, sources), ranks);
            move_lanes(&pool->groups[front], &pool->groups[back], sizeof(Paths), from, is_filled);
            move_lanes(&pool->hits[front], &pool->hits[back], sizeof(Closest), from, is_filled);
            const Mask is_moved = mask_of(paths) & (ranks_among(paths) < lane_count(gaps));
            pool->alive ^= group_rays(is_filled, front) | group_rays(is_moved, back);
        }
        front += !group_bits(~pool->alive, front);
        back -= !group_bits(pool->alive, back);
    }
}

#else

INLINE void pool_pack(Pool *pool) {
}

#endif

// Shades the hits and traces their shadow rays. Returns the paths that go on.
INLINE RaySet pool_shade(const Scene *scene, Pool *pool, Walks *walks) {
    Shadows shadows[GROUP_COUNT];
    RaySet going_on = 0, lit = 0;
    for (uint group = 0; group < GROUP_COUNT; group++) {
        Paths *paths = &pool->groups[group];
        const Mask is_alive = mask_of(group_bits(pool->alive, group));
        const Mask is_probe = HAS_MESHES ? is_alive & paths->is_probe : 0;
        Mask is_active = is_alive & !is_probe;
        const Shadows none = {0};
        shadows[group] = none;
        if (ANY(is_active)) {
            Vertices vertices;
            is_active = paths_meet_surface(scene, paths, &pool->hits[group], is_active, &vertices);
            if (ANY(is_active))
                is_active = paths_bounce(scene, paths, &vertices, is_active, &walks[group].rays,
                                         &shadows[group]);
        }
        going_on |= group_rays(is_active | is_probe, group);
        lit |= group_rays(shadows[group].is_wanted, group);
        if (HAS_LIGHTS && group_bits(lit, group))
            walks_start(scene, &walks[group], shadows[group].limit);
    }
    if (HAS_LIGHTS && lit) {
        pool->ray_count += popcount(lit);
        walks_run(scene, walks, lit, true);
        for (uint group = 0; group < GROUP_COUNT; group++) {
            if (group_bits(lit, group))
                gather_light(scene, &pool->groups[group], shadows[group].light,
                             shadows[group].is_wanted & (walks[group].hit.slot == NO_SLOT));
        }
    }
    return going_on;
}
