// Infinite planes, as a unit normal and its product with any point of the plane. They have no box,
// so they are tested beside the tree.

INLINE void planes_intersect(const Scene *scene, const Ray *ray, Hit *hit) {
    for (uint i = 0; i < scene->constants->plane_count; i++) {
        const float4 plane = scene->planes[i];
        const float slope = dot3(plane.xyz, ray->direction);
        const float height = dot3(plane.xyz, ray->origin) - plane.w;
        const float epsilon = 2.0f * ON_SURFACE * magnitude(plane.xyz * ray->origin);
        const float distance = -height / slope;
        if (fabs(height + ray->start * slope) > epsilon && distance > ray->start)
            hit_offer(scene, hit, distance, scene->constants->first_plane_slot + i, slope < 0.0f);
    }
}

INLINE Surface plane_surface(const Scene *scene, const Ray *ray, const Hit *hit) {
    const float4 plane = scene->planes[hit->slot - scene->constants->first_plane_slot];
    float3 point = ray->origin + hit->distance * ray->direction;
    // Twice, since the first step leaves an error in proportion to the height that it removed.
    point -= plane.xyz * (dot3(plane.xyz, point) - plane.w);
    point -= plane.xyz * (dot3(plane.xyz, point) - plane.w);
    const Surface surface = {point, hit->is_front ? plane.xyz : -plane.xyz};
    return surface;
}
