/* What the two ways down an isogeny tree share. In the field, a node is four pairs of elements: the
 * curve, P, Q and P - Q. */
#pragma once

#include "cssi/api.h"
#include "cssi/hash.h"
#include "isogeny/small.h"

enum { NODE_CURVE, NODE_P, NODE_Q, NODE_DIFFERENCE, NODE_PAIRS };

static inline uint64_t cssi_power(unsigned ell, unsigned exponent) {
    uint64_t power = 1;
    while (exponent--)
        power *= ell;
    return power;
}

/* The way to a node: the top node above it, and the digits from there, lowest first. */
typedef struct {
    const uint64_t *top;
    uint64_t digits;
} pqiso_cssi_route;

static inline size_t cssi_plain_words(const pqiso_field *f) {
    return 2 * f->limbs;
}

static inline pqiso_cssi_route cssi_route(const pqiso_cssi_forest *forest, uint64_t node) {
    size_t node_words = NODE_PAIRS * cssi_plain_words(forest->field);
    return (pqiso_cssi_route){forest->nodes + node % forest->count * node_words,
                              node / forest->count};
}

/* Loads the top node and the digits of one route into each lane. Spare lanes repeat the first. */
void pqiso_cssi_load(const pqiso_field *f, pqiso_word *node, uint64_t *digits,
                     const pqiso_cssi_route *routes, unsigned count);

/* point = [ell^times] point. */
void pqiso_cssi_scale(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                      unsigned ell, unsigned times);

/* Divides the first element of each of `count` pairs by the second, which is never zero. */
void pqiso_cssi_divide(const pqiso_field *f, pqiso_word *pairs, size_t count);

/* The prints of the j-invariants in the first `count` lanes. */
void pqiso_cssi_store_prints(const pqiso_field *f, uint64_t *prints, const pqiso_word *j,
                             unsigned count);
