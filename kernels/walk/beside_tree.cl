// The shapes that are tested beside the tree, each against the rays of all paths.

INLINE void planes_intersect(const Scene *scene, Walks *walks, bool may_be_shadow) {
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        Closest found = {.slot = i, .group = GROUP_PLANES};
        const Mask is_hit = plane_test(scene->planes + i, &walks->rays, &found);
        closest_offer(scene, walks, is_hit, &found, GROUP_PLANES, may_be_shadow);
    }
}

#if PATH_WIDTH == LEAF_WIDTH && PATH_WIDTH > 1

INLINE Points points_of(Vec v) {
    const Points points = {v.x, v.y, v.z};
    return points;
}

// Tests one sphere against the rays of all paths.
INLINE void sphere_offer(const Scene *scene, Walks *walks, uint slot, bool may_be_shadow) {
    const float4 sphere = sphere_at_open(scene, slot);
    const float radius = sphere.w;
    Vec center = vec_of(sphere);
    if (HAS_MOTION)
        center = along(center, vec_of(sphere_motion(scene, slot)), walks->rays.time);
    const SphereTest test =
        sphere_test(points_of(sub(walks->rays.origin, center)), radius,
                    points_of(walks->rays.direction), walks->inverse_a, walks->reach);
    const Mask is_front = radius < 0.0f ? !test.is_outside : test.is_outside;
    const Closest found = {sphere_distance(&test), slot, SHAPE_SPHERE, is_front};
    closest_offer(scene, walks, test.is_hit, &found, SHAPE_SPHERE, may_be_shadow);
}

// Spheres that stand still and that most rays would reach anyway are left out of the tree.
INLINE void loose_spheres_intersect(const Scene *scene, Walks *walks, bool may_be_shadow) {
    for (uint i = 0; i < scene->constants->loose_sphere_count; i++)
        sphere_offer(scene, walks, scene->constants->first_loose_sphere + i, may_be_shadow);
}

#else

INLINE void loose_spheres_intersect(const Scene *scene, Walks *walks, bool may_be_shadow) {
}

#endif
