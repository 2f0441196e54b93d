/* The field operations on lanes, as templates, and the macro that makes a set of them for one size.
 */
#pragma once

#include "field/lanes/strips.h"

LANE_INLINE void add(const pqiso_field *f, size_t n, vector *out, const vector *a,
                     const vector *b) {
    LANE_ASSERT(lanes_below(f, n, a, LANE_2P) && lanes_below(f, n, b, LANE_2P));
    const vector *twice_p = lane_constant(f, n, LANE_2P);
    vector x[ROOM(n)];
    EACH_DIGIT(n) x[j] = v_sub(v_add(a[j], b[j]), twice_p[j]);
    lanes_correct(n, out, x, twice_p);
}

LANE_INLINE void sub(const pqiso_field *f, size_t n, vector *out, const vector *a,
                     const vector *b) {
    LANE_ASSERT(lanes_below(f, n, a, LANE_2P) && lanes_below(f, n, b, LANE_2P));
    vector x[ROOM(n)];
    EACH_DIGIT(n) x[j] = v_sub(a[j], b[j]);
    lanes_correct(n, out, x, lane_constant(f, n, LANE_2P));
}

LANE_INLINE void add_loose(const pqiso_field *f, size_t n, vector *out, const vector *a,
                           const vector *b) {
    LANE_ASSERT(lanes_below(f, n, a, LANE_2P) && lanes_below(f, n, b, LANE_2P));
    (void)f;
    LANE_COMBINE(n, out, v_add(a[j], b[j]));
}

LANE_INLINE void sub_loose(const pqiso_field *f, size_t n, vector *out, const vector *a,
                           const vector *b) {
    LANE_ASSERT(lanes_below(f, n, a, LANE_2P) && lanes_below(f, n, b, LANE_2P));
    const vector *twice_p = lane_constant(f, n, LANE_2P);
    LANE_COMBINE(n, out, v_add(v_sub(a[j], b[j]), twice_p[j]));
}

/* One row of a reduction alone: t = (t + top R + q p) / 2^52, as in lanes_row. */
LANE_INLINE void reducing_row(const pqiso_field *f, size_t n, size_t z, vector *t, vector top) {
    const vector *m = lane_constant(f, n, z ? LANE_PLUS_ONE : LANE_P);
    const vector q = z ? t[0] : v_add_low(v_splat(0), t[0], *lane_constant(f, n, LANE_NUMBERS));
    const vector carry = v_carry(z ? q : v_add(t[0], v_splat(DIGIT_MASK)));
    EACH_DIGIT(n - 1) {
        vector column = j == 0 ? v_add(t[1], carry) : t[j + 1];
        if (j + 1 >= z)
            column = v_add_low(column, q, m[j + 1]);
        t[j] = j >= z ? v_add_high(column, q, m[j]) : column;
    }
    t[n - 1] = v_add_high(n == 1 ? v_add(top, carry) : top, q, m[n - 1]);
}

/* Each product of two different digits is computed once. A reduction by two digits is so short that
 * a loop would spend most of its time moving the window. */
LANE_INLINE void true_square(const pqiso_field *f, size_t n, size_t z, vector *out,
                             const vector *a) {
    vector columns[2 * ROOM(n)], t[ROOM(n)];
    STRIPS_OF(n)->square(n, columns, a);
    EACH_DIGIT(n) t[j] = columns[j];
    if (z + 2 == n) {
        LANE_UNROLL for (size_t i = 0; i < n; i++) reducing_row(f, n, z, t, columns[n + i]);
    } else {
        EACH_ROW(n) reducing_row(f, n, z, t, columns[n + i]);
    }
    LANE_COMBINE(n, out, t[j]);
    LANE_ASSERT(lanes_below(f, n, out, LANE_2P));
}

/* Gauss's three products, arranged so that none is subtracted: with s = (a0 + a1) b0, the result is
 * s + a1 (8p - b0 - b1) and s + a0 (4p + b1 - b0). Each sum is at most 32 p^2 + 32 p^2.
 *
 * Here and in the square, factors are made a digit a row, on the ports that the multiplier leaves
 * idle. */
