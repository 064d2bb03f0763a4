// The watertight triangle test of Woop, Benthin and Wald (2013), on all the triangles of a leaf at
// once. Space is sheared so that the ray runs along z. Two triangles then judge a shared edge from
// the same two products, so no ray slips between them.

typedef struct {
    uint3 axes;    // turned so that the ray's longest component is the last
    float3 origin; // in that order
    float3 shear;  // dx / dz, dy / dz and 1 / dz
} ShearedRay;

INLINE float3 turn_axes(float3 v, uint last) {
    return last == 0 ? v.yzx : last == 1 ? v.zxy : v;
}

INLINE ShearedRay sheared_ray(const Ray *ray) {
    const float3 size = fabs(ray->direction);
    const uint last = size.x > MAX(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const float3 d = turn_axes(ray->direction, last);
    const ShearedRay sheared = {(uint3)(last == 2 ? 0 : last + 1, last == 0 ? 2 : last - 1, last),
                                turn_axes(ray->origin, last), (float3)(d.xy, 1.0f) / d.z};
    return sheared;
}

INLINE Points sheared_corners(global const LeafFloats *rows, const ShearedRay *ray) {
#if LEAF_WIDTH == 1
    const float3 p = turn_axes((*(global const float4 *)rows).xyz, ray->axes.z) - ray->origin;
#else
    const Points p = {rows[ray->axes.x] - ray->origin.x, rows[ray->axes.y] - ray->origin.y,
                      rows[ray->axes.z] - ray->origin.z};
#endif
    // An explicit fma rounds a shared corner alike wherever it appears.
    const Points corners = {fma(p.z, (LeafFloats)-ray->shear.x, p.x),
                            fma(p.z, (LeafFloats)-ray->shear.y, p.y), p.z};
    return corners;
}

// p.x * q.y - p.y * q.x, without the cancellation that would ruin a long, thin triangle.
INLINE LeafFloats edge_function(const Points *p, const Points *q) {
    const LeafFloats product = p->y * q->x;
    return fma(p->x, q->y, -product) - fma(p->y, q->x, -product);
}

// The products are compared, not subtracted, so that no compiler can fuse one of them. Both sides
// hold where there is no area, as in a spare lane.
INLINE LeafInts triangle_surrounds(const Points *a, const Points *b, const Points *c) {
    const LeafFloats bc = b->x * c->y, cb = b->y * c->x;
    const LeafFloats ca = c->x * a->y, ac = c->y * a->x;
    const LeafFloats ab = a->x * b->y, ba = a->y * b->x;
    return ((bc >= cb) & (ca >= ac) & (ab >= ba)) ^ ((bc <= cb) & (ca <= ac) & (ab <= ba));
}

typedef struct {
    LeafFloats distance; // not above 0 behind the ray
    LeafInts is_front;
    LeafLanes second, third; // the weights of those corners
} TriangleHit;

// `per_z` is the distance along the ray for each unit of z.
INLINE TriangleHit triangle_hit(const Points *a, const Points *b, const Points *c,
                                LeafFloats per_z) {
    const LeafFloats u = edge_function(b, c), v = edge_function(c, a), w = edge_function(a, b);
    const LeafFloats scale = 1.0f / (u + v + w);
    const LeafFloats exact = (u * a->z + v * b->z + w * c->z) * per_z * scale;
    const LeafInts is_front = (u + v + w) * per_z < 0.0f;
    // A back face is moved away by more than rounding, so that a coincident front face wins.
    const LeafFloats slack = (fabs(a->z) + fabs(b->z) + fabs(c->z)) * fabs(0x1p-20f * per_z);
    const TriangleHit hit = {
        !is_front & (exact > 0.0f) ? exact + slack : exact, is_front, {v * scale}, {w * scale}};
    return hit;
}

INLINE void triangles_intersect(const Scene *scene, uint index, const ShearedRay *ray, uint salt,
                                Hit *hit) {
    global const LeafFloats *leaf = scene_triangles(scene, index);
    const Points a = sheared_corners(leaf, ray);
    const Points b = sheared_corners(leaf + CORNER_ROWS(LEAF_WIDTH), ray);
    const Points c = sheared_corners(leaf + 2 * CORNER_ROWS(LEAF_WIDTH), ray);
    const LeafInts is_inside = triangle_surrounds(&a, &b, &c);
    if (!leaf_mask(is_inside))
        return;
    const TriangleHit found = triangle_hit(&a, &b, &c, ray->shear.z);
    const LeafLanes distance = {found.distance};
    const uint front = leaf_mask(found.is_front);
    const uint first_slot = scene->constants->first_triangle_slot + index * LEAF_WIDTH;
    FOR_EACH_LANE (lane,
                   leaf_mask(is_inside & (distance.all > 0.0f) & (distance.all <= hit->distance))) {
        const float2 weights = (float2)(found.second.lane[lane], found.third.lane[lane]);
        const bool is_front = front >> lane & 1;
        if (HAS_MESHES && scene->constants->has_hidden_parts &&
            ray_passes(scene, first_slot + lane, hit->current_instance, weights, is_front, salt))
            continue;
        if (hit_offer(scene, hit, distance.lane[lane], first_slot + lane, is_front))
            hit->weights = weights;
    }
}

INLINE float3 triangle_corner(const Scene *scene, uint slot, uint corner) {
    const uint index = slot - scene->constants->first_triangle_slot;
    global const float *lane = (global const float *)(scene_triangles(scene, index / LEAF_WIDTH) +
                                                      corner * CORNER_ROWS(LEAF_WIDTH)) +
                               index % LEAF_WIDTH;
    return (float3)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH]);
}
