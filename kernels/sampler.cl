// Random numbers that depend only on seed, pixel, sample and dimension, four dimensions at a time.

typedef struct {
    uint pixel; // hashed with the seed
    uint sample;
} Sampler;

// Wellons' "lowbias32" multipliers.
#define HASH_STEPS(x)                                                                              \
    x = (x ^ x >> 16) * 0x7FEB352DU;                                                               \
    x = (x ^ x >> 15) * 0x846CA68BU;                                                               \
    x ^= x >> 16

INLINE uint hash(uint x) {
    HASH_STEPS(x);
    return x;
}

INLINE uint4 hash4(uint4 x) {
    HASH_STEPS(x);
    return x;
}

INLINE Sampler sampler_start(uint seed, uint pixel, uint sample) {
    const Sampler sampler = {hash(hash(pixel) + seed), hash(sample ^ seed)};
    return sampler;
}

// Four numbers in [0, 1). Each `set` is independent of the others.
INLINE float4 sampler_draw(const Sampler *sampler, uint set) {
    const uint4 dimensions = 4 * set + (uint4)(0, 1, 2, 3);
    const uint4 bits = hash4(hash4(sampler->pixel + dimensions * 0x9E3779B9U) + sampler->sample);
    return as_float4(bits >> 9 | as_uint(1.0f)) - 1.0f;
}
