/* One odd-degree isogeny over Fp, spread over the lanes of a lane back end. Inputs and outputs are
 * the same in every lane. Each lane takes an eighth of the kernel, or one of eight baby steps. */
#pragma once

#include "isogeny/odd.h"

/* As pqiso_odd_shape_for, but it counts what one lane does. `baby` is 0, 1 for degrees above 16, or
 * PQISO_ODD_CHEAPEST. */
pqiso_odd_shape pqiso_odd_lanes_shape_for(const uint32_t *degrees, size_t count, unsigned points,
                                          int baby);

size_t pqiso_odd_lanes_scratch_words(const pqiso_field *f, const pqiso_odd_shape *shape);

/* `in` is the curve and then `count` points of odd order. `out`, which must be elsewhere, gets the
 * codomain and their images. The degree may be secret. */
void pqiso_odd_lanes_isogeny(const pqiso_field *f, pqiso_word *out, const pqiso_odd_shape *shape,
                             pqiso_word *scratch, const pqiso_word *generator, uint32_t degree,
                             const pqiso_word *in, size_t count);
