// Lambertian reflection.

// A point of the unit sphere that rests on the surface lies in a cosine-weighted direction. The
// normal is a hair longer than the radius, so that the sum is never zero.
INLINE Vec diffuse_sample(Vec normal, Vec2 u) {
    return unit(along(cap_point(2.0f, u), normal, 1.00001f));
}
