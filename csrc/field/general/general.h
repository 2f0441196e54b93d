/* Fields Fp[t] / (m) of any degree k.
 *
 * An element is its k coefficients, each a reduced element of the one-lane f->base, so sums are the
 * base's. A product splits the coefficients into digits of 52 bits, multiplies the polynomials with
 * no reduction, reduces modulo m, and only then reduces each coefficient modulo p. That takes one
 * more digit than p has, so a coefficient c is held as c R' with R' = 2^(52 (digits + 1)). To the
 * base, it therefore looks like c times a constant, the "scale". */
#pragma once

#include "field/backend.h"
#include "field/general/api.h"

enum { ROW_BITS = 52, ROW_BLOCK = 8 };
#define ROW_MASK ((UINT64_C(1) << ROW_BITS) - 1)

/* A modulus is sparse if its lower coefficients are integers whose sizes add up to this, and if so
 * many passes of folding by them reduce a product. Its coefficients then grow by under 27 bits. */
enum { SPARSE_WEIGHT = 256, SPARSE_PASSES = 3 };

/* The digits multiply in tiles of one size. A word adds up to 2 k halves of products for each digit
 * of a tile, which must stay below 2^64. */
enum { LARGEST_TILE = 5 };

typedef struct {
    pqiso_binary *mul;
    pqiso_unary *frobenius;
} pqiso_general_kernels;

/* In "rows", a polynomial has a row for each digit, which holds that digit of every coefficient.
 * Rows are `stride` words apart, and a block of zeros comes before and after each. */
struct pqiso_modulus {
    size_t digits, tile, stride, rows_words;
    pqiso_unary *frobenius;
    pqiso_word inverse;               /* -1 / p mod 2^52 */
    pqiso_word *p, *half_p;           /* the digits of p and of (p - 1) / 2 */
    pqiso_word *scale, *unscale;      /* elements of the base */
    pqiso_word *polynomial;           /* m, as k + 1 elements of the base */
    pqiso_word *negated, *reciprocal; /* rows, unless m is sparse: t^k - m, t^(2k-1) div m */
    pqiso_word *powers;               /* rows: t^(p i), for each i below k */
    size_t terms, second_degree;      /* no terms unless m is sparse */
    struct {
        int exponent, coefficient;
    } term[SPARSE_WEIGHT]; /* of t^k - m */
};

extern const pqiso_general_kernels pqiso_general_word_kernels, pqiso_general_ifma_kernels;

/* The layout of an unreduced product: see product.inc. */
static inline size_t wide_stride(const pqiso_field *f) {
    return 2 * f->modulus->stride - ROW_BLOCK;
}

static inline size_t wide_words(const pqiso_field *f) {
    return (2 * f->modulus->digits + 1) * wide_stride(f);
}

/* Writes the first f->degree words of each row. */
static inline void split_into_rows(const pqiso_field *f, pqiso_word *rows, const pqiso_word *a) {
    const size_t n = f->limbs, k = f->degree, stride = f->modulus->stride;
    for (size_t d = 0, digits = f->modulus->digits; d < digits; d++) {
        const size_t at = ROW_BITS * d / 64, shift = ROW_BITS * d % 64;
        pqiso_word *row = rows + ROW_BLOCK + d * stride;
        if (at + 1 < n && shift + ROW_BITS > 64) {
            for (size_t i = 0; i < k; i++)
                row[i] = (a[i * n + at] >> shift | a[i * n + at + 1] << (64 - shift)) & ROW_MASK;
        } else {
            for (size_t i = 0; i < k; i++)
                row[i] = at < n ? a[i * n + at] >> shift & ROW_MASK : 0;
        }
    }
}

/* The resultant of m and a polynomial of lower degree, whose coefficients are elements of the base.
 * Unless `inverse` is NULL, it gets the inverse modulo m, or zero if there is none. */
void pqiso_general_euclid_var(const pqiso_field *f, pqiso_word *resultant, pqiso_word *inverse,
                              const pqiso_word *polynomial);

/* out = a times an element of the base. */
void pqiso_general_times(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                         const pqiso_word *factor);

/* out, an element of the base, is the norm. */
void pqiso_general_norm_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* A square root if there is one. out and a must differ. */
void pqiso_general_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);
