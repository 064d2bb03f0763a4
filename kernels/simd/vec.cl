// Vectors and colours, with a value for each path.

INLINE Vec vec(Real x, Real y, Real z) {
    const Vec v = {x, y, z};
    return v;
}

INLINE Vec grey(Real value) {
    return vec(value, value, value);
}

// The same for every path.
INLINE Vec vec_of(float4 v) {
    return vec(v.x, v.y, v.z);
}

INLINE float3 path_vec(const Vec *v, uint path) {
    return (float3)(PATH(v->x, path), PATH(v->y, path), PATH(v->z, path));
}

// One path's vector, in every lane of a leaf.
INLINE Points path_points(const Vec *v, uint path) {
    const Points points = {PATH(v->x, path), PATH(v->y, path), PATH(v->z, path)};
    return points;
}

INLINE void set_path_vec(Vec *v, uint path, float3 value) {
    PATH(v->x, path) = value.x;
    PATH(v->y, path) = value.y;
    PATH(v->z, path) = value.z;
}

INLINE Vec pick(Mask mask, Vec a, Vec b) {
    return vec(mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z);
}

INLINE Vec add(Vec a, Vec b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec sub(Vec a, Vec b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec mul(Vec a, Vec b) {
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

INLINE Vec scale(Vec v, Real factor) {
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

INLINE Vec negate(Vec v) {
    return vec(-v.x, -v.y, -v.z);
}

// from + distance * direction
INLINE Vec along(Vec from, Vec direction, Real distance) {
    return vec(direction.x * distance + from.x, direction.y * distance + from.y,
               direction.z * distance + from.z);
}

INLINE Real vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec vec_cross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE Vec unit(Vec v) {
    return scale(v, rsqrt(vec_dot(v, v)));
}

INLINE Real peak(Vec v) {
    return greater(greater(v.x, v.y), v.z);
}

INLINE Real magnitude(Vec v) {
    return peak(vec(absolute(v.x), absolute(v.y), absolute(v.z)));
}

// For a vector whose square may be out of range.
INLINE Vec safe_unit(Vec v) {
    return unit(scale(v, 1.0f / magnitude(v)));
}

INLINE Vec at_most(Vec v, float limit) {
    return vec(lesser(v.x, limit), lesser(v.y, limit), lesser(v.z, limit));
}

INLINE Vec4 mix4(Vec4 a, Vec4 b, Real share) {
    // Not a + share * (b - a), which could go below 0 beside a sun.
    const Vec4 mixed = {along(scale(a.xyz, 1.0f - share), b.xyz, share),
                        a.w * (1.0f - share) + b.w * share};
    return mixed;
}

// `out` points away from the surface, as does the result.
INLINE Vec reflect(Vec out, Vec normal) {
    return along(negate(out), normal, 2.0f * vec_dot(out, normal));
}

typedef struct {
    Vec x, y, z;
} Basis;

// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
INLINE Basis basis_around(Vec n) {
    const Real side = n.z < 0.0f ? -1.0f : 1.0f;
    const Real a = -1.0f / (side + n.z);
    const Real b = n.x * n.y * a;
    const Basis basis = {vec(1.0f + side * n.x * n.x * a, side * b, -side * n.x),
                         vec(b, side + n.y * n.y * a, -n.y), n};
    return basis;
}

INLINE Vec to_local(const Basis *basis, Vec v) {
    return vec(vec_dot(v, basis->x), vec_dot(v, basis->y), vec_dot(v, basis->z));
}

INLINE Vec to_world(const Basis *basis, Vec v) {
    return along(along(scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}
