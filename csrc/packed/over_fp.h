/* The interpreter of packed formulas over Fp, as a template in the number of digits. Each lane is
 * an element of its own, so a step only makes its factors and then calls the field's product. */
#pragma once

#include "packed/steps.h"

LANE_INLINE vector hadamard8(vector x) {
    return hadamard(v_subtract_or_add(ODD_LANES, v_swap_pairs(x), x));
}

/* A transform is linear, so the sum of two takes only one. */
LANE_INLINE void gather_over_fp(size_t n, vector *restrict sum, const packed_term *terms,
                                unsigned count, vector *const registers[]) {
    const vector *first = registers[terms[0].first], *last = registers[terms[count - 1].first];
    if (terms->second != PACKED_HADAMARD) {
        gather(n, sum, terms, count, registers);
    } else if (count == 1) {
        EACH_DIGIT(n) sum[j] = hadamard8(v_in_register(first[j]));
    } else if (terms[1].subtract) {
        EACH_DIGIT(n) sum[j] = hadamard8(v_sub(first[j], last[j]));
    } else {
        EACH_DIGIT(n) sum[j] = hadamard8(v_add(first[j], last[j]));
    }
}

/* Two steps that run as one make all their factors first, so that neither product waits for them.
 */
LANE_INLINE void run_formula_over_fp(const pqiso_field *f, size_t n, const packed_formula *formula,
                                     pqiso_word *const out[], const pqiso_word *const in[]) {
    vector *registers[PACKED_MAX_REGISTERS], factors[2][2][ROOM(n)];
    find_registers(n, registers, formula, out, in, NULL);

    const packed_term *terms = formula->terms;
    for (const packed_step *step = formula->steps, *end = step + formula->length; step < end;) {
        const unsigned kind = packed_kind(step), steps = step->kind & PACKED_PAIRED ? 2 : 1;
        for (unsigned i = 0; i < steps; terms += step[i].terms[0] + step[i].terms[1], i++) {
            for (unsigned side = 0; side < 1u + (kind == PACKED_MUL8); side++) {
                const vector *bias = lane_constant(f, n, step->bias[side]);
                vector g[ROOM(n)], *target = registers[step->target];
                gather_over_fp(n, g, terms + side * step[i].terms[0], step[i].terms[side],
                               registers);
                if (kind == PACKED_GATHER)
                    EACH_DIGIT(n) target[j] = g[j];
                else
                    LANE_COMBINE(n, factors[i][side], v_add(g[j], bias[j]));
            }
        }
        for (unsigned i = 0; i < steps; i++, step++) {
            pqiso_word *target = (pqiso_word *)registers[step->target];
            const pqiso_word *a = (pqiso_word *)factors[i][0], *b = (pqiso_word *)factors[i][1];
            if (kind == PACKED_SQUARE8)
                fe_sqr(f, target, a);
            else if (kind != PACKED_GATHER)
                fe_mul(f, target, a, kind == PACKED_MUL8 ? b : f->one);
        }
    }
}
