// A scene of a few shapes leaves most of a leaf's lanes empty. So on a CPU the roles are swapped:
// each shape in turn is tested against the rays of all paths, with no tree and no unpredictable
// branch. LEAF_WIDTH equals PATH_WIDTH here, and the shapes are in their own order, with the spare
// lanes last.
#if FEW_SHAPES

// The shear of sheared_rays as a matrix, since each ray turns the axes its own way.
typedef struct {
    Basis rows;
    Vec origin;
} Shears;

INLINE Shears rays_shears(const Rays *rays) {
    const Vec d = rays->direction;
    const Mask is_x = absolute(d.x) > greater(absolute(d.y), absolute(d.z));
    const Mask is_y = !is_x & (absolute(d.y) > absolute(d.z));
    const Vec last = vec(is_x ? 1.0f : 0.0f, is_y ? 1.0f : 0.0f, is_x | is_y ? 0.0f : 1.0f);
    const Vec first = vec(last.z, last.x, last.y), second = vec(last.y, last.z, last.x);
    const Real per_z = 1.0f / vec_dot(d, last);
    Shears shears;
    shears.rows.x = along(first, last, -vec_dot(d, first) * per_z);
    shears.rows.y = along(second, last, -vec_dot(d, second) * per_z);
    shears.rows.z = last;
    shears.origin = to_local(&shears.rows, rays->origin);
    return shears;
}

INLINE Real affine(Vec a, Vec b, Real offset) {
    return fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, offset)));
}

INLINE Points sheared_corner(const Shears *shears, float3 p) {
    const Points corner = {affine(vec(p.x, p.y, p.z), shears->rows.x, -shears->origin.x),
                           affine(vec(p.x, p.y, p.z), shears->rows.y, -shears->origin.y),
                           affine(vec(p.x, p.y, p.z), shears->rows.z, -shears->origin.z)};
    return corner;
}

// The watertight test, of the quad whose halves start at this slot.
INLINE Mask quad_surrounds(const Scene *scene, const Rays *rays, uint slot) {
    const Shears shears = rays_shears(rays);
    const Points a = sheared_corner(&shears, triangle_corner(scene, slot, 0));
    const Points b = sheared_corner(&shears, triangle_corner(scene, slot, 1));
    const Points c = sheared_corner(&shears, triangle_corner(scene, slot, 2));
    const Points d = sheared_corner(&shears, triangle_corner(scene, slot + 1, 2));
    return triangle_surrounds(&a, &b, &c) | triangle_surrounds(&a, &c, &d);
}

// Where rays meet the plane of a quad, which is far quicker to find than the watertight test.
typedef struct {
    Real distance, slope;
    Vec2 weights; // in its first half
    Mask is_hit;
    Mask is_doubtful; // within rounding of an edge
} Landings;

INLINE Landings quad_landings(global const PackedPlane *plane, const Rays *rays, Real reach) {
    const Vec normal = vec_of(plane->equation);
    const Real depth = plane->equation.w - vec_dot(normal, rays->origin);
    const Real slope = vec_dot(normal, rays->direction), per_depth = 1.0f / slope;
    const Real distance = depth * per_depth;
    const Vec point = along(rays->origin, rays->direction, distance);
    const Vec2 weights = {affine(vec_of(plane->second), point, plane->second.w),
                          affine(vec_of(plane->third), point, plane->third.w)};
    const Real rounding = 0x1p-20f * (reach + plane->edges[0].w);
    const Real slack = rounding * absolute(per_depth);
    const Real doubt = plane->edges[1].w * (rounding + slack * magnitude(rays->direction));
    const Real off_center =
        greater(absolute(weights.x + (weights.y - 0.5f)), absolute(weights.y - 0.5f));
    const Mask is_hit = (off_center < 0.5f + doubt) & (distance > 0.0f) &
                        (absolute(depth) > 0.5f * ON_SURFACE * reach);
    // As in triangle_hits, a back face gives way to a front face in the same place.
    const Landings landings = {slope < 0.0f ? distance : distance + slack, slope, weights, is_hit,
                               is_hit & (off_center > 0.5f - doubt)};
    return landings;
}

INLINE void offer_landings(const Scene *scene, Walks *walks, const Landings *found, Uints slot,
                           bool stops_at_any) {
    const Vec2 w = found->weights;
    const Mask in_first = w.x >= 0.0f;
    const Closest offer = {found->distance,
                           in_first ? slot : slot + 1,
                           SHAPE_TRIANGLE,
                           found->slope < 0.0f,
                           {in_first ? w.x : w.x + w.y, in_first ? w.y : -w.x}};
    closest_offer(scene, walks, found->is_hit, &offer, SHAPE_TRIANGLE, stops_at_any);
}

INLINE global const PackedPlane *quad_plane(const Scene *scene, uint slot) {
    return scene->planes + scene->constants->plane_count + slot / 2;
}

// Returns false, with nothing changed, if a ray comes too near an edge.
INLINE bool offer_nearest_quad(const Scene *scene, Walks *walks, bool stops_at_any) {
    const Rays rays = walks->rays;
    const Real reach = magnitude(rays.origin), limit = walks->hit.distance;
    const Vec end = along(rays.origin, rays.direction, lesser(limit, 0x1p60f));
    Landings nearest = {INFINITY};
    Uints nearest_slot = 0;
    for (uint slot = 0; slot < 2 * scene->constants->quad_count; slot += 2) {
        global const PackedPlane *plane = quad_plane(scene, slot);
        const Vec normal = vec_of(plane->equation);
        // No shadow ray crosses the plane of a room's wall.
        if (stops_at_any && !ANY((vec_dot(normal, rays.origin) < plane->equation.w) ^
                                 (vec_dot(normal, end) < plane->equation.w)))
            continue;
        const Landings found = quad_landings(plane, &rays, reach);
        const Mask wins = found.is_hit & (found.distance < nearest.distance);
        nearest.distance = wins ? found.distance : nearest.distance;
        nearest.slope = wins ? found.slope : nearest.slope;
        nearest.weights.x = wins ? found.weights.x : nearest.weights.x;
        nearest.weights.y = wins ? found.weights.y : nearest.weights.y;
        nearest.is_doubtful |= found.is_doubtful;
        nearest_slot = wins ? slot : nearest_slot;
    }
    if (ANY(nearest.is_doubtful))
        return false;
    nearest.is_hit = nearest.distance < INFINITY;
    offer_landings(scene, walks, &nearest, nearest_slot, stops_at_any);
    return true;
}

NOINLINE void offer_each_quad(const Scene *scene, Walks *walks, bool stops_at_any) {
    const Real reach = magnitude(walks->rays.origin);
    for (uint slot = 0; slot < 2 * scene->constants->quad_count; slot += 2) {
        Landings found = quad_landings(quad_plane(scene, slot), &walks->rays, reach);
        if (ANY(found.is_doubtful))
            found.is_hit &= quad_surrounds(scene, &walks->rays, slot);
        offer_landings(scene, walks, &found, slot, stops_at_any);
    }
}

NOINLINE void walks_run(const Scene *scene, Walks *walks, RaySet rays, bool stops_at_any) {
    if (!HAS_TRIANGLES || scene->constants->quad_count == 0)
        return;
    const bool may_pass = HAS_ALPHA_TESTS && needs_alpha_test(scene, stops_at_any);
    if (may_pass || !(stops_at_any ? offer_nearest_quad(scene, walks, true)
                                   : offer_nearest_quad(scene, walks, false)))
        offer_each_quad(scene, walks, stops_at_any);
}

#endif
