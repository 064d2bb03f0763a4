// Infinite planes, which have no box; and giants, which are given by an equation as planes are.

// Lets neighbouring giant triangles overlap by more than the rounding of their weights.
#define GIANT_OVERLAP 0x1p-21f

// Fills in the distance, the side and the weights.
INLINE Mask plane_test(global const PackedPlane *plane, const Rays *rays, Closest *found) {
    const Vec normal = vec_of(plane->equation);
    const float curvature = HAS_GIANTS ? plane->edges[0].w : 0.0f;
    Real slope = vec_dot(normal, rays->direction);
    Real height = vec_dot(normal, rays->origin) - plane->equation.w;
    Real epsilon = 2.0f * ON_SURFACE * magnitude(mul(normal, rays->origin));
    if (curvature != 0.0f) {
        // The sphere's quadratic, in which no number is as large as the radius.
        const Real bulge = curvature * vec_dot(rays->origin, rays->origin);
        const Real a = curvature * vec_dot(rays->direction, rays->direction);
        slope += 2.0f * curvature * vec_dot(rays->origin, rays->direction);
        height += bulge;
        height = absolute(height) > epsilon + 2.0f * ON_SURFACE * absolute(bulge) ? height : 0.0f;
        const Real discriminant = square(slope) - 4.0f * a * height;
        const Real q = -0.5f * (slope + (slope < 0.0f ? -1.0f : 1.0f) * safe_sqrt(discriminant));
        const Mask takes_near = height / q > 0.0f;
        found->distance = takes_near ? height / q : q / a;
        found->is_front = takes_near ^ (slope >= 0.0f);
        return (discriminant > 0.0f) & (found->distance > 0.0f);
    }
    found->distance = -height / slope;
    found->is_front = slope < 0.0f;
    const Mask is_hit =
        (absolute(height + rays->start * slope) > epsilon) & (found->distance > rays->start);
    if (!HAS_GIANTS)
        return is_hit;
    const Vec point = along(rays->origin, rays->direction, found->distance);
    const Vec2 weights = {vec_dot(vec_of(plane->second), point) + plane->second.w,
                          vec_dot(vec_of(plane->third), point) + plane->third.w};
    found->weights = weights;
    return is_hit &
           (lesser(lesser(weights.x, weights.y), 1.0f - weights.x - weights.y) >= -GIANT_OVERLAP);
}

INLINE Patch plane_surface(const Scene *scene, const Rays *rays, const Closest *hit,
                           const Shapes *shapes, Mask is_plane) {
    const Real curvature =
        HAS_GIANTS ? LOAD_VEC4(scene->planes, is_plane ? hit->slot : 0, edges[0]).w : 0.0f;
    Patch patch = {along(rays->origin, rays->direction, hit->distance), shapes->first.xyz, 0.0f};
    if (HAS_GIANTS)
        patch.normal = unit(along(patch.normal, patch.point, 2.0f * curvature));
        // Twice, since the first step leaves an error in proportion to the height that it removed.
#pragma unroll
    for (int step = 0; step < 2; step++) {
        const Real bulge = HAS_GIANTS ? curvature * vec_dot(patch.point, patch.point) : 0.0f;
        patch.point = along(patch.point, patch.normal,
                            shapes->first.w - vec_dot(shapes->first.xyz, patch.point) - bulge);
    }
    return patch;
}
