// Angles as polynomials, which are quick and the same on every device, and directions from them.

// The point of the unit circle at u turns from (-1, 0), for u in [0, 1]: Taylor series of half the
// angle, which is within a quarter turn of zero, then the double-angle formulas.
INLINE Vec2 circle_point(Real u) {
    const Real angle = M_PI_F * (u - 0.5f);
    const Real a2 = angle * angle;
    Real c = a2 * (-1.0f / 3628800) + 1.0f / 40320, s = a2 * (-1.0f / 39916800) + 1.0f / 362880;
    c = ((c * a2 - 1.0f / 720) * a2 + 1.0f / 24) * a2 - 1.0f / 2;
    s = ((s * a2 - 1.0f / 5040) * a2 + 1.0f / 120) * a2 - 1.0f / 6;
    c = c * a2 + 1.0f;
    s = (s * a2 + 1.0f) * angle;
    const Vec2 point = {c * c - s * s, 2.0f * c * s};
    return point;
}

// The polynomial is 4.4.49 of Abramowitz and Stegun.
INLINE Real atan2_turns(Real y, Real x) {
    const Real ax = absolute(x), ay = absolute(y);
    const Real ratio = lesser(ax, ay) / (greater(ax, ay) + FLT_MIN);
    const Real r2 = ratio * ratio;
    Real series = 0.0028662257f * r2 - 0.0161657367f;
    series = (series * r2 + 0.0429096138f) * r2 - 0.0752896400f;
    series = (series * r2 + 0.1065626393f) * r2 - 0.1420889944f;
    series = (series * r2 + 0.1999355085f) * r2 - 0.3333314528f;
    Real turns = (series * r2 + 1.0f) * ratio * (0.5f * M_1_PI_F);
    turns = ay > ax ? 0.25f - turns : turns;
    turns = x < 0.0f ? 0.5f - turns : turns;
    return y < 0.0f ? -turns : turns;
}

// Uniform on the cap of the unit sphere that reaches `depth` down from +z.
INLINE Vec cap_point(Real depth, Vec2 u) {
    const Real drop = u.x * depth;
    const Real radius = safe_sqrt(drop * (2.0f - drop));
    const Vec2 around = circle_point(u.y);
    return vec(around.x * radius, around.y * radius, 1.0f - drop);
}

// A direction in the cone around `axis` whose half angle has the cosine 1 - `depth`.
INLINE Vec cone_point(Vec axis, Real depth, Vec2 u) {
    const Basis basis = basis_around(axis);
    return to_world(&basis, cap_point(depth, u));
}

// The octahedral map of directions, on the square from -1 to 1. The result is not of unit length.
INLINE Vec from_octahedron(Vec2 place) {
    const Real x = place.x, y = place.y;
    const Real z = 1.0f - absolute(x) - absolute(y);
    const Real fold = greater(-z, 0.0f);
    return vec(x < 0.0f ? x + fold : x - fold, y < 0.0f ? y + fold : y - fold, z);
}

INLINE Real taxicab_length(Vec v) {
    return absolute(v.x) + absolute(v.y) + absolute(v.z);
}

INLINE Vec2 to_octahedron(Vec direction) {
    const Vec v = scale(direction, 1.0f / taxicab_length(direction));
    const Real fold = greater(-v.z, 0.0f);
    const Vec2 place = {v.x < 0.0f ? v.x - fold : v.x + fold, v.y < 0.0f ? v.y - fold : v.y + fold};
    return place;
}
