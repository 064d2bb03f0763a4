// The leaves that a beam reaches. One test of a whole leaf, against the beam's first ray made as
// thick as the beam, rules out most of its shapes. Each that is left then meets all the rays at
// once, with the arithmetic that a lone ray has, so that the hits are the same.

#if BUNDLE_COUNT > 1 && !COMPRESSED_NODES && !COUNT_VISITS && !defined(NO_BEAMS)
#define USES_BEAMS

// Covers the rounding of both tests, as a share of the numbers involved.
#define BEAM_SLACK 0x1p-18f

// How far the rays lie from the first.
typedef struct {
    float origin;
    float direction; // as a share of its length
    float shear;     // infinite unless all turn their axes alike
} BeamWidth;

INLINE float least_path(Real v) {
    // Flipping the other bits of a negative float makes floats order as integers do.
    const Ints bits = as_ints(v);
    const int least = PER_PATH(least_lane)(bits ^ (bits >> 31 & INT_MAX));
    return as_float(least ^ (least >> 31 & INT_MAX));
}

// Of numbers that are not negative.
INLINE float greatest_path(Real v) {
    return as_float(~PER_PATH(least_lane)(~as_ints(v)));
}

INLINE Real from_first(Real v) {
    return absolute(v - PATH(v, 0));
}

INLINE Real vec_from_first(Vec v) {
    return from_first(v.x) + from_first(v.y) + from_first(v.z);
}

INLINE BeamWidth beam_width(const Scene *scene, const Walks *walks) {
    const Rays *rays = &walks->rays;
    BeamWidth width = {greatest_path(vec_from_first(rays->origin))};
    if (has_tree(scene, SHAPE_SPHERE))
        width.direction = greatest_path(vec_from_first(rays->direction) * sqrt(walks->inverse_a));
    if (has_tree(scene, SHAPE_TRIANGLE)) {
        const ShearedRays *sheared = &walks->sheared;
        const Real apart = greater(from_first(sheared->shear.x), from_first(sheared->shear.y));
        width.shear =
            greatest_path(sheared->axes[2] == PATH(sheared->axes[2], 0) ? apart : INFINITY);
    }
    return width;
}

#if LEAF_WIDTH == PATH_WIDTH

INLINE void beam_meet_spheres(const Scene *scene, Walks *walks, uint index, BeamWidth width) {
    global const LeafFloats *leaf = scene_spheres(scene, index);
    const Points o = path_points(&walks->rays.origin, 0);
    const Points m = {o.x - leaf[0], o.y - leaf[1], o.z - leaf[2]};
    LeafFloats radius = fabs(leaf[3]) + width.origin + BEAM_SLACK * PATH(walks->reach, 0);
    for (int row = 0; HAS_MOTION && row < 3; row++)
        radius += fabs(leaf[SPHERE_MOTION_ROW + row]);
    radius += (fabs(m.x) + fabs(m.y) + fabs(m.z) + radius) * (width.direction + BEAM_SLACK);
    const SphereTest near = sphere_test(m, radius, path_points(&walks->rays.direction, 0),
                                        PATH(walks->inverse_a, 0), 0.0f);
    FOR_EACH_BIT(lane, leaf_mask(near.is_hit), LEAF_WIDTH)
    sphere_offer(scene, walks, index * LEAF_WIDTH + lane, false);
}

#endif

#if LEAF_WIDTH > 1 && LEAF_WIDTH <= PATH_WIDTH

// Adds the sides of an edge on which the whole beam passes, whose radius is `r`.
INLINE void beam_sides(const Points *p, const Points *q, LeafFloats r, LeafInts sides[2]) {
    const LeafFloats area = p->x * q->y - p->y * q->x;
    const LeafFloats doubt = r * (fabs(p->x) + fabs(p->y) + fabs(q->x) + fabs(q->y) + 2.0f * r);
    sides[0] |= area > doubt;
    sides[1] |= area < -doubt;
}

INLINE LeafInts beam_passes_by(LeafFloats a, LeafFloats b, LeafFloats c, LeafFloats r) {
    return (MIN(a, MIN(b, c)) > r) | (MAX(a, MAX(b, c)) < -r);
}

INLINE LeafFloats beam_radius(const Points *p, BeamWidth width) {
    return fabs(p->z) * (width.shear + BEAM_SLACK) + BEAM_SLACK * (fabs(p->x) + fabs(p->y));
}

