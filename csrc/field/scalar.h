/* What the one-lane back ends share: one value in n 64-bit limbs, times R = 2^(64n).
 *
 * Reduced values are below a bound B. With six spare bits (64p <= R), B = 2p and a product needs no
 * final subtraction: the largest sum that a kernel reduces is (8p)^2, and (8p)^2 / R + p <= 2p.
 * Otherwise B = p and products are "exact": they end with a conditional subtraction. Loose values
 * are below 2B; without two spare bits for Fp, or four for Fp2, they are simply reduced. */
#pragma once

#include "field/backend.h"

/* f->constants: these n-limb numbers, then the words of the second list, and then two more numbers
 * for Hadamard transforms: -p and 32p, modulo R. The assembly generator knows this layout. */
enum {
    SCALAR_MODULUS,  /* p */
    SCALAR_PLUS_ONE, /* p + 1 */
    SCALAR_BOUND,    /* B */
    SCALAR_FP2_BIAS, /* twice the bound on Fp2 factors, to keep their differences positive */
    SCALAR_R_SQUARED,
    SCALAR_NUMBERS
};
enum {
    SCALAR_INVERSE, /* -1/p mod 2^64 */
    SCALAR_EXACT,   /* whether B = p */
    SCALAR_WORDS
};

enum { SCALAR_MOST_UNROLLED = 16 }; /* limbs */

typedef struct {
    pqiso_binary *mul, *add, *sub, *add_loose, *sub_loose;
    pqiso_unary *sqr;
} pqiso_kernels;

static inline size_t scalar_constant_words(const pqiso_field *f) {
    return (SCALAR_NUMBERS + 2) * f->limbs + SCALAR_WORDS;
}

static inline size_t scalar_spare_bits(const pqiso_field *f) {
    return 64 * f->limbs - f->bits;
}

static inline int scalar_uses_assembly(const pqiso_field *f) {
    return f->backend->has_assembly && (PQISO_AARCH64 || pqiso_cpu_has(PQISO_CPU_ADX));
}

pqiso_kernels pqiso_portable_kernels(const pqiso_field *f);

/* out[r] = row r of the transform of the inputs, less room[r] times p, all modulo R. Each element
 * starts `offset` bytes after its pointer. After 16 quotients, `room` holds all rounds but the
 * last. The table is by limbs, by whether all of p + 1 is in the top limb, and by whether the size
 * is 16. The kernels for other primes add 32p, and take only quotients that are not negative. */
typedef void pqiso_transform_kernel(const pqiso_word *constants, pqiso_word *const out[],
                                    const pqiso_word *const in[], size_t offset, int64_t *room);
extern pqiso_transform_kernel *const pqiso_transform_kernels[SCALAR_MOST_UNROLLED][2][2];

/* Replaces the kernels that assembly does better. */
void pqiso_assembly_kernels(const pqiso_field *f, pqiso_kernels *kernels);
