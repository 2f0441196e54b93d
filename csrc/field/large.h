/* One-lane products that are too large to unroll: a whole product first, and then its reduction. */
#pragma once

#include "field/scalar.h"

/* A strip is a loop in assembly that multiplies the n limbs of x by w others, for a width w that
 * fits the registers. It adds the result to t[0, n + w), and a carry of 0 or 1 to t[n]; it returns
 * the carry that leaves at the top. */
enum { WIDEST_LIMB_STRIP = 8 };

/* The w limbs are b. */
typedef pqiso_word pqiso_product_strip(pqiso_word *t, const pqiso_word *x, size_t n,
                                       const pqiso_word *b, pqiso_word carry);

/* They are the first of x itself, and it takes only the products x[i] x[j] with j < i. */
typedef pqiso_word pqiso_square_strip(pqiso_word *t, const pqiso_word *x, size_t n);

/* They are the next limbs of Montgomery's quotient by x, and they are left in t[0, w). */
typedef pqiso_word pqiso_quotient_strip(pqiso_word *t, const pqiso_word *x, size_t n,
                                        pqiso_word negated_inverse, pqiso_word carry);

/* By width. A friendly strip has the widest, and is listed by the zero limbs of its x, p + 1. */
typedef struct {
    pqiso_product_strip *product[WIDEST_LIMB_STRIP + 1];
    pqiso_square_strip *square[WIDEST_LIMB_STRIP + 1];
    pqiso_quotient_strip *quotient[WIDEST_LIMB_STRIP + 1], *friendly_quotient[WIDEST_LIMB_STRIP];
} pqiso_strip_table;

extern const pqiso_strip_table pqiso_strips;

/* As words_add and words_sub, in assembly, for n of at least 2. */
pqiso_word pqiso_limbs_add(pqiso_word *out, const pqiso_word *a, const pqiso_word *b, size_t n);
pqiso_word pqiso_limbs_sub(pqiso_word *out, const pqiso_word *a, const pqiso_word *b, size_t n);

/* t = 2t + the sum of a[i]^2 2^(128i), in 2n limbs. */
void pqiso_limbs_double_and_add_squares(pqiso_word *t, const pqiso_word *a, size_t n);

/* Sets the kernels that strips do better than portable C. */
void pqiso_large_kernels(const pqiso_field *f, pqiso_kernels *kernels);

/* Stores a Montgomery product, less p if the field is exact and it is at least that. */
void pqiso_large_store(const pqiso_field *f, pqiso_word *out, const pqiso_word *value,
                       pqiso_word top);

/* t = a b + addend, in a form of the kernel's own. The addend may be NULL. */
typedef void pqiso_wide_product(const pqiso_field *fp, pqiso_word *t, const pqiso_word *a,
                                const pqiso_word *b, const pqiso_word *addend);

/* out = t / R mod p. It may overwrite t. */
typedef void pqiso_wide_reduction(const pqiso_field *fp, pqiso_word *out, pqiso_word *t);

/* An Fp2 product in three wide products of `size` words and two reductions: with s = a1 (b0 - b1),
 * it is s + b0 (a0 - a1) and s + b1 (a0 + a1). The operands must be reduced. Each sum is then below
 * 4 B^2, or 2 B^2 where no value is loose, so p needs one spare bit. */
PQISO_INLINE void large_fp2_mul(const pqiso_field *f, size_t size, pqiso_wide_product *product,
                                pqiso_wide_reduction *reduce, pqiso_word *out, const pqiso_word *a,
                                const pqiso_word *b) {
    const pqiso_field *fp = f->base;
    const size_t n = f->limbs;
    _Alignas(64) pqiso_word shared[size], real[size], imaginary[size];
    pqiso_word factor[n];
    fe_sub_loose(fp, factor, b, b + n);
    product(fp, shared, a + n, factor, NULL);
    fe_sub_loose(fp, factor, a, a + n);
    product(fp, real, b, factor, shared);
    fe_add_loose(fp, factor, a, a + n);
    product(fp, imaginary, b + n, factor, shared);
    reduce(fp, out, real);
    reduce(fp, out + n, imaginary);
}
