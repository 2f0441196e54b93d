/* Striped products: one large value with its digits side by side in the lanes. Elements are those
 * of the one-lane back ends, and each product converts its operands to digits and back. */
#pragma once

#include "field/scalar.h"

/* Eight digits of 52 bits. */
enum { STRIPE_BITS = 416, STRIPE_BYTES = STRIPE_BITS / 8 };

/* The vectors that hold any element, and any product before its last subtraction. */
static inline size_t striped_vectors(const pqiso_field *f) {
    return (64 * f->limbs - (scalar_spare_bits(f) > 0)) / STRIPE_BITS + 1;
}

/* Two tables follow the usual constants, from this word on. */
static inline size_t striped_tables_start(const pqiso_field *f) {
    return (scalar_constant_words(f) + PQISO_LANES - 1) / PQISO_LANES * PQISO_LANES;
}

static inline size_t striped_table_words(const pqiso_field *f) {
    return (striped_vectors(f) + 1) * PQISO_LANES * PQISO_LANES;
}

/* Replaces the products. At degree 1, it also fills in the tables. */
void pqiso_ifma_striped_setup(const pqiso_field *f, pqiso_kernels *kernels);
void pqiso_ifma_emulated_striped_setup(const pqiso_field *f, pqiso_kernels *kernels);
