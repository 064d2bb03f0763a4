// Infinite planes, as a unit normal and its product with any point of the plane. They have no box,
// so they are tested beside the tree.

INLINE void planes_intersect(const Scene *scene, Walks *walks) {
    const Rays *rays = &walks->rays;
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        const float4 plane = scene->planes[i];
        const Real slope = vec_dot(vec_of(plane), rays->direction);
        const Real height = vec_dot(vec_of(plane), rays->origin) - plane.w;
        const Real epsilon = 2.0f * ON_SURFACE * magnitude(mul(vec_of(plane), rays->origin));
        const Real distance = -height / slope;
        const Mask is_hit =
            (absolute(height + rays->start * slope) > epsilon) & (distance > rays->start);
        closest_offer(scene, walks, is_hit, distance, slope < 0.0f,
                      scene->constants->first_plane_slot + i);
    }
}
