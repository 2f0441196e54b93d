/* What the ladders of multiples and of pairings share. They run on the executor's machine, so one
 * ladder fills the lanes if its field can be packed. */
#pragma once

#include "curve/montgomery.h"
#include "curves/elements.h"
#include "executor/machine.h"

#define BUNDLE_LOCALS(m, name, count) _Alignas(64) pqiso_word name[(count) * (m)->bundle_words]
#define BUNDLE_AT(m, array, index) ((array) + (size_t)(index) * (m)->bundle_words)

/* Packed if f allows it. Either way, m->f has one lane. */
static inline void ladder_machine(pqiso_machine *m, const pqiso_field *f) {
    if (f->degree != 2 || pqiso_machine_init(m, f, 1))
        pqiso_machine_init(m, f->scalar, 0);
}

/* a24 = (A + 2) / 4. */
static inline void read_a24(const pqiso_field *f, pqiso_word *a24, const uint8_t *curve) {
    read_elements(f, a24, curve, 1);
    fe_mul(f, a24, a24, f->half);
    fe_add(f, a24, a24, f->one);
    fe_mul(f, a24, a24, f->half);
}

static inline void put_pair(const pqiso_machine *m, pqiso_word *bundle, const pqiso_word *first,
                            const pqiso_word *second) {
    POINT_LOCAL(m->f, pair);
    fe_copy(m->f, pair, first);
    fe_copy(m->f, SECOND(m->f, pair), second);
    pqiso_machine_put(m, bundle, pair, 2);
}

/* The number of zeros at the low end of a positive integer. */
static inline size_t trailing_zeros(const uint64_t *n) {
    size_t count = 0;
    while (!words_bit(n, count))
        count++;
    return count;
}
