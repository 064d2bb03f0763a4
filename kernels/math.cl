// Arithmetic that every kernel uses. It is spelled out because PoCL's dot, normalize, fmin, sin and
// cos handle cases that never occur here, at several times the cost.

#define INLINE static inline __attribute__((always_inline))

#ifdef CPU_DEVICE
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#else
#define MIN(a, b) fmin(a, b)
#define MAX(a, b) fmax(a, b)
#endif

INLINE float square(float x) {
    return x * x;
}

INLINE float dot3(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE float3 unit(float3 v) {
    return v * rsqrt(dot3(v, v));
}

INLINE float safe_sqrt(float x) {
    return sqrt(MAX(x, 0.0f));
}

INLINE float max_component(float3 v) {
    const float larger = MAX(v.x, v.y);
    return MAX(larger, v.z);
}

INLINE float magnitude(float3 v) {
    return max_component((float3)(fabs(v.x), fabs(v.y), fabs(v.z)));
}

// The point of the unit circle at u turns from (-1, 0), for u in [0, 1]: Taylor series of half the
// angle, which is within a quarter turn of zero, then the double-angle formulas.
INLINE float2 circle_point(float u) {
    const float angle = M_PI_F * (u - 0.5f);
    const float a2 = angle * angle;
    float2 series = (float2)(-1.0f / 3628800, -1.0f / 39916800);
    series = series * a2 + (float2)(1.0f / 40320, 1.0f / 362880);
    series = series * a2 + (float2)(-1.0f / 720, -1.0f / 5040);
    series = series * a2 + (float2)(1.0f / 24, 1.0f / 120);
    series = series * a2 + (float2)(-1.0f / 2, -1.0f / 6);
    series = series * a2 + 1.0f;
    const float c = series.x, s = series.y * angle;
    return (float2)(c * c - s * s, 2.0f * c * s);
}

INLINE float3 sphere_point(float2 u) {
    const float z = 1.0f - 2.0f * u.x;
    return (float3)(circle_point(u.y) * safe_sqrt(1.0f - z * z), z);
}

typedef struct {
    float3 x, y, z;
} Basis;

// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
INLINE Basis basis_around(float3 n) {
    const float side = n.z < 0.0f ? -1.0f : 1.0f;
    const float a = -1.0f / (side + n.z);
    const float b = n.x * n.y * a;
    const Basis basis = {(float3)(1.0f + side * n.x * n.x * a, side * b, -side * n.x),
                         (float3)(b, side + n.y * n.y * a, -n.y), n};
    return basis;
}

INLINE float3 to_local(const Basis *basis, float3 v) {
    return (float3)(dot3(v, basis->x), dot3(v, basis->y), dot3(v, basis->z));
}

INLINE float3 to_world(const Basis *basis, float3 v) {
    return v.x * basis->x + v.y * basis->y + v.z * basis->z;
}

// `out` points away from the surface, as does the result.
INLINE float3 reflect(float3 out, float3 normal) {
    return 2.0f * dot3(out, normal) * normal - out;
}
