// What every form of traversal shares: starting a walk, and moving into an instance.

INLINE void walks_aim(const Scene *scene, Walks *walks, Vec origin, Vec direction) {
    const Real reach = magnitude(origin);
    walks->slabs[0] = slab_axis(origin.x, direction.x, reach);
    walks->slabs[1] = slab_axis(origin.y, direction.y, reach);
    walks->slabs[2] = slab_axis(origin.z, direction.z, reach);
    if (has_tree(scene, SHAPE_TRIANGLE))
        walks->sheared = sheared_rays(origin, direction);
}

// Call it when `walks->instance` has changed. The direction is not rescaled, so distances mean the
// same inside and outside.
INLINE void walks_change_space(const Scene *scene, Walks *walks) {
    const Mask is_inside = walks->instance != NO_INSTANCE;
    Vec4 rows[3];
    instance_to_mesh(scene, is_inside ? walks->instance : 0, rows);
    const Vec origin = walks->rays.origin, direction = walks->rays.direction;
    walks_aim(scene, walks, pick(is_inside, instance_point(rows, origin), origin),
              pick(is_inside, instance_vector(rows, direction), direction));
}

// For the rays that are in `walks` already. Only hits nearer than `limit` count.
NOINLINE void walks_start(const Scene *scene, Walks *walks, Real limit, bool stops_at_any) {
    const Closest none = {limit, NO_SLOT};
    walks->hit = none;
    walks->instance = NO_INSTANCE;
    walks->optical_depth = 0.0f;
#if HAS_GLASS
    const Bending straight = {0.0f};
    walks->tint = grey(0.0f);
    walks->bending = straight;
#endif
    if (has_tree(scene, SHAPE_SPHERE) || has_tree(scene, SHAPE_CYLINDER)) {
        walks->inverse_a = 1.0f / vec_dot(walks->rays.direction, walks->rays.direction);
        walks->reach = magnitude(walks->rays.origin);
    }
    if (!FEW_SHAPES)
        walks_aim(scene, walks, walks->rays.origin, walks->rays.direction);
    planes_intersect(scene, walks, stops_at_any);
    if (HAS_SPHERES)
        loose_spheres_intersect(scene, walks, stops_at_any);
}
