/* The pieces of a large lane product. A strip multiplies any number of digits by `width` of them,
 * few enough that its window of columns stays in registers. Each is a template in the width. */
#pragma once

#include "field/lanes/arithmetic.h"

/* Halving a number of more than WIDEST_STRIP digits leaves at least NARROWEST_HALF. */
enum { WIDEST_STRIP = LANE_MOST_UNROLLED, NARROWEST_HALF = WIDEST_STRIP / 2 };

/* window = (window + top 2^(52 width) + x b) / 2^52. It returns the column that drops out. A wide b
 * stays in memory, and each digit is loaded once for both of its products. */
LANE_INLINE vector strip_row(size_t width, vector *window, vector top, vector x, const vector *b) {
    vector digit = v_in_register(b[0]);
    const vector column = v_add_low(window[0], x, digit);
    EACH_DIGIT(width - 1) {
        const vector next = v_in_register(b[j + 1]);
        window[j] = v_add_high(v_add_low(window[j + 1], x, next), x, digit);
        digit = next;
    }
    window[width - 1] = v_add_high(top, x, digit);
    return column;
}

/* The rows + width columns of x b replace those of t, or are added to them. */
LANE_INLINE void strip_product(size_t width, int add, vector *t, const vector *x, size_t rows,
                               const vector *b) {
    vector window[ROOM(width)];
    EACH_DIGIT(width) window[j] = add ? t[j] : v_splat(0);
    EACH_ROW(rows) {
        const vector top = add ? t[i + width] : v_splat(0);
        t[i] = strip_row(width, window, top, x[i], b);
    }
    EACH_DIGIT(width) t[rows + j] = window[j];
}

/* The 2 width columns of a^2. Each product of two different digits is computed once. */
LANE_INLINE void strip_square(size_t width, vector *t, const vector *a) {
    vector x[ROOM(width)];
    EACH_DIGIT(width) x[j] = a[j];
    COLUMN_UNROLL for (size_t k = 0; k < 2 * width; k++) {
        vector low = v_splat(0), high = low;
        LANE_UNROLL for (size_t j = k < width ? 0 : k - width + 1; j < (k + 1) / 2; j++) {
            low = v_add_low(low, x[j], x[k - j]);
        }
        LANE_UNROLL for (size_t j = k <= width ? 0 : k - width; j < k / 2; j++) {
            high = v_add_high(high, x[j], x[k - 1 - j]);
        }
        low = v_add(low, high);
        low = v_add(low, low);
        t[k] = k % 2 ? v_add_high(low, x[k / 2], x[k / 2]) : v_add_low(low, x[k / 2], x[k / 2]);
    }
}

/* Replaces the first `rows` columns of t by the digits q of Montgomery's quotient, and adds q times
 * the low `width` digits of p to the rest. `carry` goes into the first column, and then the next.
 */
LANE_INLINE void strip_quotient(size_t width, const pqiso_field *f, vector *t, size_t rows,
                                vector *carry) {
    const vector *p = lane_constant(f, f->digits, LANE_P);
    const vector inverse = *lane_constant(f, f->digits, LANE_NUMBERS);
    vector window[ROOM(width)], pending = *carry;
    EACH_DIGIT(width) window[j] = t[j];
    EACH_ROW(rows) {
        const vector low = v_add(window[0], pending), q = v_add_low(v_splat(0), low, inverse);
        pending = v_carry(v_add(low, v_splat(DIGIT_MASK)));
        strip_row(width, window, t[i + width], q, p);
        t[i] = q;
    }
    EACH_DIGIT(width) t[rows + j] = window[j];
    *carry = pending;
}

/* The same when p + 1 has z > 0 zero digits. A digit of q is then the column's own, and it
 * multiplies the `width` digits of p + 1 above the zeros. */
LANE_INLINE void strip_friendly_quotient(size_t width, const pqiso_field *f, vector *t, size_t rows,
                                         vector *carry) {
    const vector *m = lane_constant(f, f->digits, LANE_PLUS_ONE) + f->zero_digits;
    vector window[ROOM(width)], pending = *carry, *above = t + f->zero_digits;
    EACH_DIGIT(width) window[j] = above[j];
    EACH_ROW(rows) {
        t[i] = lane_factor(&pending, t[i]);
        above[i] = strip_row(width, window, above[i + width], t[i], m);
    }
    EACH_DIGIT(width) above[rows + j] = window[j];
    *carry = pending;
}

/* The strips of one width. An unrolled one ignores its first argument. */
typedef struct {
    void (*add_product)(size_t width, vector *t, const vector *x, size_t rows, const vector *b);
    void (*quotient[2])(size_t width, const pqiso_field *f, vector *t, size_t rows, vector *carry);
    void (*square)(size_t width, vector *t, const vector *a);
    /* This one is only for widths from NARROWEST_HALF on. */
    void (*product)(size_t width, vector *t, const vector *x, size_t rows, const vector *b);
} lane_strips;

#define STRIP(name, body, ...)                                                                     \
    LANE_TARGET static void name(size_t width, __VA_ARGS__) {                                      \
        (void)width;                                                                               \
        body;                                                                                      \
    }

#define STRIPS(id, n, has_product)                                                                 \
    STRIP(square_##id, strip_square(n, t, a), vector *t, const vector *a)                          \
    STRIP(add_product_##id, strip_product(n, 1, t, x, rows, b), vector *t, const vector *x,        \
          size_t rows, const vector *b)                                                            \
    STRIP(quotient_##id, strip_quotient(n, f, t, rows, carry), const pqiso_field *f, vector *t,    \
          size_t rows, vector *carry)                                                              \
    STRIP(friendly_quotient_##id, strip_friendly_quotient(n, f, t, rows, carry),                   \
          const pqiso_field *f, vector *t, size_t rows, vector *carry)                             \
    STRIP(product_##id, strip_product(n, 0, t, x, rows, b), vector *t, const vector *x,            \
          size_t rows, const vector *b)                                                            \
    static const lane_strips strips_##id = {add_product_##id,                                      \
                                            {quotient_##id, friendly_quotient_##id},               \
                                            square_##id,                                           \
                                            (has_product) ? product_##id : NULL};

/* By width. */
#ifdef PQISO_EMULATE
STRIPS(looped, width, 1)
#define STRIPS_OF(width) (&strips_looped)
#else
extern const lane_strips *const pqiso_ifma_strips[WIDEST_STRIP + 1];
#define STRIPS_OF(width) pqiso_ifma_strips[width]
#endif
