// Keeps the closest of the hits in a leaf.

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

// There must be a candidate. The loop takes one turn, unless there are ties or alpha tests.
INLINE void keep_nearest(const Scene *scene, int shape, const Candidates *found, Walks *walks,
                         uint path, bool stops_at_any) {
    Closest *hit = &walks->hit;
    const LeafInts keys = as_leaf_ints(found->distance);
    const uint instance = PATH(walks->instance, path);
    const uint group = !HAS_INSTANCES || shape != SHAPE_TRIANGLE || instance == NO_INSTANCE
                           ? shape
                           : FIRST_INSTANCE_GROUP + instance;
    uint left = found->lanes;
    do {
        const int nearest = least_shape(leaf_lanes(left) ? keys : (LeafInts)INT_MAX);
        const uint lane = LEAF_WIDTH == 1 ? 0 : lowest_lane(leaf_mask(keys == nearest) & left);
        const uint slot = found->first_slot + lane;
        const bool is_front = found->fronts >> lane & 1;
        const float2 weights = (float2)(found->second.lane[lane], found->third.lane[lane]);
        left ^= 1U << lane;
        if (as_float(nearest) == PATH(hit->distance, path) &&
            !wins_tie(scene, hit, path, group, slot, is_front))
            continue;
        const Crossing crossing = {group, slot, weights, as_float(nearest), is_front};
        if (HAS_ALPHA_TESTS && needs_alpha_test(scene, stops_at_any) &&
            ray_passes(scene, walks, path, &crossing, stops_at_any))
            continue;
        PATH(hit->distance, path) = as_float(nearest);
        PATH(hit->slot, path) = slot;
        PATH(hit->is_front, path) = is_front * TRUE_MASK;
        PATH(hit->group, path) = group;
        if (HAS_TRIANGLES) {
            PATH(hit->weights.x, path) = weights.x;
            PATH(hit->weights.y, path) = weights.y;
        }
        left &= leaf_mask(keys <= nearest);
    } while (LEAF_WIDTH > 1 && left);
}
