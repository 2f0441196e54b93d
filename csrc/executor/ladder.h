/* Right-to-left ladders for P + [k]Q (thesis 9.3), on a machine's bundles.
 *
 * After i bits, R = P + [k mod 2^i]Q and D = R - [2^i]Q. A one adds [2^i]Q to R, and a zero takes
 * it from D; either way the other of the two is the difference that x-only addition needs.
 * The executor knows no curve, so routines/ladder.c supplies these functions. */
#pragma once

#include "executor/machine.h"

/* `in` is (P, Q, P - Q, curve). `scratch` holds two bundles. */
void pqiso_ladder3(const pqiso_machine *m, const pqiso_routine *step, pqiso_word *out,
                   const pqiso_word *const in[], const pqiso_scalars *k, pqiso_word *scratch);

typedef struct pqiso_ladder_table pqiso_ladder_table;

/* For the first `bits` doublings of the public point Q. NULL without memory; pqiso_free frees it.
 */
pqiso_ladder_table *pqiso_ladder_table_new(const pqiso_machine *m, const pqiso_word *q,
                                           const pqiso_word *curve, size_t bits);

void pqiso_fixed_ladder(const pqiso_machine *m, const pqiso_ladder_table *table, pqiso_word *out,
                        const pqiso_word *const in[], const pqiso_scalars *k, pqiso_word *scratch);
