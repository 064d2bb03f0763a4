// A scene of a few shapes leaves most of a leaf's lanes empty. So on a CPU the roles are swapped:
// each shape in turn is tested against the rays of all paths, with no tree and no unpredictable
// branch. The tests are those of the leaves, since LEAF_WIDTH equals PATH_WIDTH here. The
// shapes are in their own order, with the spare lanes last.
#if FEW_SHAPES

// The shear of sheared_rays as a matrix, since each ray turns the axes its own way.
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
    Shears shears = {.per_z = 1.0f / vec_dot(d, last)};
    shears.rows.x = along(first, last, -vec_dot(d, first) * shears.per_z);
    shears.rows.y = along(second, last, -vec_dot(d, second) * shears.per_z);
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

INLINE Points pick_points(Mask mask, Points a, Points b) {
    return points_of(pick(mask, vec(a.x, a.y, a.z), vec(b.x, b.y, b.z)));
}

// The triangles are the halves of quads, in pairs. A ray is within only one of a pair.
INLINE void try_quads(const Scene *scene, Walks *walks, bool stops_at_any) {
    const Shears shears = rays_shears(&walks->rays);
    for (uint slot = 0; slot < 2 * scene->constants->quad_count; slot += 2) {
        const Points a = sheared_corner(&shears, triangle_corner(scene, slot, 0));
        const Points b = sheared_corner(&shears, triangle_corner(scene, slot, 1));
        const Points c = sheared_corner(&shears, triangle_corner(scene, slot, 2));
        const Points d = sheared_corner(&shears, triangle_corner(scene, slot + 1, 2));
        const Mask in_first = triangle_surrounds(&a, &b, &c);
        const Points second = pick_points(in_first, b, c), third = pick_points(in_first, c, d);
        const LeafHits found = triangle_hits(
            &a, &second, &third, in_first | triangle_surrounds(&a, &c, &d), shears.per_z);
        const Closest offer = {found.distance,
                               in_first ? (Uints)slot : slot + 1,
                               SHAPE_TRIANGLE,
                               found.is_front,
                               {found.second.all, found.third.all}};
        closest_offer(scene, walks, found.is_hit, &offer, SHAPE_TRIANGLE, stops_at_any);
    }
}

NOINLINE void walks_run(const Scene *scene, Walks *walks, RaySet rays, bool stops_at_any) {
    if (HAS_TRIANGLES)
        try_quads(scene, walks, stops_at_any);
}

#endif
