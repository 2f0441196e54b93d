/* A Hadamard transform of whole elements: sums of digits, and then one reduction of each row. */
#include "field/hadamard.h"
#include "field/lanes/arithmetic.h"

/* The top bits of a reduced number. They lie in two digits, or are all in the first. */
LANE_INLINE vector top_bits(const pqiso_field *f, const vector *x) {
    if (f->bits < HADAMARD_TOP_BITS)
        return v_shift_left(x[0], v_splat(HADAMARD_TOP_BITS - f->bits));
    const unsigned below = f->bits - HADAMARD_TOP_BITS, j = below / DIGIT_BITS;
    const vector low = v_shift_right(x[j], v_splat(below % DIGIT_BITS));
    if (j + 1 == f->digits)
        return low;
    return v_add(low, v_shift_left(x[j + 1], v_splat(DIGIT_BITS - below % DIGIT_BITS)));
}

LANE_INLINE void butterflies(vector *x, unsigned size) {
    HADAMARD_ROUNDS(x, size, v_add, v_sub);
}

/* The multiplier takes no negative quotient, so 32p is added to the first input, and thus to every
 * row. A digit at a time, all rows then lose their multiples of p. */
LANE_INLINE void transform_coordinate(const pqiso_field *f, pqiso_word *const out[],
                                      const pqiso_word *const in[], size_t at, unsigned size,
                                      int loose) {
    enum { LIFT_BITS = 5 };
    const size_t n = f->digits;
    const vector *p = lane_constant(f, n, LANE_P), *lift = lane_constant(f, n, LIFT_BITS);
    const vector reciprocal = v_splat(f->top_reciprocal << (DIGIT_BITS - HADAMARD_RECIPROCAL_BITS));
    const vector margin = v_splat(1 << (HADAMARD_TOP_BITS - HADAMARD_MARGIN_BITS)),
                 zero = v_splat(0);
    vector x[PQISO_LARGEST_TRANSFORM], quotients[PQISO_LARGEST_TRANSFORM];
    vector owed[PQISO_LARGEST_TRANSFORM];
    (void)loose;
    EACH_OF(size) x[i] = top_bits(f, (const vector *)(in[i] + at));
    x[0] = v_add(x[0], v_sub(v_shift_left(top_bits(f, p), v_splat(LIFT_BITS)), margin));
    butterflies(x, size);
    EACH_OF(size) {
        quotients[i] = v_add_high(zero, x[i], reciprocal);
        owed[i] = zero;
    }
    for (size_t j = 0; j < n; j++) {
        const vector digit_of_p = p[j];
        EACH_OF(size) x[i] = ((const vector *)(in[i] + at))[j];
        x[0] = v_add(x[0], lift[j]);
        butterflies(x, size);
        EACH_OF(size) {
            const vector column = v_sub(x[i], v_add_low(owed[i], quotients[i], digit_of_p));
            owed[i] = v_add_high(v_sub(zero, v_carry(column)), quotients[i], digit_of_p);
            ((vector *)(out[i] + at))[j] = v_and(column, v_splat(DIGIT_MASK));
        }
    }
    EACH_OF(size) LANE_ASSERT(v_zero_lanes(owed[i]) == 0xff);
}

HADAMARD_OF_COORDINATES(LANE_TARGET static, transform, transform_coordinate)
