// Smooth glass with the exact Fresnel equations. `eta` is the index of refraction beyond the
// surface over that on the side of `out`.

INLINE float dielectric_fresnel(float cos_out, float cos_in, float eta) {
    const float s = (cos_out - eta * cos_in) / (cos_out + eta * cos_in);
    const float p = (eta * cos_out - cos_in) / (eta * cos_out + cos_in);
    return 0.5f * (s * s + p * p);
}

// Returns the sample's weight.
INLINE float3 glass_sample(float3 color, float eta, float3 normal, float3 out, float u,
                           float3 *in) {
    const float cos_out = fabs(dot3(out, normal));
    const float ratio = 1.0f / eta;
    const float cos_in_squared = 1.0f - square(ratio) * (1.0f - square(cos_out));
    const float cos_in = safe_sqrt(cos_in_squared);
    if (cos_in_squared <= 0.0f || u < dielectric_fresnel(cos_out, cos_in, eta)) {
        *in = unit(reflect(out, normal));
        return 1.0f;
    }
    *in = unit((ratio * cos_out - cos_in) * normal - ratio * out);
    // Refraction squeezes a beam, so radiance is higher in the denser medium.
    return color * square(ratio);
}
