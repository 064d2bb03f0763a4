// Appended to the library's kernels by lanes.c. It follows each path alone, and notes the work of
// each of its segments. A segment with no steps ends the list.

kernel void count_steps(const Batch batch, global Counters *counters, global const uint *pixels,
                        global uint4 *segments, SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = claim_start();
    while (claim_refill(&batch, counters, &claim)) {
        Paths path = {claim.next++};
        jobs_start(&scene, &batch, pixels, &path, TRUE_MASK);
        global uint4 *segment = segments + path.job * (constants.max_depth + 2);
        for (Mask is_alive = TRUE_MASK; is_alive; segment++) {
            Walks walk = {path.rays};
            walks_start(&scene, &walk, FAR_AWAY, false);
            walks_run(&scene, &walk, ALL_PATHS, false);
            const bool is_shaded = is_alive = walk.hit.slot != NO_SLOT;
            Walks shadow_walk = {0};
            Shadows shadow = {0};
            Vertices vertex;
            if (is_shaded)
                is_alive =
                    paths_meet_surface(&scene, &path, &walk.hit, TRUE_MASK, &vertex) &&
                    paths_bounce(&scene, &path, &vertex, TRUE_MASK, &shadow_walk.rays, &shadow);
            else if (paths_leave_scene(&scene, &path, TRUE_MASK))
                floor_shadows(&path, TRUE_MASK, &shadow_walk.rays, &shadow);
            if (shadow.is_wanted) {
                walks_start(&scene, &shadow_walk, shadow.limit, true);
                walks_run(&scene, &shadow_walk, ALL_PATHS, true);
            }
            *segment = (uint4)(walk.nodes + walk.leaves, is_shaded,
                               shadow_walk.nodes + shadow_walk.leaves, 0);
        }
        *segment = 0;
    }
}
