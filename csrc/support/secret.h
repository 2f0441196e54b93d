/* Handling secrets without branching on them. */
#pragma once

#include "support/api.h"

/* A run-time hook rather than a build flag, so that the binary we check is the one we ship. */
extern void (*pqiso_secret_marker)(const void *memory, size_t size, int secret);

static inline void ct_mark(const void *memory, size_t size, int secret) {
    if (pqiso_secret_marker)
        pqiso_secret_marker(memory, size, secret);
}

#define PQISO_CLASSIFY(memory, size) ct_mark(memory, size, 1)
#define PQISO_DECLASSIFY(memory, size) ct_mark(memory, size, 0)

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
static inline uint64_t ct_barrier(uint64_t value) {
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if the lowest bit is set, else zero. */
static inline uint64_t ct_spread(uint64_t bit) {
    return ct_barrier(0 - (bit & 1));
}

/* 1 if the value is zero, else 0. */
static inline uint64_t ct_is_zero(uint64_t value) {
    return ct_barrier(~value & (value - 1)) >> 63;
}

/* 1 if a < b, else 0. They must differ by less than 2^63. */
static inline uint64_t ct_less(uint64_t a, uint64_t b) {
    return ct_barrier(a - b) >> 63;
}

/* a where the mask is set, b elsewhere. */
static inline uint64_t ct_select(uint64_t mask, uint64_t a, uint64_t b) {
    return b ^ (mask & (a ^ b));
}

/* 1 if the strings are equal, else 0. */
static inline uint64_t ct_equal_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    uint64_t difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= (uint64_t)(a[i] ^ b[i]);
    return ct_is_zero(difference);
}

/* 1 if every byte is zero, else 0. */
static inline uint64_t ct_is_zero_bytes(const uint8_t *a, size_t size) {
    uint64_t any = 0;
    for (size_t i = 0; i < size; i++)
        any |= a[i];
    return ct_is_zero(any);
}

/* 1 if a < b as little-endian numbers, else 0. */
static inline uint64_t ct_less_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < size; i++)
        borrow = ct_less(a[i], b[i] + borrow);
    return borrow;
}

/* Replaces `out` by `other` if the lowest bit is set. */
static inline void ct_replace_bytes(uint64_t bit, uint8_t *out, const uint8_t *other, size_t size) {
    const uint64_t mask = ct_spread(bit);
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)ct_select(mask, other[i], out[i]);
}

/* Wipes the `size` bytes of stack below the caller, where its callees left their temporaries. */
void pqiso_burn_stack(size_t size);
