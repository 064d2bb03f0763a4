// How much light a smooth boundary reflects. `eta` is the index of refraction beyond it over that
// on the side of the ray.

// Schlick's share of the grazing reflectance.
INLINE Real schlick_edge(Real cosine) {
    const Real away = 1.0f - cosine;
    return square(square(away)) * away;
}

// By Snell's law; 0 under total internal reflection.
INLINE Real refracted_cosine(Real cosine, Real eta) {
    return safe_sqrt(1.0f - (1.0f - square(cosine)) / square(eta));
}

// The exact equations, for unpolarised light.
INLINE Real dielectric_fresnel(Real cosine, Real refracted, Real eta) {
    const Real s = (cosine - eta * refracted) / (cosine + eta * refracted);
    const Real p = (eta * cosine - refracted) / (eta * cosine + refracted);
    return refracted > 0.0f ? 0.5f * (s * s + p * p) : 1.0f;
}

// Averaged over the hemisphere, by the fit of Kulla and Conty (2017).
INLINE Real average_fresnel(Real eta) {
    const Real denser = greater(eta, 1.0f / eta);
    const Real entering = (denser - 1.0f) / (4.08567f + 1.00071f * denser);
    return eta < 1.0f ? 1.0f - square(eta) * (1.0f - entering) : entering;
}
