/* The step of curve/two_ladders.c. It is written on the lanes' digits, since forming its operands
 * through the field interface would take sixteen passes over memory, not three. */
#pragma once

#include "field/field.h"

/* Both halves of an element do the same. Lanes from 8 up are the second operand's. */
#define HALVES(a, b, c, d) ((const uint8_t[]){a, b, c, d, a + 4, b + 4, c + 4, d + 4})

enum { DOUBLING_LANES = 0x33 };

/* Each half of `state` holds (P, Q) and becomes ([2]P, P + Q), or ([2]Q, P + Q) in the lanes of the
 * secret `double_q`. `flipped` has P - Q, as (Z, X), in Q's place; `constants` has (C24, A24p) in
 * P's. All are reduced. */
typedef void two_ladders_step(const pqiso_field *f, pqiso_word *state, const pqiso_word *flipped,
                              const pqiso_word *constants, pqiso_mask double_q);

two_ladders_step pqiso_quads_two_ladders_step;
two_ladders_step *pqiso_ifma_two_ladders_step(const pqiso_field *f);
two_ladders_step *pqiso_ifma_emulated_two_ladders_step(const pqiso_field *f);
