/* Fast hashing for the searches. It is not cryptographic, and need not be. */
#pragma once

#include "support/words.h"

/* A bijection in which each input bit reaches every output bit (the finaliser of SplitMix64). */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/* A number below `bound`, from the high bits of a hash. */
static inline uint64_t hash_below(uint64_t hash, uint64_t bound) {
    return (uint64_t)((pqiso_wide)hash * bound >> 64);
}
