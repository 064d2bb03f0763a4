// Lambertian reflection.

// A point of the unit sphere that rests on the surface lies in a cosine-weighted direction. The
// normal is a hair longer than the radius, so that the sum is never zero.
INLINE float3 diffuse_sample(float3 normal, float2 u) {
    return unit(normal * 1.00001f + sphere_point(u));
}
