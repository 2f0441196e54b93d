/* Four values side by side, in signed digits that are held as doubles.
 *
 * A `quad` is one digit of four values, and a "number" is n = f->digits quads in a row: the values
 * times R = 2^(wn), in digits of w = f->digit_bits <= 48 bits. An element of the eight-lane Fp is
 * two numbers. The first holds the even lanes, and the second holds the odd ones.
 *
 * A number has "weight" k if no digit is above k (2^(w-1) + 2^(53-w)) in size. Weights add in sums
 * and differences, which need no bias and are exact up to QUAD_EXACT_WEIGHT. A reduced number has
 * weight 1 and is strictly between -p and p, so only zero digits mean zero. A loose one has twice
 * those bounds. n leaves at least five spare bits: 32p <= R.
 *
 * Every double is an integer below 2^106 in size, or one times a constant above 2^-200. So none is
 * subnormal, infinite or NaN, which are the only doubles on which a CPU's sums, products and
 * roundings take another time. Nothing is ever divided by a secret. */
#pragma once

#include "field/quads/vector.h"

enum { QUAD_HEADROOM = 5, QUAD_MOST_DIGITS = 23, QUAD_EXACT_WEIGHT = 63, QUAD_PRODUCT_WEIGHT = 8 };

/* An unreduced product takes this many quads: a high and a low part for each column. */
#define QUAD_COLUMNS(n) (4 * (n) - 2)

typedef struct quad_constants quad_constants;

/* pqiso/_native/generate/quads writes the kernels and proves that they are exact, provided that
 *  - they run between quads_enter and quads_leave,
 *  - columns hold at most two products, and
 *  - over those, the products of the factors' weights add up to at most QUAD_PRODUCT_WEIGHT.
 * Reducing columns of the value T gives weight 1 and a size of at most |T| / R + 0.501 p. That is a
 * reduced number if |T| <= 0.49 R p. */
typedef void quad_add_product(const quad_constants *k, quad *columns, const quad *a, const quad *b,
                              const quad *addend); /* the addend may be `columns` */
typedef void quad_square(const quad_constants *k, quad *columns, const quad *a);
typedef void quad_reduce(const quad_constants *k, quad *out, quad *columns, quad *other_out,
                         quad *other_columns, int both);

typedef struct {
    uint8_t digits, zero_digits, digit_bits, split_bits;
    quad_add_product *add_product;
    quad_square *square;
    quad_reduce *reduce;
} quad_kernels;

/* The numbers among the constants. The generator knows this order, and the struct's. */
enum { QUAD_P, QUAD_PLUS_ONE, QUAD_INVERSE, QUAD_ESTIMATE, QUAD_R_SQUARED, QUAD_NUMBERS };

typedef struct {
    quad power, inverse; /* 2^w and 2^-w */
} quad_base;

struct quad_constants {
    quad_base base;
    quad rounder;     /* 3 * 2^51, whose last place is worth 1 */
    quad empty;       /* the high part of an empty column */
    quad inverse_top; /* 2^(w(n-2)) / p */
    quad_kernels kernels;
    quad numbers[]; /* followed by empty columns */
};

_Static_assert(offsetof(quad_constants, numbers) == 6 * sizeof(quad), "as the generator has it");

QUAD_INLINE const quad_constants *quad_constants_of(const pqiso_field *f) {
    return (const quad_constants *)f->constants;
}

/* One digit of a round of carries, from the lowest up. `carry` starts as zero, and the top digit is
 * just added to it. Any exact number of at most R / 2 in size then has weight 1. No digit waits for
 * the one below, and the rounding mode does not matter. */
QUAD_INLINE quad quad_carry_by(quad_base base, quad *carry, quad digit) {
    const quad below = *carry;
    *carry = q_round(digit * base.inverse);
    return q_less_product(digit, *carry, base.power) + below;
}

QUAD_INLINE quad quad_carry(const quad_constants *k, quad *carry, quad digit) {
    return quad_carry_by(k->base, carry, digit);
}

/* The multiple of p that is nearest to a number, give or take 0.01, from its top two digits. */
QUAD_INLINE quad quad_quotient(const quad_constants *k, quad top, quad next) {
    return q_round(q_add_product(next, top, k->base.power) * k->inverse_top);
}

/* Reduces a number without a product. Its weight, and its size in multiples of p, must add up to
 * less than QUAD_EXACT_WEIGHT. The rounding mode does not matter. */
QUAD_INLINE void quads_shrink(const quad_constants *k, size_t n, quad *out, const quad *a) {
    const quad *p = k->numbers + QUAD_P * n, multiple = quad_quotient(k, a[n - 1], a[n - 2]);
    quad carry = q_splat(0);
    for (size_t j = 0; j < n - 1; j++)
        out[j] = quad_carry(k, &carry, q_less_product(a[j], multiple, p[j]));
    out[n - 1] = q_less_product(a[n - 1], multiple, p[n - 1]) + carry;
}

