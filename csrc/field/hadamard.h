/* Hadamard transforms that reduce once, at their end: what the back ends' versions share. */
#pragma once

#include "field/backend.h"

/* A row may lie anywhere within 32p of zero. To learn how many times p it holds, transform the
 * inputs' top bits floor(x / 2^s), where s = f->bits - HADAMARD_TOP_BITS, and multiply by
 * f->top_reciprocal = floor(2^HADAMARD_RECIPROCAL_BITS / floor(p / 2^s)).
 *
 * That transform is off by less than 16, floor(p / 2^s) is at least 2^23, and a quotient is below
 * 64 in size. So the estimate is off by less than (16 + 2 * 64) / 2^23. Less a margin of
 * 2^-HADAMARD_MARGIN_BITS it is never too large, and leaves the row in [0, 1.001 p). */
enum { HADAMARD_TOP_BITS = 24, HADAMARD_RECIPROCAL_BITS = 48, HADAMARD_MARGIN_BITS = 15 };

pqiso_word pqiso_top_reciprocal(const pqiso_field *f);

#define EACH_OF(size) PQISO_UNROLL(16) for (unsigned i = 0; i < (size); i++)
#define PLAIN_SUM(a, b) ((a) + (b))
#define PLAIN_DIFFERENCE(a, b) ((a) - (b))

/* Transforms an array of `size` numbers or vectors in place. With a constant size, it unrolls. */
#define HADAMARD_IN_PLACE(x, size) HADAMARD_ROUNDS(x, size, PLAIN_SUM, PLAIN_DIFFERENCE)
#define HADAMARD_ROUNDS(x, size, sum, difference)                                                  \
    do {                                                                                           \
        const unsigned pair_bits_ = (size) == PQISO_LARGEST_TRANSFORM ? 3 : 1;                     \
        const unsigned butterflies_ = (pair_bits_ + 1) << pair_bits_;                              \
        PQISO_UNROLL(32) for (unsigned k_ = 0; k_ < butterflies_; k_++) {                          \
            const unsigned bit_ = 1u << (k_ >> pair_bits_), pair_ = k_ & ((size) / 2 - 1);         \
            const unsigned low_ = pair_ + (pair_ & -bit_);                                         \
            const __typeof__(*(x)) high_ = (x)[low_ + bit_];                                       \
            (x)[low_ + bit_] = difference((x)[low_], high_);                                       \
            (x)[low_] = sum((x)[low_], high_);                                                     \
        }                                                                                          \
    } while (0)

/* Defines a pqiso_transform from a template that does one coordinate, `at` words into each element.
 */
#define HADAMARD_OF_COORDINATES(specifiers, name, coordinate)                                      \
    specifiers void name(const pqiso_field *f, pqiso_word *const out[],                            \
                         const pqiso_word *const in[], unsigned size, int loose) {                 \
        for (size_t at = 0; at < f->words; at += f->base->words) {                                 \
            if (size == PQISO_LARGEST_TRANSFORM)                                                   \
                coordinate(f->base, out, in, at, PQISO_LARGEST_TRANSFORM, loose);                  \
            else                                                                                   \
                coordinate(f->base, out, in, at, PQISO_SMALLEST_TRANSFORM, loose);                 \
        }                                                                                          \
    }

/* For a one-lane field with a spare bit. Its constants must have room for those of scalar.h. */
void pqiso_scalar_hadamard_setup(pqiso_field *f);
