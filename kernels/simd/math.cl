// Arithmetic for one ray. It is spelled out because PoCL's dot, normalize and fmin handle cases
// that never occur here, at several times the cost.

// Comparisons are joined with & and |, which work on vectors too.
#pragma clang diagnostic ignored "-Wbitwise-conditional-parentheses"
#pragma clang diagnostic ignored "-Wlogical-not-parentheses"

#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif

// For large functions, which then compile far sooner. A call costs little on a CPU.
// PoCL compiles a kernel three times over and a function that it calls only once, so a large
// kernel's body is such a function. It must not ask for its work-item's id, or it is inlined.
#if PATH_WIDTH > 1 || defined(POCL_CPU)
#define NOINLINE static __attribute__((noinline))
#else
#define NOINLINE INLINE
#endif

#ifdef CPU_DEVICE
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#else
#define MIN(a, b) fmin(a, b)
#define MAX(a, b) fmax(a, b)
#endif

// The largest float below 1.
#define ALMOST_ONE 0x1.fffffep-1f

// Wellons' "lowbias32" multipliers.
#define HASH_STEPS(x)                                                                              \
    x = (x ^ x >> 16) * 0x7FEB352DU;                                                               \
    x = (x ^ x >> 15) * 0x846CA68BU;                                                               \
    x ^= x >> 16

// Flips each bit by a hash of the bits below it, which on a reversed number is Owen's scramble.
// The constants are Vegdahl's, for the hash of Laine and Karras.
#define SCRAMBLE_STEPS(x, seed)                                                                    \
    x ^= x * 0x3D20ADEAU;                                                                          \
    x = (x + seed) * (seed >> 16 | 1);                                                             \
    x ^= x * 0x05526C56U;                                                                          \
    x ^= x * 0x53A22864U

INLINE float dot3(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Within 2e-6, and 0 at 1, by the series of artanh about the nearest power of two. That of 0 is
// -127.
INLINE float3 rough_log2(float3 x) {
    const int3 exponent = (as_int3(x) - as_int(M_SQRT1_2_F)) >> 23;
    const float3 rest = as_float3(as_int3(x) - exponent * (1 << 23));
    const float3 s = (rest - 1.0f) / (rest + 1.0f), s2 = s * s;
    return (float3)((float)exponent.x, (float)exponent.y, (float)exponent.z) +
           (2.0f * M_LOG2E_F) * s * (1.0f + s2 * (1.0f / 3 + s2 * (1.0f / 5)));
}