/* Digit j of a + sign b, for a sign of 1, -1 or 0 that is known when this is compiled. */
QUAD_INLINE quad quad_sum(const quad *a, int sign, const quad *b, size_t j) {
    if (!sign)
        return a[j];
    return sign > 0 ? a[j] + b[j] : a[j] - b[j];
}

/* As quads_shrink, on two consecutive such sums, so that neither waits for its quotient. */
QUAD_INLINE void quads_shrink_two(const quad_constants *k, size_t n, quad *out, const quad *a,
                                  int sign, const quad *b) {
    const quad *p = k->numbers + QUAD_P * n;
    const quad_base base = k->base;
    const quad even_top = quad_sum(a, sign, b, n - 1), odd_top = quad_sum(a, sign, b, 2 * n - 1);
    const quad even = quad_quotient(k, even_top, quad_sum(a, sign, b, n - 2));
    const quad odd = quad_quotient(k, odd_top, quad_sum(a, sign, b, 2 * n - 2));
    quad even_carry = q_splat(0), odd_carry = even_carry;
    for (size_t j = 0; j < n - 1; j++) {
        const quad digit = p[j];
        out[j] =
            quad_carry_by(base, &even_carry, q_less_product(quad_sum(a, sign, b, j), even, digit));
        out[n + j] = quad_carry_by(base, &odd_carry,
                                   q_less_product(quad_sum(a, sign, b, n + j), odd, digit));
    }
    out[n - 1] = q_less_product(even_top, even, p[n - 1]) + even_carry;
    out[2 * n - 1] = q_less_product(odd_top, odd, p[n - 1]) + odd_carry;
}

/* The products below run between quads_enter and quads_leave. Outputs may be inputs. */

QUAD_INLINE void quads_product(const quad_constants *k, quad *columns, const quad *a,
                               const quad *b) {
    k->kernels.add_product(k, columns, a, b, k->numbers + QUAD_NUMBERS * k->kernels.digits);
}

/* Both of these spoil the columns. */
QUAD_INLINE void quads_reduce(const quad_constants *k, quad *out, quad *columns) {
    k->kernels.reduce(k, out, columns, out, columns, 0);
}

/* Two reductions take turns, so that each hides the other's delays. */
QUAD_INLINE void quads_reduce_two(const quad_constants *k, quad *out, quad *columns,
                                  quad *other_out, quad *other_columns) {
    k->kernels.reduce(k, out, columns, other_out, other_columns, 1);
}

QUAD_INLINE void quads_mul(const quad_constants *k, quad *out, const quad *a, const quad *b) {
    quad columns[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    quads_product(k, columns, a, b);
    quads_reduce(k, out, columns);
}

QUAD_INLINE void quads_sqr(const quad_constants *k, quad *out, const quad *a) {
    quad columns[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    k->kernels.square(k, columns, a);
    quads_reduce(k, out, columns);
}

/* In Fp[i], with each imaginary part `stride` quads after its real part. The product of the
 * factors' weights may be up to 4.
 *
 * With s = (a0 - a1) b1, the parts are s + a0 (b0 - b1) and s + a1 (b0 + b1). The second product
 * cancels half of the first, term by term, so the columns never hold more than weight 8. */
QUAD_INLINE void quads_fp2_mul(const quad_constants *k, size_t n, size_t stride, quad *out,
                               const quad *a, const quad *b) {
    quad shared[QUAD_MOST_DIGITS], sum[QUAD_MOST_DIGITS], difference[QUAD_MOST_DIGITS];
    quad real[QUAD_COLUMNS(QUAD_MOST_DIGITS)], imaginary[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    size_t j = 0;
    do {
        shared[j] = a[j] - a[stride + j];
        sum[j] = b[j] + b[stride + j];
        difference[j] = b[j] - b[stride + j];
    } while (++j < n);
    quads_product(k, imaginary, shared, b + stride);
    k->kernels.add_product(k, real, a, difference, imaginary);
    k->kernels.add_product(k, imaginary, a + stride, sum, imaginary);
    quads_reduce_two(k, out, real, out + stride, imaginary);
}

/* (a0 + a1)(a0 - a1) and (2 a0) a1, for a weight of up to 2. One term of the first product may have
 * weight 16, but so have that term and its mirror image together. */
QUAD_INLINE void quads_fp2_sqr(const quad_constants *k, size_t n, size_t stride, quad *out,
                               const quad *a) {
    quad sum[QUAD_MOST_DIGITS], difference[QUAD_MOST_DIGITS], twice[QUAD_MOST_DIGITS];
    quad real[QUAD_COLUMNS(QUAD_MOST_DIGITS)], imaginary[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    size_t j = 0;
    do {
        sum[j] = a[j] + a[stride + j];
        difference[j] = a[j] - a[stride + j];
        twice[j] = a[j] + a[j];
    } while (++j < n);
    quads_product(k, real, sum, difference);
    quads_product(k, imaginary, twice, a + stride);
    quads_reduce_two(k, out, real, out + stride, imaginary);
}
