// The GGX microfacet distribution with height-correlated Smith shadowing, in a frame whose z axis
// is the surface's normal.

// Below this roughness a surface is a perfect mirror.
#define SMOOTH_BELOW 0.01f

// A normal in proportion to how much of it `out` sees: Dupuy and Benyoub, "Sampling Visible GGX
// Normals with Spherical Caps" (2023).
INLINE float3 ggx_sample_normal(float3 out, float alpha, float2 u) {
    const float3 stretched = unit((float3)(out.xy * alpha, out.z));
    const float height = (1.0f - u.x) * (1.0f + stretched.z);
    const float z = height - stretched.z;
    const float2 across = circle_point(u.y) * safe_sqrt(1.0f - z * z) + stretched.xy;
    return unit((float3)(across * alpha, height));
}

// cosine * (1 + 2 * Lambda), which stays finite at the horizon.
INLINE float ggx_projected_area(float cosine, float alpha) {
    return sqrt(square(alpha) + (1.0f - square(alpha)) * square(cosine));
}

// G2 / G1: the share of the facets seen from `out` that `in` sees too.
INLINE float ggx_unshadowed(float cos_out, float cos_in, float alpha) {
    const float area_out = ggx_projected_area(cos_out, alpha);
    const float area_in = ggx_projected_area(cos_in, alpha);
    return cos_in * (cos_out + area_out) / (cos_in * area_out + cos_out * area_in);
}

// The share of light that leaves a white surface after one bounce.
INLINE float ggx_albedo(const Scene *scene, float cosine, float roughness) {
    const float last = ALBEDO_TABLE_SIZE - 1.001f;
    const float x = sqrt(MIN(cosine, 1.0f)) * last, y = roughness * last;
    const int column = (int)x, row = (int)y;
    global const float *cell = scene->albedo_table + row * ALBEDO_TABLE_SIZE + column;
    const float2 below = vload2(0, cell), above = vload2(0, cell + ALBEDO_TABLE_SIZE);
    const float2 mixed = below + (y - row) * (above - below);
    return mixed.x + (x - column) * (mixed.y - mixed.x);
}
