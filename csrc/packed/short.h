/* The interpreter of packed formulas for primes of a few digits, with no loop left in a product.
 *
 * At these sizes one product cannot keep the multiplier busy, since each of its columns is a chain
 * of dependent instructions. So two independent steps run as one wherever the formula pairs them.
 */
#pragma once

#include "packed/steps.h"

/* Up to this many digits, a pair's columns and its first operands fit in registers. */
enum { LEAST_SHORT_DIGITS = 4, MOST_SHORT_DIGITS = 8 };

#ifdef LANE_UNROLLED
#define EACH_SHORT_ROW(n) LANE_UNROLL for (size_t i = 0; i < (n); i++)
#else
#define EACH_SHORT_ROW(n) EACH_ROW(n)
#endif

/* A product of few digits, with no loop left. Its rows are too short to hide the delay of a
 * streamed operand, so both are made first. `g` is the first, and `late` the second's terms. */
LANE_INLINE void short_step(const pqiso_field *f, size_t n, size_t z, const packed_step *step,
                            const vector *g, const packed_term *late, vector *const registers[]) {
    const vector *bias = lane_constant(f, n, step->bias[0]);
    const vector *late_bias = lane_constant(f, n, step->bias[1]), zero = v_splat(0);
    vector *target = registers[step->target], a[ROOM(n)], b[ROOM(n)], t[ROOM(n)];
    EACH_DIGIT(n) t[j] = zero;
    if (packed_kind(step) == PACKED_SQUARE4) {
        LANE_FACTOR(n, b, v_add(v_add(v_even_lanes(g[j]), bias[j]), v_swap_pairs(g[j])));
        LANE_FACTOR(
            n, a,
            v_sub_where(EVEN_LANES, v_add(g[j], late_bias[j]), v_in_register(v_swap_pairs(g[j]))));
        EACH_SHORT_ROW(n) lanes_row(f, n, z, t, zero, a[i], b, zero, NULL);
        LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
        shorten(n, target, t);
        return;
    }
    LANE_FACTOR(n, b, v_add(g[j], bias[j]));
    gather(n, a, late, step->terms[1], registers);
    vector carry = zero, other_carry = zero;
    if (packed_kind(step) == PACKED_MUL2) {
        EACH_SHORT_ROW(n) {
            const vector x = lane_factor(&carry, v_add(a[i], late_bias[i]));
            lanes_row(f, n, z, t, zero, x, b, zero, NULL);
        }
        LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
        EACH_DIGIT(n) t[j] = join_halves(t[j]);
    } else {
        vector swapped[ROOM(n)];
        EACH_DIGIT(n) swapped[j] = v_swap_pairs(b[j]);
        EACH_SHORT_ROW(n) {
            const vector x = v_add(late_bias[i], v_even_lanes(a[i]));
            const vector y = v_subtract_or_add(EVEN_LANES, late_bias[i], v_odd_lanes(a[i]));
            lanes_row(f, n, z, t, zero, lane_factor(&carry, x), b, lane_factor(&other_carry, y),
                      swapped);
        }
        LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
    }
    LANE_ASSERT(v_zero_lanes(v_or(carry, other_carry)) == 0xff);
    shorten(n, target, t);
}

/* The real parts of two operands in one vector, and their imaginary parts in another. */
LANE_INLINE void gather_parts(size_t n, vector *re, vector *im, const packed_term *first,
                              unsigned first_count, const packed_term *second,
                              unsigned second_count, vector *const registers[]) {
    vector x[ROOM(n)], y[ROOM(n)];
    gather(n, x, first, first_count, registers);
    gather(n, y, second, second_count, registers);
    EACH_DIGIT(n) {
        re[j] = v_even_of_both(x[j], y[j]);
        im[j] = v_odd_of_both(x[j], y[j]);
    }
}

