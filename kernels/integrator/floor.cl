// The floor is a shadow catcher: it shows nothing else. A ray that would see the backdrop beyond it
// sends a shadow ray from there toward the sky's light, or looks up what entry_floor.cl has traced.

// Returns the rays that meet it.
INLINE Mask floor_points(const Scene *scene, const Rays *rays, Vec *points) {
    const float4 floor = scene->constants->floor;
    const Real slope = vec_dot(vec_of(floor), rays->direction);
    const Real distance = (floor.w - vec_dot(vec_of(floor), rays->origin)) / slope;
    *points = along(rays->origin, rays->direction, distance);
    return (slope < 0.0f) & (distance > rays->start) & (distance < FAR_AWAY);
}

INLINE Rays floor_rays(const Scene *scene, Vec points, Uints index, Real time) {
    const Rays rays = {points,
                       from_sky(&scene->constants->sky, gather(scene->floor_directions, index).xyz),
                       time, 0.0f, SALT_OF_SHADOW | SALT_FROM_FLOOR};
    return rays;
}

INLINE Vec lattice_value(const Scene *scene, Uints index) {
    Ints bits;
#pragma unroll
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(bits, path) = scene->floor_shadow[PATH(index, path)];
    return vec(to_real(bits & 1023), to_real(bits >> 10 & 1023), to_real(bits >> 20));
}

INLINE Vec lattice_row(const Scene *scene, Uints index, Real share) {
    const Vec left = lattice_value(scene, index);
    return along(left, sub(lattice_value(scene, index + 1), left), share);
}

// The share of the light that reaches the floor where these camera rays do.
NOINLINE Vec baked_floor_light(const Scene *scene, const Rays *rays, Uints sample, Mask is_wanted) {
    const FloorLattice *lattice = &scene->constants->lattice;
    const Vec2 pixel = camera_pixel(&scene->constants->camera, rays);
    const Real x = within(is_wanted ? pixel.x / lattice->spacing - lattice->left : 0.0f, 0.0f,
                          lattice->columns - 1.5f);
    const Real y = within(is_wanted ? pixel.y / lattice->spacing - lattice->top : 0.0f, 0.0f,
                          lattice->rows - 1.5f);
    const Ints column = to_ints(x), row = to_ints(y);
    const Uints layer = is_wanted ? sample / FLOOR_LAYER_SAMPLES % FLOOR_LAYERS : 0;
    const Uints index =
        (layer * lattice->rows + as_uints(row)) * lattice->columns + as_uints(column);
    const Vec above = lattice_row(scene, index, x - to_real(column));
    const Vec below = lattice_row(scene, index + lattice->columns, x - to_real(column));
    return scale(along(above, sub(below, above), y - to_real(row)), 1.0f / 1023);
}
