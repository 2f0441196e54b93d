/* The arithmetic that gf4.h asks for, on three 128-bit vectors.
 *
 * The including file defines GF4_TARGET, and two carry-less products of words of pairs:
 * CLMUL(a, i, b, j) is a[i] b[j], and CLSQR(a, i) is a[i]^2. */
#pragma once

#include "ecc/gf4_layout.h"

typedef gf4_words gf4;

static const gf4 GF4_ZERO = {{{0, 0}}}, GF4_ONE = {{{1, 0}}}, GF4_U = {{{0, 1}}};

#ifdef __clang__
#define SHUFFLE(a, b, i, j) __builtin_shufflevector(a, b, i, j)
#else
#define SHUFFLE(a, b, i, j) __builtin_shuffle(a, b, (pair){i, j})
#endif
#define FIRSTS(a, b) SHUFFLE(a, b, 0, 2)
#define SECONDS(a, b) SHUFFLE(a, b, 1, 3)

GF4_INLINE gf4 gf4_add(gf4 a, gf4 b) {
    return (gf4){{a.w[0] ^ b.w[0], a.w[1] ^ b.w[1], a.w[2] ^ b.w[2]}};
}

GF4_INLINE gf4 gf4_masked(gf4 a, uint64_t mask) {
    return (gf4){{a.w[0] & mask, a.w[1] & mask, a.w[2] & mask}};
}

/* (a + bu) u = b + (a + b) u */
GF4_INLINE pair pair_times_u(pair a) {
    return SHUFFLE(a, a, 1, 0) ^ (a & (pair){0, UINT64_MAX});
}

GF4_INLINE gf4 gf4_times_u(gf4 a) {
    return (gf4){{pair_times_u(a.w[0]), pair_times_u(a.w[1]), pair_times_u(a.w[2])}};
}

GF4_INLINE gf4 reduce(pair c0, pair c1, pair c2, pair c3, pair c4, pair c5) {
    c3 ^= FOLD_HIGH(c5);
    return (gf4){
        {c0 ^ FOLD_LOW(c3), c1 ^ FOLD_LOW(c4) ^ FOLD_HIGH(c3), c2 ^ FOLD_LOW(c5) ^ FOLD_HIGH(c4)}};
}

/* The 128-bit coefficients of 1 and of u in a product of two pairs. */
typedef struct {
    pair one, u;
} product;

/* `sums` holds a[0] + a[1] and b[0] + b[1]. */
GF4_INLINE product pair_mul(pair a, pair b, pair sums) {
    pair first = CLMUL(a, 0, b, 0);
    return (product){first ^ CLMUL(a, 1, b, 1), first ^ CLMUL(sums, 1, sums, 0)};
}

GF4_INLINE product product_add(product a, product b) {
    return (product){a.one ^ b.one, a.u ^ b.u};
}

/* Karatsuba over the three words and over u: 18 word products. */
GF4_FUNCTION void multiply_into(gf4 *out, const gf4 *x, const gf4 *y) {
    const pair *a = x->w, *b = y->w;
    pair s0 = FIRSTS(a[0], b[0]) ^ SECONDS(a[0], b[0]);
    pair s1 = FIRSTS(a[1], b[1]) ^ SECONDS(a[1], b[1]);
    pair s2 = FIRSTS(a[2], b[2]) ^ SECONDS(a[2], b[2]);
    product c4 = pair_mul(a[2], b[2], s2), middle = pair_mul(a[1], b[1], s1);
    product c3 = pair_mul(a[1] ^ a[2], b[1] ^ b[2], s1 ^ s2);
    product c0 = pair_mul(a[0], b[0], s0), lower = product_add(c0, middle);
    product c2 = pair_mul(a[0] ^ a[2], b[0] ^ b[2], s0 ^ s2);
    product c1 = pair_mul(a[0] ^ a[1], b[0] ^ b[1], s0 ^ s1);
    c3 = product_add(c3, product_add(middle, c4));
    c2 = product_add(c2, product_add(lower, c4));
    c1 = product_add(c1, lower);
    *out = reduce(FIRSTS(c0.one, c0.u), SECONDS(c0.one, c0.u) ^ FIRSTS(c1.one, c1.u),
                  SECONDS(c1.one, c1.u) ^ FIRSTS(c2.one, c2.u),
                  SECONDS(c2.one, c2.u) ^ FIRSTS(c3.one, c3.u),
                  SECONDS(c3.one, c3.u) ^ FIRSTS(c4.one, c4.u), SECONDS(c4.one, c4.u));
}

GF4_INLINE gf4 gf4_mul(gf4 a, gf4 b) {
    gf4 out;
    multiply_into(&out, &a, &b);
    return out;
}

/* (a + bu)^2 = (a^2 + b^2) + b^2 u */
GF4_INLINE gf4 gf4_sqr(gf4 a) {
    pair u0 = CLSQR(a.w[0], 1), one0 = CLSQR(a.w[0], 0) ^ u0;
    pair u1 = CLSQR(a.w[1], 1), one1 = CLSQR(a.w[1], 0) ^ u1;
    pair u2 = CLSQR(a.w[2], 1), one2 = CLSQR(a.w[2], 0) ^ u2;
    return reduce(FIRSTS(one0, u0), SECONDS(one0, u0), FIRSTS(one1, u1), SECONDS(one1, u1),
                  FIRSTS(one2, u2), SECONDS(one2, u2));
}
