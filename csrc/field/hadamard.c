/* Hadamard transforms by ordinary sums, and on the limbs of the one-lane back ends.
 *
 * A row need not fit the limbs. They are transformed modulo R, less the multiple of p that
 * hadamard.h estimates, and then it does. */
#include "field/hadamard.h"
#include "tuning.h"

#include "field/scalar.h"

/* General assembly needs quotients that are not negative, so it adds this many times p first. */
enum { LIFT = 32 };

pqiso_word pqiso_top_reciprocal(const pqiso_field *f) {
    pqiso_word top = 0, reciprocal = 0;
    for (unsigned i = 1; i <= HADAMARD_TOP_BITS; i++)
        top = 2 * top + (i <= f->bits && words_bit(f->p, f->bits - i));
    for (pqiso_word bit = UINT64_C(1) << 32; bit; bit /= 2)
        if ((reciprocal + bit) * top <= UINT64_C(1) << HADAMARD_RECIPROCAL_BITS)
            reciprocal += bit;
    return reciprocal;
}

/* Four transforms of rows, and then four of columns. */
void pqiso_fe_hadamard_by_sums(const pqiso_field *f, pqiso_word *const out[],
                               const pqiso_word *const in[], unsigned size, int loose) {
    enum { SIDE = PQISO_SMALLEST_TRANSFORM };
    FE_LOCALS(f, t, size);
    pqiso_word *middle[SIDE], *results[SIDE];
    for (unsigned row = 0; row < SIDE; row++) {
        EACH_OF(SIDE) middle[i] = FE_AT(f, t, SIDE * row + i);
        fe_hadamard(f, middle, in + SIDE * row, SIDE, 0);
    }
    for (unsigned column = 0; column < SIDE; column++) {
        EACH_OF(SIDE) middle[i] = FE_AT(f, t, SIDE * i + column);
        EACH_OF(SIDE) results[i] = out[SIDE * i + column];
        fe_hadamard(f, results, (const pqiso_word *const *)middle, SIDE, loose);
    }
}

/* floor(x / 2^(f->bits - HADAMARD_TOP_BITS)), for x below 2p. */
PQISO_INLINE int64_t top_bits(const pqiso_word *x, size_t n, unsigned spare) {
    const pqiso_word below = n > 1 ? x[n - 2] >> 1 >> (64 - spare) : 0;
    return (int64_t)((x[n - 1] << (spare - 1) | below) >> (63 - HADAMARD_TOP_BITS));
}

PQISO_INLINE void estimate(const pqiso_field *f, int64_t *restrict quotients,
                           const pqiso_word *const in[], size_t at, unsigned size, int64_t lift) {
    const size_t n = f->limbs;
    const unsigned spare = (unsigned)scalar_spare_bits(f);
    const int64_t reciprocal = (int64_t)f->top_reciprocal;
    const int64_t start = (lift << HADAMARD_RECIPROCAL_BITS) -
                          (INT64_C(1) << (HADAMARD_RECIPROCAL_BITS - HADAMARD_MARGIN_BITS));
    int64_t tops[PQISO_LARGEST_TRANSFORM];
    EACH_OF(size) tops[i] = top_bits(in[i] + at, n, spare);
    HADAMARD_IN_PLACE(tops, size);
    EACH_OF(size)
    quotients[i] = (tops[i] * reciprocal + start) >> HADAMARD_RECIPROCAL_BITS;
}

/* Where reduced values are below p, adding zero takes p off a result that is not. */
PQISO_INLINE void finish(const pqiso_field *f, pqiso_word *const out[], size_t at, unsigned size,
                         int loose) {
    if (!loose && f->constants[SCALAR_NUMBERS * f->limbs + SCALAR_EXACT])
        for (unsigned i = 0; i < size; i++)
            fe_add(f, out[i] + at, out[i] + at, f->zero);
}

/* A limb at a time, in two halves that leave room for the sums. */
PQISO_INLINE void in_c(const pqiso_field *f, pqiso_word *const out[], const pqiso_word *const in[],
                       size_t at, unsigned size, int loose) {
    typedef int64_t halves __attribute__((vector_size(16)));
    int64_t quotients[PQISO_LARGEST_TRANSFORM], carries[PQISO_LARGEST_TRANSFORM] = {0};
    estimate(f, quotients, in, at, size, 0);
    for (size_t j = 0; j < f->limbs; j++) {
        const int64_t p_low = (uint32_t)f->p[j], p_high = (int64_t)(f->p[j] >> 32);
        halves x[PQISO_LARGEST_TRANSFORM];
        EACH_OF(size)
        x[i] = (halves){(uint32_t)in[i][at + j], (int64_t)(in[i][at + j] >> 32)};
        HADAMARD_IN_PLACE(x, size);
        for (unsigned i = 0; i < size; i++) {
            const int64_t low = x[i][0] - quotients[i] * p_low + carries[i];
            const int64_t high = x[i][1] - quotients[i] * p_high + (low >> 32);
            out[i][at + j] = (uint32_t)low | (pqiso_word)high << 32;
            carries[i] = high >> 32;
        }
    }
    finish(f, out, at, size, loose);
}
HADAMARD_OF_COORDINATES(static, transform_in_c, in_c)

#if PQISO_ASSEMBLY
PQISO_INLINE void in_assembly(const pqiso_field *f, pqiso_word *const out[],
                              const pqiso_word *const in[], size_t at, unsigned size, int loose) {
    const int friendly = f->zero_digits == f->limbs - 1;
    int64_t
        room[PQISO_LARGEST_TRANSFORM + (size == PQISO_LARGEST_TRANSFORM ? 3 : 1) * size * f->limbs];
    estimate(f, room, in, at, size, friendly ? 0 : LIFT);
    pqiso_transform_kernels[f->limbs - 1][friendly][size == PQISO_LARGEST_TRANSFORM](
        f->constants, out, in, at * sizeof(pqiso_word), room);
    finish(f, out, at, size, loose);
}
HADAMARD_OF_COORDINATES(static, transform_in_assembly, in_assembly)
#endif

void pqiso_scalar_hadamard_setup(pqiso_field *f) {
    const size_t n = f->limbs;
    if (f->degree == 1) {
        pqiso_word *negated = (pqiso_word *)f->constants + SCALAR_NUMBERS * n + SCALAR_WORDS;
        f->top_reciprocal = pqiso_top_reciprocal(f);
        words_sub(n, negated, negated, f->p);
        words_add_multiple(negated + n, f->p, n, LIFT);
    }
    f->hadamard = transform_in_c;
    const int small_ones_pay = n >= LEAST_SMALL_TRANSFORM_LIMBS && n <= SCALAR_MOST_UNROLLED;
    f->least_transform = small_ones_pay ? PQISO_SMALLEST_TRANSFORM : PQISO_LARGEST_TRANSFORM;
#if PQISO_ASSEMBLY
    if (scalar_uses_assembly(f) && n <= SCALAR_MOST_UNROLLED)
        f->hadamard = transform_in_assembly;
#endif
}
