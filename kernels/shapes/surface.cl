// The surfaces that rays have hit.

typedef struct {
    Vec point;
    Vec normal; // on the side that the ray came from
    Real lift;  // how far from it a ray must start
    Vec shading_normal, coat_normal;
} Surface;

// Where a ray starts that leaves on the normal's side, or else on the other.
INLINE Vec surface_exit(const Surface *surface, Mask stays_above) {
    if (!HAS_TRIANGLES)
        return surface->point;
    return along(surface->point, surface->normal, stays_above ? surface->lift : -surface->lift);
}

// Each of these gives the normal of the front, and puts the point back on the shape, so that its
// error does not grow with the ray's length.

INLINE Surface sphere_surface(const Rays *rays, const Hits *hits) {
    const Vec center = hits->shape.xyz;
    const Real radius = hits->shape.w;
    const Vec outward = unit(along(sub(rays->origin, center), rays->direction, hits->distance));
    const Surface surface = {along(center, outward, absolute(radius)),
                             pick(radius > 0.0f, outward, negate(outward)), 0.0f};
    return surface;
}

INLINE Surface plane_surface(const Rays *rays, const Hits *hits) {
    const Vec normal = hits->shape.xyz;
    Vec point = along(rays->origin, rays->direction, hits->distance);
    // Twice, since the first step leaves an error in proportion to the height that it removed.
    point = along(point, normal, hits->shape.w - vec_dot(normal, point));
    const Surface surface = {along(point, normal, hits->shape.w - vec_dot(normal, point)), normal,
                             0.0f};
    return surface;
}

// Covers the rounding of a point on a triangle, and of a test of that triangle from there.
INLINE Real triangle_lift(Vec point, Vec u, Vec v) {
    return ON_SURFACE * (magnitude(point) + magnitude(u) + magnitude(v));
}

INLINE Surface triangle_surface(const Hits *hits) {
    const Vec corner = hits->shape.xyz;
    const Vec u = sub(hits->second_corner, corner), v = sub(hits->third_corner, corner);
    Vec area = vec_cross(u, v);
    area.z += FLT_MIN; // rounding can let a ray hit a triangle with none
    // Kept a few lifts from the edges, so that a lifted ray is not behind a neighbouring face.
    const Real lift = triangle_lift(corner, u, v);
    const Real hair =
        lesser(4.0f * lift * greater(magnitude(u), magnitude(v)) / magnitude(area), 0.1f);
    const Real second = within(hits->weights.x, hair, 1.0f - 2.0f * hair);
    const Real third = within(hits->weights.y, hair, 1.0f - hair - second);
    const Surface surface = {add(corner, along(scale(u, second), v, third)), safe_unit(area), lift};
    return surface;
}

INLINE void surface_keep(Surface *surface, Mask mask, Surface other) {
    surface->point = pick(mask, other.point, surface->point);
    surface->normal = pick(mask, other.normal, surface->normal);
    surface->lift = mask ? other.lift : surface->lift;
}

INLINE Surface hit_surface(const Scene *scene, const Rays *rays, const Hits *hits) {
    const Mask is_in_tree = hits->slot < scene->constants->first_plane_slot;
    const Mask is_triangle = (hits->slot >= scene->constants->first_triangle_slot) &
                             (hits->slot < scene->constants->first_cylinder_slot);
    const Mask is_sphere = is_in_tree & !is_triangle; // or a cylinder
    const Mask is_plane = !is_in_tree & (hits->slot != NO_SLOT);
    Surface surface = {grey(0.0f), vec(0.0f, 0.0f, 1.0f), 0.0f};
    if ((HAS_SPHERES || HAS_CYLINDERS) && ANY(is_sphere))
        surface_keep(&surface, is_sphere, sphere_surface(rays, hits));
    if (HAS_TRIANGLES && ANY(is_triangle))
        surface_keep(&surface, is_triangle, triangle_surface(hits));
    if (ANY(is_plane))
        surface_keep(&surface, is_plane, plane_surface(rays, hits));
    surface.normal = pick(hits->is_front, surface.normal, negate(surface.normal));
    surface.shading_normal = surface.coat_normal = surface.normal;
    return surface;
}
