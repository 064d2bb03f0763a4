// Seeded random numbers for the host: the SplitMix64 generator of Steele, Lea and Flood.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(Random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    return scramble(random->state);
}

// In [0, 1).
static inline double random_unit(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * random_unit(random);
}

// Goes on from `hash`. It tells accidental differences, and is no defence against made ones.
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        if (size - done >= sizeof word)
            memcpy(&word, (const char *)bytes + done, sizeof word);
        else
            memcpy(&word, (const char *)bytes + done, size - done);
        hash = scramble(hash + word + 1);
    }
    return scramble(hash + size + 1);
}

// Roberts' sequence, of which any stretch covers the unit square evenly.
static inline void roberts_point(uint64_t index, double point[2]) {
    point[0] = fmod(0.5 + (double)index * 0.7548776662466927, 1);
    point[1] = fmod(0.5 + (double)index * 0.5698402909980532, 1);
}
