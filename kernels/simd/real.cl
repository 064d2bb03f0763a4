// Shading works on PATH_WIDTH paths at once: one on a GPU, and on a CPU one in each SIMD lane. A
// Real has a value for each path. Where paths part ways, a branch is entered if ANY of them needs
// it, and its result is kept by a Mask. With one path, that is ordinary code.

#if PATH_WIDTH == 1
typedef float Real;
typedef int Ints;
typedef uint Uints;
#define PER_PATH(name) name
#define PATH(value, path) (value)
#define TRUE_MASK 1
#else
typedef WIDE(float, PATH_WIDTH) Real;
typedef WIDE(int, PATH_WIDTH) Ints;
typedef WIDE(uint, PATH_WIDTH) Uints;
#define PER_PATH(name) WIDE(name, PATH_WIDTH)
// Beyond OpenCL C 1.2, so several paths are used only on compilers that are built on Clang.
#define PATH(value, path) (((__typeof__((value).x) *)&(value))[path])
#define TRUE_MASK (-1)
#endif
// The result of a comparison.
typedef Ints Mask;

#define as_real PER_PATH(as_float)
#define as_ints PER_PATH(as_int)
#define as_uints PER_PATH(as_uint)
#if PATH_WIDTH > 1 && defined(CLANG_BUILTINS)
#define to_real(ints) __builtin_convertvector(ints, Real)
#define to_ints(real) __builtin_convertvector(real, Ints)
#else
#define to_real PER_PATH(convert_float)
#define to_ints PER_PATH(convert_int)
#endif

#define path_bits WIDE(lane_mask, PATH_WIDTH)
#define ALL_PATHS ((1U << PATH_WIDTH) - 1)
#define ANY(mask) (path_bits(mask) != 0)
#define FOR_EACH_PATH(path, bits) FOR_EACH_BIT(path, bits, PATH_WIDTH)

// Each path's own bit.
INLINE Uints path_flags(void) {
    const uint8 low = (uint8)(1, 2, 4, 8, 16, 32, 64, 128);
#if PATH_WIDTH == 1
    return 1;
#elif PATH_WIDTH == 8
    return low;
#else
    return (uint16)(low, low << 8);
#endif
}

INLINE Mask mask_of(uint bits) {
    return (path_flags() & bits) != 0;
}

// For each path, how many of those before it are in the set.
INLINE Uints ranks_among(uint paths) {
#if PATH_WIDTH == 1
    return 0;
#else
    Uints bits = paths & (path_flags() - 1);
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return (bits + (bits >> 8)) & 0xFF;
#endif
}

#if PATH_WIDTH > 1
// Only the low bits of `from` count.
INLINE Ints permuted(Ints values, Ints from) {
#if defined(CLANG_BUILTINS) && PATH_WIDTH == 16 && defined(__AVX512F__)
    return __builtin_ia32_permvarsi512(values, from);
#elif defined(CLANG_BUILTINS) && PATH_WIDTH == 8 && defined(__AVX2__)
    return __builtin_ia32_permvarsi256(values, from);
#else
    return shuffle(values, as_uints(from));
#endif
}
#endif

INLINE Real absolute(Real x) {
    return PATH_WIDTH == 1 ? fabs(x) : as_real(as_ints(x) & INT_MAX);
}

INLINE Real lesser(Real a, Real b) {
    return MIN(a, b);
}

INLINE Real greater(Real a, Real b) {
    return MAX(a, b);
}

// A NaN gives `low`, so the result is safe to use as an index.
INLINE Real within(Real x, Real low, Real high) {
    return lesser(greater(x, low), high);
}

INLINE Real square(Real x) {
    return x * x;
}

INLINE Real safe_sqrt(Real x) {
    return sqrt(greater(x, 0.0f));
}

INLINE Real blend(Real a, Real b, Real share) {
    return a + share * (b - a);
}

INLINE Uints hash(Uints x) {
    HASH_STEPS(x);
    return x;
}

