/* The interpreter of packed formulas, as a template in the number of digits.
 *
 * A step is short, so what matters is the delay between one step's last row and the next one's
 * first. Hence results keep their carries, and the later operand is made a digit a row, with
 * the next row's column fetched ahead. */
#pragma once

#include "field/lanes/arithmetic.h"
#include "packed/packed.h"

enum { EVEN_LANES = 0x55, ODD_LANES = 0xaa };

typedef struct {
    const vector *first, *second;
    vector from;
    uint8_t add, subtract;
} term;

LANE_INLINE term term_at(const packed_term *packed, vector *const registers[]) {
    return (term){registers[packed->first], registers[packed->second], v_from_bytes(packed->from),
                  packed->add, packed->subtract};
}

/* Two rounds of sums and differences, between neighbouring elements and then between halves. */
LANE_INLINE vector hadamard(vector x) {
    x = v_subtract_or_add(0xcc, v_swap_quarters(x), x);
    return v_subtract_or_add(0xf0, v_swap_halves(x), x);
}

LANE_INLINE vector picked(term t, size_t j) {
    return v_permute2_public(t.from, t.first[j], t.second[j]);
}

LANE_INLINE vector plus_or_minus(vector sum, term t, vector x) {
    return v_sub_where(t.subtract, v_add_where(t.add, sum, x), x);
}

LANE_INLINE void add_term(size_t n, vector *restrict sum, term t) {
    EACH_DIGIT(n) sum[j] = plus_or_minus(sum[j], t, picked(t, j));
}

/* The first term is taken in every lane. */
LANE_INLINE void gather(size_t n, vector *restrict sum, const packed_term *terms, unsigned count,
                        vector *const registers[]) {
    const vector *whole = registers[terms->first];
    if (terms->second == PACKED_WHOLE) {
        EACH_DIGIT(n) sum[j] = v_in_register(whole[j]);
    } else if (terms->second == PACKED_HADAMARD) {
        EACH_DIGIT(n) sum[j] = hadamard(v_in_register(whole[j]));
    } else {
        const term head = term_at(terms, registers);
        EACH_DIGIT(n) sum[j] = picked(head, j);
        for (unsigned i = 1; i < count; i++)
            add_term(n, sum, term_at(terms + i, registers));
    }
}

/* An operand that is summed a digit a row, on the ports that the multiplier leaves idle. */
typedef struct {
    term head, tail;
} stream;

