/* Eight values side by side, each in n digits of 52 bits, times R = 2^(52n). Vector j holds digit j
 * of every lane. n leaves at least six spare bits: 64p <= R.
 *
 * Stored digits are always below 2^52, since the multiplier ignores the bits above. Reduced values
 * are below 2p and loose ones below 4p. Montgomery reduction takes any T <= 64 p^2 to less than
 * T / R + p <= 2p. A column of a product gathers at most 6n + 1 terms below 2^52, which fits a
 * signed word for n < 341.
 *
 * Every function here is a template in n: a constant unrolls it, and a variable leaves a loop. */
#pragma once

#include "field/lanes/vector.h"
#include "tuning.h"

enum { LANE_HEADROOM = 6, LANE_LARGEST_MULTIPLE = 6 };

/* f->constants: these n-digit numbers, the same in every lane, and then -1/p mod 2^52. */
enum {
    LANE_P, /* followed by 2p, 4p, ... 2^LANE_LARGEST_MULTIPLE p */
    LANE_2P,
    LANE_4P,
    LANE_8P,
    LANE_PLUS_ONE = LANE_LARGEST_MULTIPLE + 1,
    LANE_R_SQUARED,
    LANE_NUMBERS
};

/* The sizes that are unrolled; n = 20 holds 1,024 bits. */
/* clang-format off */
#define LANE_SIZES(X)                                                                              \
    X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18)  \
    X(19) X(20)
/* clang-format on */
enum { LANE_LEAST_UNROLLED = 2, LANE_MOST_UNROLLED = 20 };

static inline int lane_is_unrolled(const pqiso_field *f) {
    return f->digits >= LANE_LEAST_UNROLLED && f->digits <= LANE_MOST_UNROLLED;
}

/* A file of unrolled kernels defines LANE_UNROLLED. Its arrays have a fixed length, because
 * compilers keep no variable-length array in registers. */
#ifdef LANE_UNROLLED
#define ROOM(n) 20
#define LANE_UNROLL PQISO_UNROLL(21)
#define COLUMN_UNROLL PQISO_UNROLL(41)
#else
#define ROOM(n) (n)
#define LANE_UNROLL
#define COLUMN_UNROLL
#endif
#define EACH_DIGIT(n) LANE_UNROLL for (size_t j = 0; j < (n); j++)
#define EACH_ROW(n) PQISO_NO_UNROLL for (size_t i = 0; i < (n); i++)

/* An unrolled kernel skips a fixed number of the zero digits of p + 1: none, one, half as for an
 * SIDH prime, or all but two as for c 2^k - 1. */
enum { NO_ZEROS, ONE_ZERO, HALF_ZEROS, MOST_ZEROS, ZERO_LEVELS };
#define LANE_ZEROS(n, level)                                                                       \
    ((level) == MOST_ZEROS ? (n) - 2 : (level) == HALF_ZEROS ? ((n) - 1) / 2 : (level) == ONE_ZERO)

static inline int lane_zero_level(const pqiso_field *f) {
    int level = MOST_ZEROS;
    while (LANE_ZEROS(f->digits, level) > f->zero_digits)
        level--;
    return level;
}

LANE_INLINE const vector *lane_constant(const pqiso_field *f, size_t n, size_t which) {
    return (const vector *)f->constants + which * n;
}

/* Hides a count, and what memory holds, from the compiler, so that a short loop stays a loop. It
 * would otherwise call memcpy, or unroll and copy shared values about the stack. */
LANE_INLINE size_t lane_opaque(size_t count) {
    __asm__ volatile("" : "+r"(count) : : "memory");
    return count;
}

/* Carries through a column. Its high bits stay, so only the multiplier, which drops them, may read
 * the result. */
LANE_INLINE vector lane_factor(vector *carry, vector column) {
    column = v_add(column, *carry);
    *carry = v_carry(column);
    return column;
}

/* Takes a column's low digit, and leaves the rest in the carry. */
LANE_INLINE vector lane_digit(vector *carry, vector column) {
    return v_and(lane_factor(carry, column), v_splat(DIGIT_MASK));
}

/* Whether every lane is below the given constant. */
LANE_INLINE int lanes_below(const pqiso_field *f, size_t n, const vector *a, size_t which) {
    vector carry = v_splat(0);
    for (size_t j = 0; j < n; j++)
        lane_digit(&carry, v_sub(a[j], lane_constant(f, n, which)[j]));
    return v_negative(carry) == 0xff;
}