INLINE uint beam_triangles(global const LeafFloats *leaf, const Walks *walks, BeamWidth width) {
    const Points a = sheared_corners(leaf, &walks->sheared, 0);
    const Points b = sheared_corners(leaf + CORNER_ROWS(LEAF_WIDTH), &walks->sheared, 0);
    const Points c = sheared_corners(leaf + 2 * CORNER_ROWS(LEAF_WIDTH), &walks->sheared, 0);
    const LeafFloats r = width.origin + MAX(beam_radius(&a, width),
                                            MAX(beam_radius(&b, width), beam_radius(&c, width)));
    LeafInts sides[2] = {0, 0};
    beam_sides(&a, &b, r, sides);
    beam_sides(&b, &c, r, sides);
    beam_sides(&c, &a, r, sides);
    return leaf_mask(~((sides[0] & sides[1]) | beam_passes_by(a.x, b.x, c.x, r) |
                       beam_passes_by(a.y, b.y, c.y, r)));
}

// The triangle test is as wide as a leaf, so the paths may have to take it in parts.
#define PART(type, value, part) (((type *)&(value))[part])

INLINE Points part_points(const Vec *v, uint part) {
    const Points points = {PART(const LeafFloats, v->x, part), PART(const LeafFloats, v->y, part),
                           PART(const LeafFloats, v->z, part)};
    return points;
}

INLINE Points sheared_corner(global const float *lane, const ShearedRays *rays, uint part) {
    const Points p = {ROW_AT(float, lane, PATH(rays->axes[0], 0)),
                      ROW_AT(float, lane, PATH(rays->axes[1], 0)),
                      ROW_AT(float, lane, PATH(rays->axes[2], 0))};
    return shear_points(p, part_points(&rays->origin, part), part_points(&rays->shear, part));
}

// Returns false if so many are left that the rays are quicker one by one.
INLINE bool beam_meet_triangles(const Scene *scene, Walks *walks, uint index, uint ray_count,
                                BeamWidth width) {
    global const LeafFloats *leaf = scene_triangles(scene, index);
    const ShearedRays *rays = &walks->sheared;
    const uint lanes = beam_triangles(leaf, walks, width);
    if (lane_count(lanes) * (PATH_WIDTH / LEAF_WIDTH) > ray_count)
        return false;
    FOR_EACH_BIT(lane, lanes, LEAF_WIDTH) {
        global const float *first = (global const float *)leaf + lane;
        Closest found = {.slot = index * LEAF_WIDTH + lane, SHAPE_TRIANGLE};
        Mask is_hit;
#pragma unroll
        for (uint part = 0; part < PATH_WIDTH / LEAF_WIDTH; part++) {
            const uint step = CORNER_ROWS(LEAF_WIDTH) * LEAF_WIDTH;
            const Points a = sheared_corner(first, rays, part);
            const Points b = sheared_corner(first + step, rays, part);
            const Points c = sheared_corner(first + 2 * step, rays, part);
            const LeafHits hits = triangle_hits(&a, &b, &c, triangle_surrounds(&a, &b, &c),
                                                PART(const LeafFloats, rays->shear.z, part));
            PART(LeafInts, is_hit, part) = hits.is_hit;
            PART(LeafFloats, found.distance, part) = hits.distance;
            PART(LeafInts, found.is_front, part) = hits.is_front;
            PART(LeafFloats, found.weights.x, part) = hits.second.all;
            PART(LeafFloats, found.weights.y, part) = hits.third.all;
        }
        closest_offer(scene, walks, is_hit, &found, SHAPE_TRIANGLE, false);
    }
    return true;
}

#endif

// `rays` are those that meet the leaf's box.
INLINE void beam_meet_leaf(const Scene *scene, Walks *walks, int shape, uint reference, uint rays,
                           BeamWidth width) {
    const bool is_shared = lane_count(rays) > 2;
#if LEAF_WIDTH == PATH_WIDTH
    if (HAS_SPHERES && shape == SHAPE_SPHERE && is_shared) {
        beam_meet_spheres(scene, walks, reference & LEAF_INDEX_MASK, width);
        return;
    }
#endif
#if LEAF_WIDTH > 1 && LEAF_WIDTH <= PATH_WIDTH
    if (HAS_TRIANGLES && shape == SHAPE_TRIANGLE && is_shared && width.shear < INFINITY &&
        beam_meet_triangles(scene, walks, reference & LEAF_INDEX_MASK, lane_count(rays), width))
        return;
#endif
    Column leaves;
    leaves.bundle[0] = reference;
    visit_leaves(scene, &leaves, walks, shape, rays, false);
}

#endif
