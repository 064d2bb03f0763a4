// The GGX microfacet distribution with height-correlated Smith shadowing, in a frame whose z axis
// is the surface's normal.

INLINE Real ggx_alpha(Real roughness) {
    return roughness < SMOOTH_BELOW ? 0.0f : square(roughness);
}

// A normal in proportion to how much of it `out` sees: Dupuy and Benyoub, "Sampling Visible GGX
// Normals with Spherical Caps" (2023). With an alpha of 0 it is the z axis.
INLINE Vec ggx_sample_normal(Vec out, Real alpha_x, Real alpha_y, Vec2 u) {
    const Vec stretched = unit(vec(out.x * alpha_x, out.y * alpha_y, out.z));
    const Vec halfway = add(cap_point(1.0f + stretched.z, u), stretched);
    return unit(vec(halfway.x * alpha_x, halfway.y * alpha_y, greater(halfway.z, 1e-9f)));
}

// cosine * (1 + 2 * Lambda), which stays finite at the horizon.
INLINE Real ggx_projected_area(Real cosine, Real alpha) {
    return sqrt(square(alpha) + (1.0f - square(alpha)) * square(cosine));
}

// x is the density with which ggx_sample_normal gives a facet, over its cosine to `out`. y is that
// times G2 / G1, the share of such facets that the other direction sees too.
INLINE Vec2 smith_lobe(Real twice_distribution, Real cos_out, Real area_out, Real cos_in,
                       Real area_in) {
    const Vec2 lobe = {twice_distribution / (cos_out + area_out),
                       twice_distribution * cos_in / (cos_in * area_out + cos_out * area_in)};
    return lobe;
}

// For a facet between `out` and a direction with the cosine `cos_in`.
INLINE Vec2 ggx_lobe(Real cos_out, Real cos_in, Vec facet, Real alpha) {
    // Written with the facet's x and y, since 1 - z^2 would lose a narrow lobe to rounding.
    const Real spread = square(facet.x) + square(facet.y) + square(alpha * facet.z);
    return smith_lobe(2.0f * M_1_PI_F * square(alpha / spread), cos_out,
                      ggx_projected_area(cos_out, alpha), cos_in,
                      ggx_projected_area(cos_in, alpha));
}
