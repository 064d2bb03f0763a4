// Infinite planes. They have no box, so they are tested beside the tree.

INLINE void planes_intersect(const Scene *scene, Walks *walks) {
    const Rays *rays = &walks->rays;
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        const float4 plane = scene->planes[i].equation;
        const Real slope = vec_dot(vec_of(plane), rays->direction);
        const Real height = vec_dot(vec_of(plane), rays->origin) - plane.w;
        const Real epsilon = 2.0f * ON_SURFACE * magnitude(mul(vec_of(plane), rays->origin));
        const Real distance = -height / slope;
        const Mask is_hit =
            (absolute(height + rays->start * slope) > epsilon) & (distance > rays->start);
        closest_offer(scene, walks, is_hit, distance, slope < 0.0f, GROUP_PLANES, i);
    }
}

INLINE Patch plane_surface(const Rays *rays, const Closest *hit, const Shapes *shapes) {
    const Vec normal = shapes->first.xyz;
    Vec point = along(rays->origin, rays->direction, hit->distance);
    // Twice, since the first step leaves an error in proportion to the height that it removed.
    point = along(point, normal, shapes->first.w - vec_dot(normal, point));
    const Patch patch = {along(point, normal, shapes->first.w - vec_dot(normal, point)), normal,
                         0.0f};
    return patch;
}