/* Two steps of four squares or four products. The factors are those of the single steps. */
LANE_INLINE void paired_steps(const pqiso_field *f, size_t n, size_t z, const packed_step *step,
                              const packed_term *terms, vector *const registers[]) {
    const packed_step *next = step + 1;
    const packed_term *next_terms = terms + step->terms[0] + step->terms[1];
    const vector *bias = lane_constant(f, n, step->bias[0]);
    const vector *late_bias = lane_constant(f, n, step->bias[1]), zero = v_splat(0);
    vector re[ROOM(n)], im[ROOM(n)], b[ROOM(n)], c[ROOM(n)], t[ROOM(n)], u[ROOM(n)];
    vector carry = zero, other_carry = zero, third_carry = zero;
    gather_parts(n, re, im, terms, step->terms[0], next_terms, next->terms[0], registers);
    EACH_DIGIT(n) t[j] = u[j] = zero;
    if (packed_kind(step) == PACKED_SQUARE4) {
        LANE_FACTOR(n, b, v_add(v_add(re[j], bias[j]), im[j]));
        LANE_FACTOR(n, c, v_add(v_add(re[j], bias[j]), re[j]));
        EACH_SHORT_ROW(n) {
            const vector x = v_sub(v_add(re[i], late_bias[i]), im[i]);
            const vector y = v_add(im[i], late_bias[i]);
            lanes_row(f, n, z, t, zero, lane_factor(&carry, x), b, zero, NULL);
            lanes_row(f, n, z, u, zero, lane_factor(&other_carry, y), c, zero, NULL);
        }
    } else {
        LANE_FACTOR(n, b, v_add(re[j], bias[j]));
        LANE_FACTOR(n, c, v_add(im[j], bias[j]));
        gather_parts(n, re, im, terms + step->terms[0], step->terms[1], next_terms + next->terms[0],
                     next->terms[1], registers);
        EACH_SHORT_ROW(n) {
            const vector x = lane_factor(&carry, v_add(late_bias[i], re[i]));
            const vector y = lane_factor(&other_carry, v_add(late_bias[i], im[i]));
            const vector minus_y = lane_factor(&third_carry, v_sub(late_bias[i], im[i]));
            lanes_row(f, n, z, t, zero, x, b, minus_y, c);
            lanes_row(f, n, z, u, zero, x, c, y, b);
        }
    }
    LANE_ASSERT(lanes_below(f, n, t, LANE_2P) && lanes_below(f, n, u, LANE_2P));
    LANE_ASSERT(v_zero_lanes(v_or(v_or(carry, other_carry), third_carry)) == 0xff);
    shorten(n, re, t);
    shorten(n, im, u);
    vector *target = registers[step->target], *next_target = registers[next->target];
    EACH_DIGIT(n) target[j] = v_even_of_both(re[j], im[j]);
    EACH_DIGIT(n) next_target[j] = v_odd_of_both(re[j], im[j]);
}

LANE_INLINE void run_short_formula(const pqiso_field *f, size_t n, size_t z,
                                   const packed_formula *formula, pqiso_word *const out[],
                                   const pqiso_word *const in[]) {
    vector temporaries[PACKED_MAX_TEMPORARIES * ROOM(n)], *registers[PACKED_MAX_REGISTERS];
    find_registers(n, registers, formula, out, in, temporaries);

    const packed_term *terms = formula->terms;
    for (const packed_step *step = formula->steps, *end = step + formula->length; step < end;
         terms += step->terms[0] + step->terms[1], step++) {
        if (step->kind & PACKED_PAIRED) {
            paired_steps(f, n, z, step, terms, registers);
            terms += step->terms[0] + step->terms[1];
            step++;
            continue;
        }
        vector g[ROOM(n)], room[ROOM(n)], *target = registers[step->target];
        gather(n, g, terms, step->terms[0], registers);
        if (packed_kind(step) == PACKED_GATHER) {
            EACH_DIGIT(n) target[j] = g[j];
        } else if (packed_kind(step) == PACKED_REDUCE) {
            EACH_DIGIT(n) room[j] = g[j];
            reduce_columns(f, target, room, lane_constant(f, n, step->bias[0]));
        } else {
            short_step(f, n, z, step, g, terms + step->terms[0], registers);
        }
    }
}
