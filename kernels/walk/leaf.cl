// Tests a ray against a leaf of any shape, and keeps the closest hit.

// `shape` is not SHAPE_INSTANCE.
INLINE LeafHits leaf_intersect(const Scene *scene, int shape, uint leaf, Walks *walks, uint path) {
#if COUNT_VISITS
    PATH(walks->leaves, path)++;
#endif
#if HAS_CYLINDERS
    if (shape == SHAPE_CYLINDER)
        return cylinders_intersect(scene, leaf, walks, path);
#endif
#if HAS_SPHERES && HAS_TRIANGLES
    if (shape == SHAPE_TRIANGLE)
        return triangles_intersect(scene, leaf, walks, path);
#endif
    return HAS_SPHERES ? spheres_intersect(scene, leaf, walks, path)
                       : triangles_intersect(scene, leaf, walks, path);
}

// The lanes that are hit no further off than the closest hit so far.
typedef struct {
    LeafFloats distance;
    LeafLanes second, third;
    uint lanes, fronts;
    uint first_slot;
    uint ray; // for the caller
} Candidates;

INLINE Candidates leaf_candidates(LeafHits found, const Walks *walks, uint path) {
    const LeafInts is_near = found.distance <= PATH(walks->hit.distance, path);
    const Candidates candidates = {found.distance,
                                   found.second,
                                   found.third,
                                   leaf_mask(found.is_hit & is_near),
                                   leaf_mask(found.is_front),
                                   found.first_slot};
    return candidates;
}

INLINE bool leaf_blocks(LeafHits found, const Walks *walks, uint path) {
    return leaf_mask(found.is_hit & (found.distance < PATH(walks->hit.distance, path))) != 0;
}

// There must be a candidate. The loop takes one turn, unless there are ties or holes.
INLINE void keep_nearest(const Scene *scene, int shape, const Candidates *found, Walks *walks,
                         uint path) {
    Closest *hit = &walks->hit;
    const LeafInts keys = as_leaf_ints(found->distance);
    uint left = found->lanes;
    do {
        const int nearest = least_shape(leaf_lanes(left) ? keys : (LeafInts)INT_MAX);
        const uint lane = LEAF_WIDTH == 1 ? 0 : lowest_lane(leaf_mask(keys == nearest) & left);
        const uint slot = found->first_slot + lane;
        const bool is_front = found->fronts >> lane & 1;
        const float2 weights = (float2)(found->second.lane[lane], found->third.lane[lane]);
        left ^= 1U << lane;
        if (as_float(nearest) == PATH(hit->distance, path) &&
            !wins_tie(scene, walks, path, slot, is_front))
            continue;
        if (HAS_MESHES && shape == SHAPE_TRIANGLE && scene->constants->has_alpha_tests &&
            ray_passes(scene, slot, PATH(walks->instance, path), weights, is_front,
                       PATH(walks->rays.salt, path), nearest))
            continue;
        PATH(hit->distance, path) = as_float(nearest);
        PATH(hit->slot, path) = slot;
        PATH(hit->is_front, path) = is_front * TRUE_MASK;
        if (HAS_INSTANCES)
            PATH(hit->instance, path) = PATH(walks->instance, path);
        if (HAS_TRIANGLES) {
            PATH(hit->weights.x, path) = weights.x;
            PATH(hit->weights.y, path) = weights.y;
        }
        left &= leaf_mask(keys <= nearest);
    } while (LEAF_WIDTH > 1 && left);
}
