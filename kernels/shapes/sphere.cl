// The quadratic sphere test, on all the spheres of a leaf at once. The discriminant comes from the
// ray's closest approach to the centre, which does not cancel for a small, far sphere (Haines et
// al., Ray Tracing Gems, chapter 7).

typedef struct {
    LeafInts is_hit, is_outside;
    LeafFloats closest; // the distance to the ray's closest approach
    LeafFloats half_chord_squared;
} SphereTest;

// `m` is the ray's origin less the centre, `inverse_a` is 1 / (d . d), and `reach` the magnitude of
// the origin.
INLINE SphereTest sphere_test(Points m, LeafFloats radius, Points d, LeafFloats inverse_a,
                              LeafFloats reach) {
    const LeafFloats closest =
        m.x * (d.x * -inverse_a) + m.y * (d.y * -inverse_a) + m.z * (d.z * -inverse_a);
    const LeafFloats lx = closest * d.x + m.x, ly = closest * d.y + m.y, lz = closest * d.z + m.z;
    const LeafFloats discriminant = radius * radius - lx * lx - ly * ly - lz * lz;
    // The sign of c tells inside from outside. An origin on the surface is neither: it can only
    // hit the far side, by heading inward.
    const LeafFloats c = m.x * m.x + m.y * m.y + m.z * m.z - radius * radius;
    const LeafFloats size = fabs(radius);
    const LeafFloats epsilon = size * (size * (3.0f * ON_SURFACE) + ON_SURFACE * reach);
    const SphereTest test = {(discriminant > 0.0f) & ((closest > 0.0f) | (c < -epsilon)),
                             c > epsilon, closest, discriminant * inverse_a};
    return test;
}

INLINE LeafFloats sphere_distance(const SphereTest *test) {
    const LeafFloats half_chord = sqrt(test->half_chord_squared);
    return test->is_outside ? test->closest - half_chord : test->closest + half_chord;
}

INLINE LeafHits spheres_intersect(const Scene *scene, uint index, const Walks *walks, uint path) {
    global const LeafFloats *leaf = scene_spheres(scene, index);
#if LEAF_WIDTH == 1
    const float4 sphere = *(global const float4 *)leaf;
    const float4 motion = HAS_MOTION ? *(global const float4 *)(leaf + SPHERE_MOTION_ROW) : 0.0f;
    Points center = {sphere.x, sphere.y, sphere.z};
    const float radius = sphere.w;
#else
    Points center = {leaf[0], leaf[1], leaf[2]};
    const LeafFloats radius = leaf[3];
#if HAS_MOTION
    const Points motion = {leaf[SPHERE_MOTION_ROW], leaf[SPHERE_MOTION_ROW + 1],
                           leaf[SPHERE_MOTION_ROW + 2]};
#endif
#endif
#if HAS_MOTION
    const float time = PATH(walks->rays.time, path);
    center.x += time * motion.x;
    center.y += time * motion.y;
    center.z += time * motion.z;
#endif
    const Points o = path_points(&walks->rays.origin, path);
    const Points m = {o.x - center.x, o.y - center.y, o.z - center.z};
    const SphereTest test = sphere_test(m, radius, path_points(&walks->rays.direction, path),
                                        PATH(walks->inverse_a, path), PATH(walks->reach, path));
    const LeafHits hits = {test.is_hit, sphere_distance(&test), test.is_outside ^ (radius < 0.0f),
                           .first_slot = index * LEAF_WIDTH};
    return hits;
}

INLINE global const float *sphere_lane(const Scene *scene, uint slot) {
    return (global const float *)scene_spheres(scene, slot / LEAF_WIDTH) + slot % LEAF_WIDTH;
}

// The centre at shutter open, and the radius.
INLINE float4 sphere_at_open(const Scene *scene, uint slot) {
    global const float *lane = sphere_lane(scene, slot);
    return (float4)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH], lane[3 * LEAF_WIDTH]);
}

// Only under HAS_MOTION.
INLINE float4 sphere_motion(const Scene *scene, uint slot) {
    global const float *lane = sphere_lane(scene, slot) + SPHERE_MOTION_ROW * LEAF_WIDTH;
    return (float4)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH], 0.0f);
}

// The centre at `time`, and the radius.
INLINE float4 sphere_at(const Scene *scene, uint slot, float time) {
    float4 sphere = sphere_at_open(scene, slot);
    if (HAS_MOTION)
        sphere.xyz += time * sphere_motion(scene, slot).xyz;
    return sphere;
}

INLINE Patch sphere_surface(const Rays *rays, const Closest *hit, const Shapes *shapes) {
    const Vec center = shapes->first.xyz;
    const Real radius = shapes->first.w;
    const Vec outward = unit(along(sub(rays->origin, center), rays->direction, hit->distance));
    const Patch patch = {along(center, outward, absolute(radius)),
                         pick(radius > 0.0f, outward, negate(outward)), 0.0f};
    return patch;
}
