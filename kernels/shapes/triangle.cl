// The watertight triangle test of Woop, Benthin and Wald (2013), on all the triangles of a leaf at
// once. Space is sheared so that the ray runs along z. Two triangles then judge a shared edge from
// the same two products, so no ray slips between them.

INLINE Vec turn_axes(Vec v, Mask x_is_last, Mask y_is_last) {
    return pick(x_is_last, vec(v.y, v.z, v.x), pick(y_is_last, vec(v.z, v.x, v.y), v));
}

INLINE ShearedRays sheared_rays(Vec origin, Vec direction) {
    const Mask is_x = absolute(direction.x) > greater(absolute(direction.y), absolute(direction.z));
    const Mask is_y = absolute(direction.y) > absolute(direction.z);
    const Uints last = is_x ? 0U : is_y ? 1U : (Uints)2;
    const uint row = sizeof(LeafFloats);
    const Vec d = turn_axes(direction, is_x, is_y);
    const ShearedRays sheared = {
        {(last == 2 ? 0 : last + 1) * row, (last == 0 ? 2 : last - 1) * row, last * row},
        turn_axes(origin, is_x, is_y),
        scale(vec(d.x, d.y, 1.0f), 1.0f / d.z)};
    return sheared;
}

// An explicit fma rounds a shared corner alike wherever it appears.
INLINE Points shear_points(Points p, Points origin, Points shear) {
    const LeafFloats z = p.z - origin.z;
    const Points sheared = {fma(z, -shear.x, p.x - origin.x), fma(z, -shear.y, p.y - origin.y), z};
    return sheared;
}

INLINE Points sheared_corners(global const LeafFloats *rows, const ShearedRays *rays, uint path) {
    const uint last = PATH(rays->axes[2], path);
#if LEAF_WIDTH == 1
    const float4 all = *(global const float4 *)rows;
    const float3 turned = last == 0 ? all.yzx : last == sizeof(float) ? all.zxy : all.xyz;
    const Points p = {turned.x, turned.y, turned.z};
#else
    const Points p = {ROW_AT(LeafFloats, rows, PATH(rays->axes[0], path)),
                      ROW_AT(LeafFloats, rows, PATH(rays->axes[1], path)),
                      ROW_AT(LeafFloats, rows, last)};
#endif
    return shear_points(p, path_points(&rays->origin, path), path_points(&rays->shear, path));
}

// p.x * q.y - p.y * q.x, without the cancellation that would ruin a long, thin triangle.
INLINE LeafFloats edge_function(const Points *p, const Points *q) {
    const LeafFloats product = p->y * q->x;
    return fma(-p->y, q->x, product) - fma(-p->x, q->y, product);
}

// The products are compared, not subtracted, so that no compiler can fuse one of them. Both sides
// hold where there is no area, as in a spare lane.
INLINE LeafInts triangle_surrounds(const Points *a, const Points *b, const Points *c) {
    const LeafFloats bc = b->x * c->y, cb = b->y * c->x;
    const LeafFloats ca = c->x * a->y, ac = c->y * a->x;
    const LeafFloats ab = a->x * b->y, ba = a->y * b->x;
    return ((bc >= cb) & (ca >= ac) & (ab >= ba)) ^ ((bc <= cb) & (ca <= ac) & (ab <= ba));
}

// `per_z` is the distance along the ray for each unit of z.
INLINE LeafHits triangle_hits(const Points *a, const Points *b, const Points *c, LeafInts is_inside,
                              LeafFloats per_z) {
    const LeafFloats u = edge_function(b, c), v = edge_function(c, a), w = edge_function(a, b);
    const LeafFloats scale = 1.0f / (u + v + w);
    const LeafFloats exact = (u * a->z + v * b->z + w * c->z) * per_z * scale;
    const LeafInts is_front = (u + v + w) * per_z < 0.0f;
    // A back face is moved away by more than rounding, so that a coincident front face wins.
    const LeafFloats slack = (fabs(a->z) + fabs(b->z) + fabs(c->z)) * fabs(0x1p-20f * per_z);
    const LeafHits hits = {is_inside & (exact > 0.0f),
                           is_front ? exact : exact + slack,
                           is_front,
                           {v * scale},
                           {w * scale}};
    return hits;
}

INLINE LeafHits triangles_intersect(const Scene *scene, uint index, const Walks *walks, uint path) {
    global const LeafFloats *leaf = scene_triangles(scene, index);
    const Points a = sheared_corners(leaf, &walks->sheared, path);
    const Points b = sheared_corners(leaf + CORNER_ROWS(LEAF_WIDTH), &walks->sheared, path);
    const Points c = sheared_corners(leaf + 2 * CORNER_ROWS(LEAF_WIDTH), &walks->sheared, path);
    LeafHits hits = triangle_hits(&a, &b, &c, triangle_surrounds(&a, &b, &c),
                                  PATH(walks->sheared.shear.z, path));
    hits.first_slot = index * LEAF_WIDTH;
    return hits;
}

INLINE float3 triangle_corner(const Scene *scene, uint slot, uint corner) {
    global const float *lane = (global const float *)(scene_triangles(scene, slot / LEAF_WIDTH) +
                                                      corner * CORNER_ROWS(LEAF_WIDTH)) +
                               slot % LEAF_WIDTH;
    return (float3)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH]);
}

// Covers the rounding of a point on a triangle, and of a test of that triangle from there.
INLINE Real triangle_lift(Vec point, Vec u, Vec v) {
    return ON_SURFACE * (magnitude(point) + magnitude(u) + magnitude(v));
}

INLINE Patch triangle_surface(const Closest *hit, const Shapes *shapes) {
    const Vec corner = shapes->first.xyz;
    const Vec u = sub(shapes->second, corner), v = sub(shapes->third, corner);
    Vec area = vec_cross(u, v);
    area.z += FLT_MIN; // rounding can let a ray hit a triangle with none
    // Kept a few lifts from the edges, so that a lifted ray is not behind a neighbouring face.
    const Real lift = triangle_lift(corner, u, v);
    const Real hair =
        lesser(4.0f * lift * greater(magnitude(u), magnitude(v)) / magnitude(area), 0.1f);
    const Real second = within(hit->weights.x, hair, 1.0f - 2.0f * hair);
    const Real third = within(hit->weights.y, hair, 1.0f - hair - second);
    const Patch patch = {add(corner, along(scale(u, second), v, third)), safe_unit(area), lift};
    return patch;
}
