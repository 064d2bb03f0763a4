// Which of the hits that a ray finds is kept.

// Equal distances go to the front face, then to the lowest id and primitive, whatever the order of
// the visits.
INLINE bool wins_tie(const Scene *scene, const Closest *hit, uint path, uint group, uint slot,
                     bool is_front) {
    if (PATH(hit->slot, path) == NO_SLOT)
        return false;
    if (is_front != (PATH(hit->is_front, path) != 0))
        return is_front;
    const Slot own = scene_slot(scene, group, slot),
               other = scene_slot(scene, PATH(hit->group, path), PATH(hit->slot, path));
    return own.id != other.id ? own.id < other.id : own.primitive < other.primitive;
}

// For all paths and one shape of `group`.
INLINE void closest_offer(const Scene *scene, Walks *walks, Mask is_hit, const Closest *found,
                          uint group, bool may_be_shadow) {
    Closest *hit = &walks->hit;
    Mask wins = is_hit & (found->distance < hit->distance);
    FOR_EACH_PATH (path, path_bits(is_hit & (found->distance == hit->distance)))
        wins |= mask_of((uint)wins_tie(scene, hit, path, group, PATH(found->slot, path),
                                       PATH(found->is_front, path))
                        << path);
    if (HAS_ALPHA_TESTS && needs_alpha_test(scene, may_be_shadow)) {
        FOR_EACH_PATH (path, path_bits(wins)) {
            const Crossing crossing = {
                group, PATH(found->slot, path),
                (float2)(PATH(found->weights.x, path), PATH(found->weights.y, path)),
                PATH(found->distance, path), PATH(found->is_front, path)};
            wins ^= mask_of((uint)ray_passes(scene, walks, path, &crossing, may_be_shadow) << path);
        }
    }
    hit->distance = wins ? found->distance : hit->distance;
    hit->slot = wins ? found->slot : hit->slot;
    hit->group = wins ? group : hit->group;
    hit->is_front = wins ? found->is_front : hit->is_front;
    if ((HAS_GIANTS && group == GROUP_PLANES) || group == SHAPE_TRIANGLE) {
        hit->weights.x = wins ? found->weights.x : hit->weights.x;
        hit->weights.y = wins ? found->weights.y : hit->weights.y;
    }
}