LANE_INLINE void fp2_mul(const pqiso_field *f, size_t n, size_t z, vector *out, const vector *a,
                         const vector *b) {
    const vector *four_p = lane_constant(f, n, LANE_4P), *eight_p = lane_constant(f, n, LANE_8P);
    vector shared[2 * ROOM(n)], factors[2 * ROOM(n)], kept[ROOM(n)], t[ROOM(n)];
    vector carry = v_splat(0), real_carry = carry, imaginary_carry = carry;
    EACH_DIGIT(n) t[j] = v_splat(0);
    EACH_ROW(n) {
        shared[i] = lanes_plain_row(n, t, lane_factor(&carry, v_add(a[i], a[n + i])), b);
        factors[i] = lane_factor(&real_carry, v_sub(eight_p[i], v_add(b[i], b[n + i])));
        factors[n + i] = lane_factor(&imaginary_carry, v_add(four_p[i], v_sub(b[n + i], b[i])));
        kept[i] = a[i];
    }
    LANE_ASSERT(v_zero_lanes(v_or(carry, v_or(real_carry, imaginary_carry))) == 0xff);
    EACH_DIGIT(n) shared[n + j] = t[j];
    for (size_t part = 0; part < lane_opaque(2); part++)
        lanes_montgomery(f, n, z, out + part * n, factors + part * n, part ? kept : a + n, shared);
}

/* (2 a0) a1 and (a0 + a1)(4p + a0 - a1), both at most 64 p^2. */
LANE_INLINE void fp2_sqr(const pqiso_field *f, size_t n, size_t z, vector *out, const vector *a) {
    const vector *four_p = lane_constant(f, n, LANE_4P), zero = v_splat(0);
    vector sum[ROOM(n)], difference[ROOM(n)], t[ROOM(n)];
    vector carry = zero, sum_carry = zero, difference_carry = zero;
    EACH_DIGIT(n) t[j] = zero;
    EACH_ROW(n) {
        lanes_row(f, n, z, t, zero, lane_factor(&carry, v_add(a[i], a[i])), a + n, zero, NULL);
        sum[i] = lane_factor(&sum_carry, v_add(a[i], a[n + i]));
        difference[i] = lane_factor(&difference_carry, v_add(four_p[i], v_sub(a[i], a[n + i])));
    }
    LANE_ASSERT(v_zero_lanes(v_or(carry, v_or(sum_carry, difference_carry))) == 0xff);
    LANE_COMBINE(n, out + n, t[j]);
    LANE_ASSERT(lanes_below(f, n, out + n, LANE_2P));
    lanes_montgomery(f, n, z, out, sum, difference, NULL);
}

typedef struct {
    pqiso_binary *mul, *fp2_mul;
    pqiso_unary *sqr, *fp2_sqr;
} lane_products;

typedef struct {
    pqiso_binary *add, *sub, *add_loose, *sub_loose;
    const lane_products *products[ZERO_LEVELS];
} lane_kernels;

#define BINARY(name, body)                                                                         \
    LANE_TARGET static void name(const pqiso_field *f, pqiso_word *out_, const pqiso_word *a_,     \
                                 const pqiso_word *b_) {                                           \
        vector *out = (vector *)out_;                                                              \
        const vector *a = (const vector *)a_, *b = (const vector *)b_;                             \
        body;                                                                                      \
    }

#define UNARY(name, body)                                                                          \
    LANE_TARGET static void name(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {     \
        body;                                                                                      \
    }

/* One function serves both degrees. */
#define LINEAR(name, id, n)                                                                        \
    BINARY(name##_##id, PQISO_NO_UNROLL for (size_t at = 0; at < f->degree * n; at += n)           \
                            name(f, n, out + at, a + at, b + at))

#define PRODUCTS(id, n, z)                                                                         \
    BINARY(mul_##id, lanes_montgomery(f, n, z, out, a, b, NULL))                                   \
    BINARY(fp2_mul_##id, fp2_mul(f, n, z, out, a, b))                                              \
    UNARY(sqr_##id, true_square(f, n, z, (vector *)out, (const vector *)a))                        \
    UNARY(fp2_sqr_##id, fp2_sqr(f, n, z, (vector *)out, (const vector *)a))                        \
    static const lane_products products_##id = {mul_##id, fp2_mul_##id, sqr_##id, fp2_sqr_##id};

/* The remaining arguments are the products for each level of zeros. */
#define KERNELS(id, n, ...)                                                                        \
    LINEAR(add, id, n)                                                                             \
    LINEAR(sub, id, n)                                                                             \
    LINEAR(add_loose, id, n)                                                                       \
    LINEAR(sub_loose, id, n)                                                                       \
    static const lane_kernels kernels_##id = {                                                     \
        add_##id, sub_##id, add_loose_##id, sub_loose_##id, {__VA_ARGS__}};

/* By digits, for the sizes that are unrolled. */
extern const lane_kernels *const pqiso_ifma_kernels[LANE_MOST_UNROLLED + 1];
