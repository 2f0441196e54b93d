/* Integers as runs of 64-bit words, least significant first. The target is little-endian, so those
 * are also the integer's bytes in order. Only names that end in _var take variable time. */
#pragma once

#include "support/secret.h"
#include "support/unroll.h"

typedef uint64_t pqiso_word;
typedef unsigned __int128 pqiso_wide;

#define PQISO_INLINE static inline __attribute__((always_inline))

PQISO_INLINE pqiso_word words_add(size_t n, pqiso_word *out, const pqiso_word *a,
                                  const pqiso_word *b) {
    pqiso_word carry = 0;
    for (size_t i = 0; i < n; i++) {
        pqiso_wide sum = (pqiso_wide)a[i] + b[i] + carry;
        out[i] = (pqiso_word)sum;
        carry = (pqiso_word)(sum >> 64);
    }
    return carry;
}

PQISO_INLINE pqiso_word words_sub(size_t n, pqiso_word *out, const pqiso_word *a,
                                  const pqiso_word *b) {
    pqiso_word borrow = 0;
    for (size_t i = 0; i < n; i++) {
        pqiso_wide difference = (pqiso_wide)a[i] - b[i] - borrow;
        out[i] = (pqiso_word)difference;
        borrow = (pqiso_word)(difference >> 64) & 1;
    }
    return borrow;
}

/* t[0..n) += x * b[0..n); returns the carry. */
PQISO_INLINE pqiso_word words_add_multiple(pqiso_word *t, const pqiso_word *b, size_t n,
                                           pqiso_word x) {
    pqiso_word carry = 0;
    PQISO_UNROLL(16)
    for (size_t j = 0; j < n; j++) {
        pqiso_wide sum = (pqiso_wide)x * b[j] + t[j] + carry;
        t[j] = (pqiso_word)sum;
        carry = (pqiso_word)(sum >> 64);
    }
    return carry;
}

/* out = a + top 2^(64n), less the bound if it is at least that. out and a must differ. */
PQISO_INLINE void words_reduce(size_t n, pqiso_word *out, const pqiso_word *a, pqiso_word top,
                               const pqiso_word *bound) {
    pqiso_word keep = ct_spread(words_sub(n, out, a, bound) & ~top);
    for (size_t i = 0; i < n; i++)
        out[i] = ct_select(keep, a[i], out[i]);
}

/* -1 / odd mod 2^64. Each Newton step doubles the three bits that are right at the start. */
static inline pqiso_word word_negated_inverse(pqiso_word odd) {
    pqiso_word inverse = odd;
    for (int i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    return 0 - inverse;
}

static inline unsigned words_bit(const pqiso_word *x, size_t index) {
    return x[index / 64] >> (index % 64) & 1;
}

/* out = x / 2^shift, for a shift from 1 to 63. */
static inline void words_shift_down(size_t n, pqiso_word *out, const pqiso_word *x,
                                    unsigned shift) {
    for (size_t i = 0; i < n; i++)
        out[i] = x[i] >> shift | (i + 1 < n ? x[i + 1] << (64 - shift) : 0);
}

static inline unsigned word_bit_length_var(pqiso_word x) {
    return x ? 64 - (unsigned)__builtin_clzll(x) : 0;
}

/* The number of words, without the zeros at the top. */
static inline size_t words_in_use_var(const pqiso_word *x, size_t n) {
    while (n && !x[n - 1])
        n--;
    return n;
}

static inline size_t words_bit_length_var(const pqiso_word *x, size_t n) {
    n = words_in_use_var(x, n);
    return n ? 64 * (n - 1) + word_bit_length_var(x[n - 1]) : 0;
}

/* The smaller of x and `most`. */
static inline int words_capped_var(const pqiso_word *x, size_t n, int most) {
    n = words_in_use_var(x, n);
    return n == 0 ? 0 : n == 1 && x[0] < (pqiso_word)most ? (int)x[0] : most;
}
