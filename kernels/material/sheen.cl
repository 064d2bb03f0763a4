// The sheen of cloth: the "Charlie" distribution of Estevez and Kulla (2017), with the visibility
// term of Neubelt and Pettineo (2013).

// The BRDF times the cosine.
INLINE Real sheen_reflection(Vec out, Vec in, Vec facet, Real alpha) {
    const Real sine_squared = greater(1.0f - square(facet.z), 1e-6f);
    const Real distribution = (2.0f + 1.0f / alpha) * exp2(log2(sine_squared) * 0.5f / alpha);
    return distribution * in.z / (8.0f * M_PI_F * (in.z + out.z - in.z * out.z));
}
