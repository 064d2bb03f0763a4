// GGX that is rougher along the frame's x axis than along y, as brushed metal is.

// By KHR_materials_anisotropy.
INLINE Real stretched_alpha(Real alpha, Real anisotropy) {
    return blend(alpha, 1.0f, square(anisotropy));
}

INLINE Real stretched_area(Vec direction, Real alpha_x, Real alpha_y) {
    return sqrt(square(alpha_x * direction.x) + square(alpha_y * direction.y) +
                square(direction.z));
}

// As ggx_lobe.
INLINE Vec2 anisotropic_lobe(Vec out, Vec in, Vec facet, Real alpha_x, Real alpha_y) {
    const Real spread = square(facet.x / alpha_x) + square(facet.y / alpha_y) + square(facet.z);
    return smith_lobe(2.0f * M_1_PI_F / (alpha_x * alpha_y * square(spread)), out.z,
                      stretched_area(out, alpha_x, alpha_y), in.z,
                      stretched_area(in, alpha_x, alpha_y));
}

// As ggx_albedos.
INLINE Vec2 anisotropic_albedos(const Scene *scene, Vec out, Real roughness, Real anisotropy) {
    const Real azimuth = absolute(out.x) * rsqrt(square(out.x) + square(out.y) + FLT_MIN);
    const Real x = within(azimuth, 0.0f, 0.9999f) * AZIMUTH_STEPS,
               y = within(anisotropy, 0.0f, 0.9999f) * ANISOTROPY_STEPS;
    Vec2 sum = {0.0f, 0.0f};
    for (int corner = 0; corner < 4; corner++) {
        const Ints column = to_ints(x) + corner % 2, row = to_ints(y) + corner / 2;
        const Real share =
            (1.0f - absolute(x - to_real(column))) * (1.0f - absolute(y - to_real(row)));
        const Vec2 albedos = table_lookup(
            scene, TABLE_ANISOTROPIC + row * (AZIMUTH_STEPS + 1) + column, out.z, roughness);
        sum.x += share * albedos.x;
        sum.y += share * albedos.y;
    }
    return sum;
}