/* Stores the number whose signed columns are `column`, an expression in j. It must be in [0, R). */
#define LANE_COMBINE(n, out, column) LANE_CARRY(lane_digit, n, out, column)
#define LANE_FACTOR(n, out, column) LANE_CARRY(lane_factor, n, out, column)
#define LANE_CARRY(digit_of, n, out, column)                                                       \
    do {                                                                                           \
        vector carry_ = v_splat(0);                                                                \
        EACH_DIGIT(n)(out)[j] = digit_of(&carry_, column);                                         \
        LANE_ASSERT(v_zero_lanes(carry_) == 0xff);                                                 \
    } while (0)

/* out = x if that is not negative, and else x + m, for the columns x of a number in [-m, m). */
LANE_INLINE void lanes_correct(size_t n, vector *out, vector *x, const vector *m) {
    vector carry = v_splat(0), lifted_carry = carry, lifted[ROOM(n)];
    EACH_DIGIT(n) {
        lifted[j] = lane_digit(&lifted_carry, v_add(x[j], m[j]));
        x[j] = lane_digit(&carry, x[j]);
    }
    const pqiso_mask negative = v_negative(carry);
    EACH_DIGIT(n) out[j] = v_select(negative, lifted[j], x[j]);
}

/* One row of a plain product: t = (t + x b) / 2^52, and the column that drops out is returned. */
LANE_INLINE vector lanes_plain_row(size_t n, vector *t, vector x, const vector *b) {
    const vector column = v_add_low(t[0], x, b[0]);
    EACH_DIGIT(n - 1) t[j] = v_add_high(v_add_low(t[j + 1], x, b[j + 1]), x, b[j]);
    t[n - 1] = v_add_high(v_splat(0), x, b[n - 1]);
    return column;
}

/* One row of Montgomery multiplication: t = (t + top R + x b + y c + q p) / 2^52, for the digit q
 * that makes the division exact. c may be NULL. With z > 0 zero digits in p + 1, q is the low
 * digit itself, and the row skips those z digits. */
LANE_INLINE void lanes_row(const pqiso_field *f, size_t n, size_t z, vector *t, vector top,
                           vector x, const vector *b, vector y, const vector *c) {
    const vector *m = lane_constant(f, n, z ? LANE_PLUS_ONE : LANE_P);
    const vector low = v_add_low(c ? v_add_low(t[0], y, c[0]) : t[0], x, b[0]);
    const vector q = z ? low : v_add_low(v_splat(0), low, *lane_constant(f, n, LANE_NUMBERS));
    const vector carry = v_carry(z ? low : v_add(low, v_splat(DIGIT_MASK)));
    /* The top column stands apart: clang would merge a test for it with the loop's own, and then
     * forget that it must unroll. */
    EACH_DIGIT(n - 1) {
        vector column = v_add_high(v_add_low(t[j + 1], x, b[j + 1]), x, b[j]);
        if (c)
            column = v_add_high(v_add_low(column, y, c[j + 1]), y, c[j]);
        if (j == 0)
            column = v_add(column, carry);
        if (j + 1 >= z)
            column = v_add_low(column, q, m[j + 1]);
        t[j] = j >= z ? v_add_high(column, q, m[j]) : column;
    }
    top = v_add_high(n == 1 ? v_add(top, carry) : top, x, b[n - 1]);
    t[n - 1] = v_add_high(c ? v_add_high(top, y, c[n - 1]) : top, q, m[n - 1]);
}

/* out = (a b + addend) / R mod p, where the addend is 2n columns, or NULL. */
LANE_INLINE void lanes_montgomery(const pqiso_field *f, size_t n, size_t z, vector *out,
                                  const vector *a, const vector *b, const vector *addend) {
    const vector zero = v_splat(0);
    vector t[ROOM(n)];
    EACH_DIGIT(n) t[j] = addend ? addend[j] : zero;
    EACH_ROW(n) lanes_row(f, n, z, t, addend ? addend[n + i] : zero, a[i], b, zero, NULL);
    LANE_COMBINE(n, out, t[j]);
    LANE_ASSERT(lanes_below(f, n, out, LANE_2P));
}

/* out = (a b + c d) / R mod p, for more than LANE_MOST_UNROLLED digits. The factors' digits must
 * be below 2^52, as must those that fe_mul gets at such a size. */
void LANE_NAME(large_dot)(const pqiso_field *f, vector *out, const vector *a, const vector *b,
                          const vector *c, const vector *d);
