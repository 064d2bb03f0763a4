// Cylinders with open ends, as bonds and edges need. Across its axis a cylinder is a circle, so the
// sphere's test serves.

INLINE Points across_axis(Points v, Points axis, LeafFloats along) {
    const Points across = {v.x - along * axis.x, v.y - along * axis.y, v.z - along * axis.z};
    return across;
}

INLINE LeafHits cylinders_intersect(const Scene *scene, uint index, const Walks *walks, uint path) {
    global const LeafFloats *leaf = scene_cylinders(scene, index);
    const Points o = path_points(&walks->rays.origin, path);
    const Points m = {o.x - leaf[0], o.y - leaf[1], o.z - leaf[2]};
    const Points d = path_points(&walks->rays.direction, path);
    const Points axis = {leaf[4], leaf[5], leaf[6]};
    const LeafFloats length = leaf[7];
    const LeafFloats start = m.x * axis.x + m.y * axis.y + m.z * axis.z;
    const LeafFloats rate = d.x * axis.x + d.y * axis.y + d.z * axis.z;
    const Points flat = across_axis(d, axis, rate);
    const SphereTest test =
        sphere_test(across_axis(m, axis, start), leaf[3], flat,
                    1.0f / (flat.x * flat.x + flat.y * flat.y + flat.z * flat.z),
                    PATH(walks->reach, path) + 4.0f * length);
    const LeafFloats first = sphere_distance(&test),
                     last = test.closest + sqrt(test.half_chord_squared);
    const LeafInts takes_first = (start + first * rate >= 0.0f) & (start + first * rate <= length);
    const LeafInts takes_last = (start + last * rate >= 0.0f) & (start + last * rate <= length);
    const LeafHits hits = {test.is_hit & (takes_first | takes_last), takes_first ? first : last,
                           takes_first & test.is_outside, .first_slot = index * LEAF_WIDTH};
    return hits;
}

// Its start and radius; or its axis and length.
INLINE float4 cylinder_row(const Scene *scene, uint slot, uint which) {
    global const float *lane =
        (global const float *)(scene_cylinders(scene, slot / LEAF_WIDTH) + 4 * which) +
        slot % LEAF_WIDTH;
    return (float4)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH], lane[3 * LEAF_WIDTH]);
}

// The sphere that touches the cylinder from inside at `origin` + `step`. Both have one normal
// there.
INLINE float4 cylinder_sphere(const Scene *scene, uint slot, float3 origin, float3 step) {
    const float4 start = cylinder_row(scene, slot, 0);
    const float3 axis = cylinder_row(scene, slot, 1).xyz;
    return (float4)(start.xyz + axis * dot3(axis, origin - start.xyz + step), start.w);
}
