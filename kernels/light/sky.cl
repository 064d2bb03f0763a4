// Light from far away: a gradient, or a latitude-longitude map, and suns.

// What a direction sees of a light, and the density with which light sampling would choose it.
typedef struct {
    Vec radiance;
    Real density;
} Emission;

// The sky's own +Y is the scene's up axis.
INLINE Vec to_sky(const PackedSky *sky, Vec d) {
    return sky->up_axis == 1 ? d : sky->up_axis == 2 ? vec(d.x, d.z, -d.y) : vec(-d.y, d.x, d.z);
}

INLINE Vec from_sky(const PackedSky *sky, Vec d) {
    return sky->up_axis == 1 ? d : sky->up_axis == 2 ? vec(d.x, -d.z, d.y) : vec(d.y, -d.x, d.z);
}

INLINE Vec gradient_radiance(const PackedSky *sky, Vec direction) {
    return along(vec_of(sky->bottom), vec_of(sky->top - sky->bottom),
                 0.5f * to_sky(sky, direction).y + 0.5f);
}

// `x` and `y` are in texels. A texel's w is its chance of being sampled. A sample is then spread
// over the texel's tent, so that this one bilinear look-up gives the density too.
NOINLINE Emission map_lookup(const Scene *scene, Real x, Real y, Real sine) {
    const PackedSky *sky = &scene->constants->sky;
    const int width = sky->width, height = sky->height;
    // Shifted to be positive, where a conversion rounds down.
    x = within(x, 0.0f, width) + 0.5f;
    y = within(y, 0.0f, height) + 0.5f;
    const Ints column = to_ints(x), row = to_ints(y);
    const Uints left = as_uints(column > 0 ? column - 1 : width - 1),
                right = as_uints(column < width ? column : 0);
    const Uints above = as_uints((row > 0 ? row - 1 : 0) * width);
    const Uints below = as_uints((row < height ? row : height - 1) * width);
    global const float4 *texels = scene->sky_texels;
    const Real across = x - to_real(column);
    // The camera rays of one pixel mostly see the same four texels.
    const bool are_alike =
        PATH_WIDTH > 1 && !ANY((column != PATH(column, 0)) | (row != PATH(row, 0)));
    const Vec4 upper = mix4(gather_alike(texels, above + left, are_alike),
                            gather_alike(texels, above + right, are_alike), across);
    const Vec4 lower = mix4(gather_alike(texels, below + left, are_alike),
                            gather_alike(texels, below + right, are_alike), across);
    const Vec4 texel = mix4(upper, lower, y - to_real(row));
    const float per_texel = sky->chance * width * height * (0.5f * M_1_PI_F * M_1_PI_F);
    const Emission emission = {scale(texel.xyz, sky->strength),
                               texel.w * per_texel / greater(sine, 1e-6f)};
    return emission;
}

INLINE Emission map_emission(const Scene *scene, Vec d, Mask is_wanted) {
    const PackedSky *sky = &scene->constants->sky;
    d = to_sky(sky, d);
    const Real sine = sqrt(square(d.x) + square(d.z));
    Real across = atan2_turns(d.x, -d.z) + 0.5f + sky->turns;
    across = across >= 1.0f ? across - 1.0f : across;
    const Real down = 2.0f * atan2_turns(sine, d.y);
    // Other paths read one corner, which spares them a cache miss.
    return map_lookup(scene, is_wanted ? across * (float)sky->width : 0.0f,
                      is_wanted ? down * (float)sky->height : 0.0f, sine);
}

// Samples the distribution that starts at the entry `first`. Returns the cell's middle plus an
// offset that is distributed as a tent, two cells wide.
NOINLINE Real cdf_sample(const Scene *scene, Uints first, uint count, Real u, Uints *cell) {
    global const float2 *cdf = (global const float2 *)scene->sky_cdf;
    const Vec4 guides =
        gather_pairs(cdf, first + as_uints(to_ints(within(u * (float)count, 0.0f, count - 1))));
    Uints low = as_uints(guides.xyz.y), high = as_uints(guides.w);
    // The loop carries all that is used after it, as llvmpipe needs.
    *cell = (low + high) >> 1;
    Vec4 entries = gather_pairs(cdf, first + *cell);
    for (;;) {
        const Mask is_earlier = (u < entries.xyz.x) & (low < *cell),
                   is_later = (u >= entries.xyz.z) & (*cell < high);
        if (!ANY(is_earlier | is_later))
            break;
        low = is_later ? *cell + 1 : is_earlier ? low : *cell;
        high = is_earlier ? *cell - 1 : is_later ? high : *cell;
        *cell = (low + high) >> 1;
        entries = gather_pairs(cdf, first + *cell);
    }
    const Real twice = 2.0f * (u - entries.xyz.x) / (entries.xyz.z - entries.xyz.x);
    const Real from_edge = safe_sqrt(lesser(twice, 2.0f - twice));
    return to_real(as_ints(*cell)) + (twice < 1.0f ? from_edge - 0.5f : 1.5f - from_edge);
}

INLINE Emission map_sample(const Scene *scene, Vec2 u, Vec *direction) {
    const PackedSky *sky = &scene->constants->sky;
    const float width = sky->width, height = sky->height;
    Uints row, column;
    Real y = cdf_sample(scene, 0, sky->height, u.x, &row);
    Real x = cdf_sample(scene, sky->height + 1 + row * (sky->width + 1), sky->width, u.y, &column);
    // A tent folds back at a pole, and wraps round at the seam.
    y = lesser(absolute(y), 2.0f * height - y);
    x = x < 0.0f ? x + width : x >= width ? x - width : x;

    const Real across = x * (1.0f / width) - sky->turns;
    const Vec2 around = circle_point(across < 0.0f ? across + 1.0f : across);
    const Vec2 down = circle_point(0.5f + y * (0.5f / height));
    *direction = from_sky(sky, vec(around.y * down.y, down.x, -around.x * down.y));
    return map_lookup(scene, x, y, down.y);
}

// Uniform over its disc, with the radiance that gives its irradiance head-on.
INLINE Emission sun_emission(const PackedSun *sun) {
    const float depth = sun->direction.w;
    const Emission emission = {vec_of(sun->irradiance / (M_PI_F * depth * (2.0f - depth))),
                               sun->irradiance.w / (2.0f * M_PI_F * depth)};
    return emission;
}

// By the chord to its middle, since the cosine of so small an angle is nearly 1.
INLINE Mask sun_covers(const PackedSun *sun, Vec direction) {
    const Vec chord = sub(direction, vec_of(sun->direction));
    return vec_dot(chord, chord) < 2.0f * sun->direction.w;
}
