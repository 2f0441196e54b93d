/* Roots of any degree, with a fixed choice among them. All of it takes variable time. */
#pragma once

#include "field/field.h"

/* The square root whose first non-zero coefficient is even. Returns the lanes that have one. Its
 * time varies only where that of pqiso_fe_sqrt_var does. */
pqiso_mask pqiso_fe_even_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* Over Fp2 with p = 3 mod 4, the square root whose first non-zero part is twice a square in Fp.
 * Stored theta chains depend on that choice. Any other field gives the even root. */
pqiso_mask pqiso_fe_residue_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* The root at `index`, when the roots are sorted by their coefficients, constant first. Returns the
 * lanes that have so many. f is the field of `roots`, with any number of lanes. */
pqiso_mask pqiso_fe_root_var(const pqiso_field *f, const pqiso_roots *roots, pqiso_word *out,
                             const pqiso_word *a, unsigned index);
