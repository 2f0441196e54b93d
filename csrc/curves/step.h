/* One isogeny of a chain, of degree 4 or any prime, on every lane of a field.
 *
 * It sends (x, y) to (f(x), y f'(x)). A full point is the three elements X, Z, Y, with x = X / Z
 * and y = Y / Z^2: then X and Z follow the x-only formulas, and Y only gains their Wronskian. */
#pragma once

#include "curves/elements.h"
#include "isogeny/odd.h"
#include "isogeny/small.h"

enum { FULL_X, FULL_Z, FULL_Y, FULL_ELEMENTS };

/* Zero it, set `f` and `with_y`, and construct any number of isogenies in turn. */
typedef struct {
    const pqiso_field *f;
    int with_y;
    uint32_t degree;
    pqiso_odd_kernel odd;
    pqiso_field *tangents;
    pqiso_word *memory;
    size_t capacity;
} pqiso_step;

/* Prepares for about `points` evaluations. The kernel is not (0, 0), nor above it at degree 4.
 * `codomain` is NULL or, above degree 5 and without y, where the new curve goes; it may be
 * `domain`, which degrees 2 to 4 ignore. */
int pqiso_step_construct(pqiso_step *step, pqiso_word *codomain, uint32_t degree,
                         const pqiso_word *kernel, const pqiso_word *domain, size_t points);

/* In place. Any point with Z = 0 is infinity, and stays so. */
void pqiso_step_evaluate(const pqiso_step *step, pqiso_word *point);

void pqiso_step_release(pqiso_step *step);

/* The words of one step's record: the plain X, Z of its kernel and A24p, C24 of its domain. */
static inline size_t record_words(const pqiso_field *f) {
    return PQISO_CURVES_RECORD_ELEMENTS * f->degree * f->limbs;
}

/* The rest of the record is unused. */
static inline size_t recorded_elements(uint32_t degree) {
    return degree < 5 ? 2 : PQISO_CURVES_RECORD_ELEMENTS;
}
