#pragma once

#include "curves/elements.h"

/* For each of the first `rows` of `count` encoded points P, and each other point Q, writes the
 * fraction f_{n,P}(Q) as the pair at `count` i + j of `values`. Returns a status. */
int pqiso_miller_pairings_var(const pqiso_field *f, pqiso_word *values, const uint8_t *curve,
                              const uint8_t *points, size_t rows, size_t count, const uint64_t *n,
                              size_t limbs);
