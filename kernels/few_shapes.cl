// A scene of a few shapes leaves most of a leaf's lanes empty. So on a CPU the roles are swapped:
// each shape in turn is tested against the rays of all paths, with no tree and no unpredictable
// branch. The tests are those of the leaves, since LEAF_WIDTH equals PATH_WIDTH here.
#if FEW_SHAPES

// As hit_offer. Returns where the shape won.
INLINE Mask hits_offer(const Scene *scene, Hits *hits, Uints *ids, Mask is_hit, Real distance,
                       Mask is_front, uint slot, float4 shape) {
    const Slot object = scene_slot(scene, slot);
    const Mask wins_tie = is_front ^ hits->is_front ? is_front : object.id < *ids;
    const Mask wins =
        is_hit & ((distance < hits->distance) | ((distance == hits->distance) & wins_tie));
    *ids = wins ? object.id : *ids;
    hits->distance = wins ? distance : hits->distance;
    hits->slot = wins ? slot : hits->slot;
    hits->material = wins ? object.material : hits->material;
    hits->is_front = wins ? is_front : hits->is_front;
    hits->shape.xyz = pick(wins, vec_of(shape), hits->shape.xyz);
    hits->shape.w = wins ? shape.w : hits->shape.w;
    return wins;
}

INLINE Points points_of(Vec v) {
    const Points points = {v.x, v.y, v.z};
    return points;
}

INLINE void try_spheres(const Scene *scene, const Rays *rays, Hits *hits, Uints *ids) {
    const Real inverse_a = 1.0f / inner(rays->direction, rays->direction);
    for (uint slot = 0; slot < scene->constants->first_triangle_slot; slot++) {
        const float4 sphere = sphere_at(scene, slot, 0.0f);
        if (sphere.w == 0.0f)
            continue;
        const Vec m = sub(rays->origin, vec_of(sphere));
        const SphereTest test = sphere_test(points_of(m), sphere.w, points_of(rays->direction),
                                            inverse_a, magnitude(rays->origin));
        const Mask is_front = sphere.w < 0.0f ? !test.is_outside : test.is_outside;
        hits_offer(scene, hits, ids, test.is_hit, sphere_distance(&test), is_front, slot, sphere);
    }
}

// The shear of sheared_ray as a matrix, since each ray turns the axes its own way.
typedef struct {
    Basis rows;
    Vec origin;
    Real per_z;
} Shears;

INLINE Shears rays_shears(const Rays *rays) {
    const Vec d = rays->direction;
    const Mask is_x = absolute(d.x) > greater(absolute(d.y), absolute(d.z));
    const Mask is_y = !is_x & (absolute(d.y) > absolute(d.z));
    const Vec last = vec(is_x ? 1.0f : 0.0f, is_y ? 1.0f : 0.0f, is_x | is_y ? 0.0f : 1.0f);
    const Vec first = vec(last.z, last.x, last.y), second = vec(last.y, last.z, last.x);
    Shears shears = {.per_z = 1.0f / inner(d, last)};
    shears.rows.x = along(first, last, -inner(d, first) * shears.per_z);
    shears.rows.y = along(second, last, -inner(d, second) * shears.per_z);
    shears.rows.z = last;
    shears.origin = to_local(&shears.rows, rays->origin);
    return shears;
}

INLINE Real sheared(float3 p, Vec row, Real origin) {
    return fma(p.x, row.x, fma(p.y, row.y, fma(p.z, row.z, -origin)));
}

INLINE Points sheared_corner(const Shears *shears, float3 p) {
    const Points corner = {sheared(p, shears->rows.x, shears->origin.x),
                           sheared(p, shears->rows.y, shears->origin.y),
                           sheared(p, shears->rows.z, shears->origin.z)};
    return corner;
}

INLINE void try_triangles(const Scene *scene, const Rays *rays, Hits *hits, Uints *ids) {
    const Shears shears = rays_shears(rays);
    for (uint slot = scene->constants->first_triangle_slot;
         slot < scene->constants->first_plane_slot; slot++) {
        if (scene_slot(scene, slot).id == 0)
            continue;
        const float3 p = triangle_corner(scene, slot, 0), q = triangle_corner(scene, slot, 1),
                     r = triangle_corner(scene, slot, 2);
        const Points a = sheared_corner(&shears, p), b = sheared_corner(&shears, q),
                     c = sheared_corner(&shears, r);
        const TriangleHit found = triangle_hit(&a, &b, &c, shears.per_z);
        const Mask is_hit = triangle_surrounds(&a, &b, &c) & (found.distance > 0.0f);
        const Mask wins = hits_offer(scene, hits, ids, is_hit, found.distance, found.is_front, slot,
                                     (float4)(p, 0.0f));
        hits->second_corner = pick(wins, vec(q.x, q.y, q.z), hits->second_corner);
        hits->third_corner = pick(wins, vec(r.x, r.y, r.z), hits->third_corner);
        hits->weights.x = wins ? found.second.all : hits->weights.x;
        hits->weights.y = wins ? found.third.all : hits->weights.y;
    }
}

INLINE void try_planes(const Scene *scene, const Rays *rays, Hits *hits, Uints *ids) {
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        const float4 plane = scene->planes[i];
        const Real slope = inner(vec_of(plane), rays->direction);
        const Real height = inner(vec_of(plane), rays->origin) - plane.w;
        const Real epsilon = 2.0f * ON_SURFACE * magnitude(mul(vec_of(plane), rays->origin));
        const Real distance = -height / slope;
        const Mask is_hit =
            (absolute(height + rays->start * slope) > epsilon) & (distance > rays->start);
        hits_offer(scene, hits, ids, is_hit, distance, slope < 0.0f,
                   scene->constants->first_plane_slot + i, plane);
    }
}

INLINE Hits try_all_shapes(const Scene *scene, const Rays *rays, Real limit) {
    Hits hits = {limit, NO_SLOT, .instance = NO_INSTANCE};
    Uints ids = 0;
    try_planes(scene, rays, &hits, &ids);
    if (HAS_SPHERES)
        try_spheres(scene, rays, &hits, &ids);
    if (HAS_TRIANGLES)
        try_triangles(scene, rays, &hits, &ids);
    return hits;
}

INLINE Hits rays_intersect(const Scene *scene, const Rays *rays, Mask is_active) {
    return try_all_shapes(scene, rays, is_active ? FAR_AWAY : -FAR_AWAY);
}

INLINE Mask rays_are_blocked(const Scene *scene, const Rays *rays, Real limit, Mask is_active) {
    return try_all_shapes(scene, rays, limit).distance < limit;
}

#endif