typedef struct {
    Real x, y;
} Vec2;

// Also a colour.
typedef struct {
    Real x, y, z;
} Vec;

typedef struct {
    Vec xyz;
    Real w;
} Vec4;

#if PATH_WIDTH == 1
#define GATHER(items, index, load)                                                                 \
    const float4 all = load(items, index);                                                         \
    const Vec4 result = {{all.x, all.y, all.z}, all.w}
#else
// Loads four floats for each path, and transposes them.
#if PATH_WIDTH == 8
#define QUARTER(items, index, load, n)                                                             \
    (Real)(load(items, PATH(index, 2 * n)), load(items, PATH(index, 2 * n + 1)))
#else
#define QUARTER(items, index, load, n)                                                             \
    (Real)(load(items, PATH(index, 4 * n)), load(items, PATH(index, 4 * n + 1)),                   \
           load(items, PATH(index, 4 * n + 2)), load(items, PATH(index, 4 * n + 3)))
#endif
#define GATHER(items, index, load)                                                                 \
    const Real a = QUARTER(items, index, load, 0), b = QUARTER(items, index, load, 1);             \
    const Real c = QUARTER(items, index, load, 2), d = QUARTER(items, index, load, 3);             \
    const Real xz1 = (Real)(a.even, b.even), yw1 = (Real)(a.odd, b.odd);                           \
    const Real xz2 = (Real)(c.even, d.even), yw2 = (Real)(c.odd, d.odd);                           \
    const Vec4 result = {                                                                          \
        {(Real)(xz1.even, xz2.even), (Real)(yw1.even, yw2.even), (Real)(xz1.odd, xz2.odd)},        \
        (Real)(yw1.odd, yw2.odd)}
#endif
#define LOAD_ITEM(items, index) items[index]
#define LOAD_PAIRS(items, index) vload4(0, (global const float *)(items + index))

// Every path's index must be valid, whether the path is in use or not.
INLINE Vec4 gather(global const float4 *items, Uints index) {
    GATHER(items, index, LOAD_ITEM);
    return result;
}

// Quicker where all paths have the same index.
INLINE Vec4 gather_alike(global const float4 *items, Uints index, bool are_alike) {
    if (!are_alike)
        return gather(items, index);
    const float4 item = items[PATH(index, 0)];
    const Vec4 result = {{item.x, item.y, item.z}, item.w};
    return result;
}

// The item at `index` and the next.
INLINE Vec4 gather_pairs(global const float2 *items, Uints index) {
    GATHER(items, index, LOAD_PAIRS);
    return result;
}

// These load a member, by its name, from each path's element of an array of structs.
#if PATH_WIDTH == 1
// Compilers join the loads of neighbours. Picking words out of a row goes wrong on rusticl.
#define LOAD_REAL(array, index, member) as_float((array)[index].member)
#define LOAD_ROW(array, index, member) gather(&(array)[index].member, 0)
#else
INLINE Real word_of(Vec4 row, uint word) {
    return word == 0 ? row.xyz.x : word == 1 ? row.xyz.y : word == 2 ? row.xyz.z : row.w;
}

// They gather the 16 bytes that hold the member, which the compiler does once for all in them.
#define WORD_PLACE(array, member)                                                                  \
    (uint)((global const uint *)&(array)->member - (global const uint *)(array))
#define LOAD_ROW(array, index, member)                                                             \
    gather((global const float4 *)(array) + WORD_PLACE(array, member) / 4,                         \
           (index) * (uint)(sizeof *(array) / sizeof(float4)))
#define LOAD_REAL(array, index, member)                                                            \
    word_of(LOAD_ROW(array, index, member), WORD_PLACE(array, member) % 4)
#endif
#define LOAD_UINTS(array, index, member) as_uints(LOAD_REAL(array, index, member))
#define LOAD_INTS(array, index, member) as_ints(LOAD_REAL(array, index, member))
// Of a Float4.
#define LOAD_VEC4 LOAD_ROW
