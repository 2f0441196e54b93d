/* What field.c needs from a back end, and the helpers that the back ends share. */
#pragma once

#include "field/field.h"
#include "support/cpu.h"

/* Each `setup` completes a field whose p, sizes, degree, base and scalar are known: it sets words,
 * digits, the constants (at degree 1) and the operations. At degree 2 the operations start out as
 * generic ones over the base, and it replaces those that it does better. Returns a status. */
int pqiso_backend_setup(pqiso_field *f, unsigned headroom); /* calls the right one below */
int pqiso_scalar_setup(pqiso_field *f);
int pqiso_ifma_setup(pqiso_field *f, unsigned headroom);
int pqiso_ifma_emulated_setup(pqiso_field *f, unsigned headroom);
int pqiso_quads_setup(pqiso_field *f);
pqiso_transform pqiso_quads_hadamard;

/* For a field whose product is as quick as a square, or notices that its operands are the same. */
pqiso_unary pqiso_square_by_product;

void pqiso_extension_setup(pqiso_field *f);

/* Turns a complete Fp[i] into Fp[t] with t^2 = d, a plain integer. Returns a status. */
int pqiso_extension_set_non_residue(pqiso_field *f, const pqiso_word *d);

/* out = -1 / p, modulo 2^(64 words). There are at least as many words as p has. */
void pqiso_plain_negated_inverse(pqiso_word *out, size_t words, const pqiso_word *p, size_t limbs);

/* out = 2^exponent mod p. */
void pqiso_plain_power_of_two(pqiso_word *out, size_t exponent, const pqiso_word *p, size_t limbs);

/* Digit j of a plain integer, in digits of fewer than 64 bits. */
PQISO_INLINE pqiso_word plain_digit(const pqiso_word *x, size_t limbs, unsigned bits, size_t j) {
    const size_t at = j * bits / 64, shift = j * bits % 64;
    pqiso_word digit = at < limbs ? x[at] >> shift : 0;
    if (shift && at + 1 < limbs)
        digit |= x[at + 1] << (64 - shift);
    return digit & ((UINT64_C(1) << bits) - 1);
}

/* Sets that digit, which must be zero so far and must start within the integer. */
PQISO_INLINE void plain_put_digit(pqiso_word *x, size_t limbs, unsigned bits, size_t j,
                                  pqiso_word digit) {
    const size_t at = j * bits / 64, shift = j * bits % 64;
    x[at] |= digit << shift;
    if (shift && at + 1 < limbs)
        x[at + 1] |= digit >> (64 - shift);
}
