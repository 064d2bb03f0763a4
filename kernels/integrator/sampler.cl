// Owen-scrambled Sobol points, two dimensions at a time: Burley, "Practical Hash-based Owen
// Scrambling" (2020). They depend only on seed, pixel, sample and dimension. Every 65,536 samples
// start a new scramble.

typedef struct {
    Uints seed;
    Uints reversed_index; // 16 bits
} Sampler;

INLINE Real unit_real(Uints bits) {
    return as_real(bits >> 9 | as_uint(1.0f)) - 1.0f;
}

// Compilers know this pattern, and use the device's own instruction where it has one.
INLINE Uints reverse_bits(Uints x) {
    x = (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
    x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
    x = (x >> 4 & 0x0F0F0F0FU) | (x & 0x0F0F0F0FU) << 4;
    x = (x >> 8 & 0x00FF00FFU) | (x & 0x00FF00FFU) << 8;
    return x >> 16 | x << 16;
}

INLINE Uints scramble(Uints x, Uints seed) {
    SCRAMBLE_STEPS(x, seed);
    return x;
}

INLINE Sampler sampler_start(uint seed, Uints pixel, Uints sample) {
    const Sampler sampler = {hash(hash(pixel ^ seed) + seed + (sample >> 16)),
                             reverse_bits(sample) >> 16};
    return sampler;
}

// Two numbers in [0, 1). Each `set` visits the points in its own order, so the sets are
// independent.
NOINLINE Vec2 sampler_pair(const Sampler *sampler, Uints set) {
    const Uints seed = hash(sampler->seed + set * 0x9E3779B9U);
    // With their bits reversed, the first dimension is the index itself, and the second its product
    // with Pascal's triangle modulo 2.
    const Uints first = reverse_bits(scramble(sampler->reversed_index, seed)) >> 16;
    Uints second = first ^ first >> 8;
    second ^= second >> 4 & 0x0F0F;
    second ^= second >> 2 & 0x3333;
    second ^= second >> 1 & 0x5555;
    const Uints x_seed = seed * 0x9E3779B1U, y_seed = seed * 0x85EBCA77U;
    const Vec2 pair = {unit_real(reverse_bits(scramble(first, x_seed ^ x_seed >> 15))),
                       unit_real(reverse_bits(scramble(second, y_seed ^ y_seed >> 15)))};
    return pair;
}

// One stratified number: Sobol's first dimension is the reversed index.
INLINE Real sampler_number(const Sampler *sampler, Uints set) {
    const Uints seed = hash(~sampler->seed + set * 0x2C1B3C6DU);
    return unit_real(scramble(sampler->reversed_index, seed) << 16 |
                     (sampler->reversed_index * 0x9E3779B1U + seed * 0x85EBCA77U) >> 16);
}

// For salted_number. It is never 0.
INLINE Uints sampler_salt(const Sampler *sampler, Uints set) {
    return sampler->reversed_index << 16 |
           ((sampler->seed + set * 0x2C1B3C6DU) >> (16 + SALT_SHIFT) | 1) << SALT_SHIFT;
}
