// Infinite planes, as a unit normal and its product with any point of the plane. They have no box,
// so they are tested beside the tree.

INLINE void planes_intersect(const Scene *scene, const Ray *ray, Hit *hit) {
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        const float4 plane = scene->planes[i];
        const float slope = dot3(plane.xyz, ray->direction);
        const float height = dot3(plane.xyz, ray->origin) - plane.w;
        const float epsilon = 2.0f * ON_SURFACE * magnitude3(plane.xyz * ray->origin);
        const float distance = -height / slope;
        if (fabs(height + ray->start * slope) > epsilon && distance > ray->start)
            hit_offer(scene, hit, distance, scene->constants->first_plane_slot + i, slope < 0.0f);
    }
}
