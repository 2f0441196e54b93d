/* The secret point in the SIDH of Costello, Longa and Naehrig, as in the formula cln.secret_point.
 */
#pragma once

#include "curve/montgomery.h"

/* P + [k] tau(P) on y^2 = x^3 + x over Fp2, for k > 0 and P = (x : 1) over Fp, by a ladder in Fp.
 * tau is the distortion map. The scalars are as for pqiso_ladder. */
void pqiso_secret_point(const pqiso_field *f, pqiso_word *out, const pqiso_word *p,
                        const pqiso_word *scalars, size_t stride, size_t bits);
