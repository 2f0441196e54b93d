/* P + [k]Q for fixed points, three bits of k an addition, where a ladder takes one.
 *
 * The sum runs on the Edwards curve -x^2 + y^2 = 1 + d x^2 y^2, from a table of [j 8^i]Q. That law
 * fails only if the sum or difference of its operands has order 2 or 4. Here both are P plus a
 * multiple of Q, so it cannot fail when (P, Q) is a basis of a torsion of odd order or beyond 4.
 * The executor knows no curve, so routines/comb.c supplies these functions. */
#pragma once

#include "executor/machine.h"

typedef struct pqiso_comb_table pqiso_comb_table;

/* `in` is the public (P, Q, P - Q, curve), in Montgomery form over Fp2. Returns a status, which
 * is PQISO_BAD_ARGUMENT if they have no such Edwards form. pqiso_free frees the table. */
int pqiso_comb_table_new(pqiso_comb_table **table, const pqiso_machine *m,
                         const pqiso_word *const in[], size_t bits);

/* The result is a Montgomery point. `scratch` holds two bundles. */
void pqiso_comb(const pqiso_machine *m, const pqiso_comb_table *table, pqiso_word *out,
                const pqiso_scalars *k, pqiso_word *scratch);
