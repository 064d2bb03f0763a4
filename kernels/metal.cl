// GGX metal with Schlick's Fresnel. Light that would bounce between facets is given back by scaling
// the lobe: Turquin, "Practical multiple scattering compensation for microfacet models" (2019).

INLINE float3 schlick_fresnel(float3 head_on, float cosine) {
    const float away = 1.0f - cosine;
    return head_on + (1.0f - head_on) * (square(square(away)) * away);
}

// Returns the sample's weight, which is 0 if `in` points into the surface.
INLINE float3 metal_sample(const Scene *scene, float3 color, float roughness, float3 normal,
                           float3 out, float2 u, float3 *in) {
    if (roughness < SMOOTH_BELOW) {
        *in = unit(reflect(out, normal));
        return schlick_fresnel(color, fabs(dot3(out, normal)));
    }
    const float alpha = square(roughness);
    const Basis basis = basis_around(normal);
    float3 local_out = to_local(&basis, out);
    local_out.z = MAX(local_out.z, 1e-6f);
    const float3 facet = ggx_sample_normal(local_out, alpha, u);
    const float3 local_in = reflect(local_out, facet);
    *in = unit(to_world(&basis, local_in));
    if (local_in.z <= 0.0f)
        return 0.0f;
    const float3 regained = color * (1.0f / ggx_albedo(scene, local_out.z, roughness) - 1.0f);
    return schlick_fresnel(color, dot3(local_out, facet)) * (1.0f + regained) *
           ggx_unshadowed(local_out.z, local_in.z, alpha);
}
