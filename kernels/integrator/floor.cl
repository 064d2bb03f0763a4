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

// Between points that differ by more, the shadow has an edge, as where the model meets the floor.
#define MOST_LATTICE_STEP 0.33f

// The share of the light that reaches the floor where these camera rays do. It is negative where
// the lattice is too coarse to tell.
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
    Vec sum = grey(0.0f);
    Real least = 1023.0f, most = 0.0f;
#pragma unroll
    for (uint corner = 0; corner < 4; corner++) {
        const Vec value = lattice_value(scene, index + corner % 2 + corner / 2 * lattice->columns);
        const Real across = x - to_real(column), down = y - to_real(row);
        sum = along(sum, value,
                    (corner % 2 ? across : 1.0f - across) * (corner / 2 ? down : 1.0f - down));
        least = lesser(least, value.y);
        most = greater(most, value.y);
    }
    return pick((least > 0.0f) & (most - least < 1023 * MOST_LATTICE_STEP), scale(sum, 1.0f / 1023),
                grey(-1.0f));
}