/* More than two terms need `room` for the sum of all but the last. */
LANE_INLINE stream stream_of(size_t n, vector *room, const packed_term *terms, unsigned count,
                             vector *const registers[]) {
    static const uint8_t in_place[PQISO_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (terms->second >= PACKED_HADAMARD) {
        const vector *source = registers[terms->first];
        if (terms->second == PACKED_HADAMARD) {
            EACH_DIGIT(n) room[j] = hadamard(source[j]);
            source = room;
        }
        const term whole = {.first = source, .second = source, .from = v_from_bytes(in_place)};
        return (stream){whole, whole};
    }
    stream s = {term_at(terms, registers), term_at(terms + count - 1, registers)};
    if (count == 1)
        s.tail.add = 0;
    if (count > 2) {
        vector sum[ROOM(n)];
        gather(n, sum, terms, count - 1, registers);
        EACH_DIGIT(n) room[j] = sum[j];
        s.head = (term){.first = room, .second = room, .from = v_from_bytes(in_place)};
    }
    return s;
}

LANE_INLINE vector column(stream s, size_t i) {
    return plus_or_minus(picked(s.head, i), s.tail, picked(s.tail, i));
}

/* Moves each column's carry up one place, all at once, which leaves it below 2^52 + 2^10. */
LANE_INLINE void shorten(size_t n, vector *out, const vector *t) {
    vector carry = v_splat(0);
    EACH_DIGIT(n - 1) {
        out[j] = v_add(v_and(t[j], v_splat(DIGIT_MASK)), carry);
        carry = v_carry(t[j]);
    }
    out[n - 1] = v_add(t[n - 1], carry);
}

/* From (re re, re im) in the low lanes and (im im, im re) in the high ones to a product. */
LANE_INLINE vector join_halves(vector products) {
    const vector other = v_swap_halves(products);
    return v_add_where(ODD_LANES, v_sub_where(EVEN_LANES, products, other), other);
}

/* A product too large to unroll goes to the field's own kernels, which need whole operands. `g` is
 * the sum of the first operand's terms, and `late` are the terms of the second. */
LANE_INLINE void large_step(const pqiso_field *f, const packed_step *step, vector *g,
                            const packed_term *late, vector *const registers[]) {
    const size_t n = f->digits;
    const vector *bias = lane_constant(f, n, step->bias[0]);
    const vector *late_bias = lane_constant(f, n, step->bias[1]);
    vector *target = registers[step->target], a[n], b[n];
    if (packed_kind(step) == PACKED_SQUARE4) {
        LANE_COMBINE(n, b, v_add(v_add(v_even_lanes(g[j]), bias[j]), v_swap_pairs(g[j])));
        LANE_COMBINE(n, a, v_sub_where(EVEN_LANES, v_add(g[j], late_bias[j]), v_swap_pairs(g[j])));
        fe_mul(f, (pqiso_word *)target, (pqiso_word *)a, (pqiso_word *)b);
        return;
    }
    LANE_COMBINE(n, b, v_add(g[j], bias[j]));
    gather(n, g, late, step->terms[1], registers);
    if (packed_kind(step) == PACKED_MUL2) {
        LANE_COMBINE(n, a, v_add(g[j], late_bias[j]));
        fe_mul(f, (pqiso_word *)a, (pqiso_word *)a, (pqiso_word *)b);
        EACH_DIGIT(n) target[j] = join_halves(a[j]);
        return;
    }
    LANE_COMBINE(n, a, v_add(late_bias[j], v_even_lanes(g[j])));
    LANE_COMBINE(n, g,
                 v_sub_where(EVEN_LANES, v_add_where(ODD_LANES, late_bias[j], v_in_register(g[j])),
                             v_odd_lanes(g[j])));
    vector swapped[n];
    EACH_DIGIT(n) swapped[j] = v_swap_pairs(b[j]);
    LANE_NAME(large_dot)(f, target, a, b, g, swapped);
}

/* Multiplies by one. The factor may be up to 128p, which even the least room allows. */
LANE_TARGET static __attribute__((noinline)) void
reduce_columns(const pqiso_field *f, vector *out, vector *columns, const vector *bias) {
    const size_t n = f->digits;
    vector carry = v_splat(0);
    for (size_t j = 0; j < n; j++)
        columns[j] = lane_digit(&carry, v_add(columns[j], bias[j]));
    fe_mul(f, (pqiso_word *)out, (const pqiso_word *)columns, f->one);
}

LANE_INLINE void find_registers(size_t n, vector *registers[], const packed_formula *formula,
                                pqiso_word *const out[], const pqiso_word *const in[],
                                vector *temporaries) {
    vector **next = registers;
    for (unsigned i = 0; i < lane_opaque(formula->inputs); i++)
        *next++ = (vector *)in[i];
    for (unsigned i = 0; i < lane_opaque(formula->outputs); i++)
        *next++ = (vector *)out[i];
    for (unsigned i = 0; i < formula->temporaries; i++)
        *next++ = temporaries + i * n;
}

LANE_INLINE void run_formula(const pqiso_field *f, size_t n, size_t z,
                             const packed_formula *formula, pqiso_word *const out[],
                             const pqiso_word *const in[]) {
    vector temporaries[PACKED_MAX_TEMPORARIES * ROOM(n)], *registers[PACKED_MAX_REGISTERS];
    find_registers(n, registers, formula, out, in, temporaries);

    const packed_term *terms = formula->terms;
    const packed_step *step = formula->steps;
    for (unsigned left = formula->length; left--;
         terms += step->terms[0] + step->terms[1], step++) {
        const unsigned kind = packed_kind(step);
        const vector *bias = lane_constant(f, n, step->bias[0]);
        const vector *late_bias = lane_constant(f, n, step->bias[1]), zero = v_splat(0);
        vector *target = registers[step->target], carry = zero, other_carry = zero;
        vector g[ROOM(n)], room[ROOM(n)], b[ROOM(n)], swapped[ROOM(n)], t[ROOM(n)];
        stream a;
        vector ahead;
        gather(n, g, terms, step->terms[0], registers);
        if (kind == PACKED_REDUCE) {
            EACH_DIGIT(n) room[j] = g[j];
            reduce_columns(f, target, room, bias);
            continue;
        }
#ifndef LANE_UNROLLED
        if (n > LANE_MOST_UNROLLED && kind != PACKED_GATHER) {
            large_step(f, step, g, terms + step->terms[0], registers);
            continue;
        }
#endif
        switch (kind) {
        case PACKED_GATHER:
            EACH_DIGIT(n) target[j] = g[j];
            continue;
        case PACKED_SQUARE4: /* (re + im)(re - im) and (2 re) im */
            EACH_DIGIT(n) room[j] = g[j];
            LANE_FACTOR(n, b, v_add(v_add(v_even_lanes(g[j]), bias[j]), v_swap_pairs(g[j])));
            EACH_DIGIT(n) t[j] = zero;
            EACH_ROW(n) {
                const vector x =
                    v_sub_where(EVEN_LANES, v_add(room[i], late_bias[i]), v_swap_pairs(room[i]));
                lanes_row(f, n, z, t, zero, lane_factor(&carry, x), b, zero, NULL);
            }
            LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
            shorten(n, target, t);
            break;
        case PACKED_MUL2:
            LANE_FACTOR(n, b, v_add(g[j], bias[j]));
            a = stream_of(n, room, terms + step->terms[0], step->terms[1], registers);
            EACH_DIGIT(n) t[j] = zero;
            ahead = column(a, 0);
            EACH_ROW(n) {
                const vector x = v_add(ahead, late_bias[i]);
                ahead = column(a, i + (i + 1 < n));
                lanes_row(f, n, z, t, zero, lane_factor(&carry, x), b, zero, NULL);
            }
            LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
            EACH_DIGIT(n) t[j] = join_halves(t[j]);
            shorten(n, target, t);
            break;
        default: /* re(a) (re, im) + (-im(a), im(a)) (im, re) */
            LANE_FACTOR(n, b, v_add(g[j], bias[j]));
            EACH_DIGIT(n) swapped[j] = v_swap_pairs(b[j]);
            a = stream_of(n, room, terms + step->terms[0], step->terms[1], registers);
            EACH_DIGIT(n) t[j] = zero;
            ahead = column(a, 0);
            EACH_ROW(n) {
                const vector both = ahead, im = v_odd_lanes(both);
                ahead = column(a, i + (i + 1 < n));
                const vector x = v_add(late_bias[i], v_even_lanes(both));
                const vector y =
                    v_sub_where(EVEN_LANES, v_add_where(ODD_LANES, late_bias[i], im), im);
                lanes_row(f, n, z, t, zero, lane_factor(&carry, x), b, lane_factor(&other_carry, y),
                          swapped);
            }
            LANE_ASSERT(lanes_below(f, n, t, LANE_2P));
            shorten(n, target, t);
        }
        LANE_ASSERT(v_zero_lanes(v_or(carry, other_carry)) == 0xff);
    }
}

/* Defines a packed_runner from a template, and the sizes that it takes after the field. */
#define PACKED_RUNNER(name, template, ...)                                                         \
    LANE_TARGET static void name(const pqiso_field *f, const packed_formula *formula,              \
                                 pqiso_word *const out[], const pqiso_word *const in[]) {          \
        template(f, __VA_ARGS__, formula, out, in);                                                \
    }

/* A runner for a single zero digit would gain too little for the time that it takes to compile. */
#define RUNNERS_OF_SIZE(template, n)                                                               \
    PACKED_RUNNER(run_##n, template, n, 0)                                                         \
    PACKED_RUNNER(half_zeros_##n, template, n, LANE_ZEROS(n, HALF_ZEROS))                          \
    PACKED_RUNNER(most_zeros_##n, template, n, LANE_ZEROS(n, MOST_ZEROS))
#define ROW_OF_RUNNERS(n) [n] = {run_##n, run_##n, half_zeros_##n, most_zeros_##n},

/* The unrolled runners by digits and, over Fp2, by the level of zeros. */
extern packed_runner *const pqiso_long_runners[][ZERO_LEVELS];
extern packed_runner *const pqiso_short_runners[][ZERO_LEVELS];
extern packed_runner *const pqiso_runners_over_fp[];
