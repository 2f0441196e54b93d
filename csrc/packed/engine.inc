/* Compiled twice: by ifma.c and by emulated.c. */
#include "packed/over_fp.h"
#include "packed/short.h"

enum { SETTLE_BIAS = 5 }; /* outputs are within 32p of zero */

LANE_TARGET static void settle(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const vector *bias = lane_constant(f, f->digits, SETTLE_BIAS);
    LANE_COMBINE(f->digits, (vector *)out, v_add(((const vector *)a)[j], bias[j]));
}

/* The low digit tells which small multiple k p a lane would have to be. */
LANE_TARGET static pqiso_mask zero_lanes(const pqiso_field *f, const pqiso_word *a) {
    const size_t n = f->digits;
    const vector *x = (const vector *)a, *p = lane_constant(f, n, LANE_P), zero = v_splat(0);
    const vector *bias = lane_constant(f, n, SETTLE_BIAS);
    const vector k =
        v_add_low(zero, v_sub(zero, v_add(x[0], bias[0])), *lane_constant(f, n, LANE_NUMBERS));
    vector carry = zero, high = zero, bits = zero;
    for (size_t j = 0; j < n; j++) {
        const vector column = v_sub(v_add(x[j], bias[j]), v_add_low(high, k, p[j]));
        high = v_add_high(zero, k, p[j]);
        bits = v_or(bits, lane_digit(&carry, column));
    }
    return v_zero_lanes(v_or(bits, v_sub(carry, high)));
}

PACKED_RUNNER(run_looped, run_formula, f->digits, f->zero_digits)
PACKED_RUNNER(run_looped_over_fp, run_formula_over_fp, f->digits)
#ifdef PQISO_EMULATE
PACKED_RUNNER(run_short, run_short_formula, f->digits, f->zero_digits)
#endif

packed_engine LANE_NAME(packed)(const pqiso_field *f, unsigned degree) {
    const int is_short = f->digits >= LEAST_SHORT_DIGITS && f->digits <= MOST_SHORT_DIGITS;
    packed_runner *run = degree == 1 ? run_looped_over_fp : run_looped;
#ifdef PQISO_EMULATE
    if (degree == 2 && is_short)
        run = run_short;
#else
    if (lane_is_unrolled(f) && degree == 1)
        run = pqiso_runners_over_fp[f->digits];
    else if (lane_is_unrolled(f))
        run = (is_short ? pqiso_short_runners : pqiso_long_runners)[f->digits][lane_zero_level(f)];
#endif
    return (packed_engine){run, settle, zero_lanes};
}
