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

// For all paths and one shape, which is no mesh. Returns where the shape won.
INLINE Mask closest_offer(const Scene *scene, Walks *walks, Mask is_hit, Real distance,
                          Mask is_front, uint group, Uints slot) {
    Closest *hit = &walks->hit;
    Mask wins = is_hit & (distance < hit->distance);
    FOR_EACH_PATH (path, path_bits(is_hit & (distance == hit->distance)))
        wins |=
            mask_of((uint)wins_tie(scene, hit, path, group, PATH(slot, path), PATH(is_front, path))
                    << path);
    if (HAS_ALPHA_TESTS && scene->constants->alpha_test == ALPHA_TEST_ALL) {
        FOR_EACH_PATH (path, path_bits(wins))
            wins ^= mask_of((uint)ray_passes(scene, walks, path, group, PATH(slot, path), 0.0f,
                                             true, PATH(distance, path))
                            << path);
    }
    hit->distance = wins ? distance : hit->distance;
    hit->slot = wins ? slot : hit->slot;
    hit->group = wins ? group : hit->group;
    hit->is_front = wins ? is_front : hit->is_front;
    return wins;
}
