/* The giant and baby steps of square-root Velu; formulas/_montgomery/sqrt_velu.py has the
 * mathematics. Callers want odd.h. */
#pragma once

#include "isogeny/odd_parts.h"

/* The elements that kernel->work must hold. */
size_t pqiso_sqrt_velu_work(const pqiso_odd_shape *shape);

/* The cost of all that is below, in the units of pqiso_odd_cost. */
uint64_t pqiso_sqrt_velu_cost(const pqiso_odd_shape *shape, unsigned points);

/* Makes the steps from K and [2]K. kernel->row_used must be set. */
void pqiso_sqrt_velu_steps(const pqiso_field *f, const pqiso_odd_kernel *kernel,
                           const pqiso_word *generator, const pqiso_word *twice,
                           const pqiso_word *curve);

/* Two parts of that. The first brings the y-coordinates of `count` points, given as sums, over one
 * denominator. The second makes the coefficients of the baby steps, given that denominator. */
void pqiso_sqrt_velu_common_denominator(const pqiso_field *f, pqiso_word *numerators,
                                        pqiso_word *denominator, const pqiso_word *sums,
                                        size_t count);
void pqiso_sqrt_velu_coefficients(const pqiso_field *f, const pqiso_odd_kernel *kernel,
                                  const pqiso_word *baby_sums, const pqiso_word *denominator,
                                  const pqiso_word *curve);

/* The giant steps' share of pqiso_odd_codomain_products and pqiso_odd_image_products. */
void pqiso_sqrt_velu_codomain_products(const pqiso_field *f, pqiso_word *out,
                                       const pqiso_odd_kernel *kernel);
void pqiso_sqrt_velu_image_products(const pqiso_field *f, pqiso_word *out,
                                    const pqiso_odd_kernel *kernel, const pqiso_word *sums);
