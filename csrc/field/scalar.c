/* Set-up and the slow-path operations of the one-lane back ends. */
#include "field/scalar.h"
#include "tuning.h"

#include "field/hadamard.h"
#include "field/striped/striped.h"

enum { LAZY_SPARE_BITS = 6, FP_LOOSE_SPARE_BITS = 2, FP2_LOOSE_SPARE_BITS = 4 };

static int is_striped(const pqiso_field *f) {
    return f->backend->stripes != PQISO_LIMBS && f->limbs >= STRIPED_LEAST_LIMBS;
}

static void select_words(const pqiso_field *f, pqiso_word *out, pqiso_mask mask,
                         const pqiso_word *a, const pqiso_word *b) {
    const pqiso_word spread = ct_spread(mask);
    for (size_t i = 0, words = f->words; i < words; i++)
        out[i] = ct_select(spread, a[i], b[i]);
}

static void swap_words(const pqiso_field *f, pqiso_word *a, pqiso_word *b, pqiso_mask mask) {
    const pqiso_word spread = ct_spread(mask);
    for (size_t i = 0, words = f->words; i < words; i++) {
        pqiso_word change = ct_barrier(spread & (a[i] ^ b[i]));
        a[i] ^= change;
        b[i] ^= change;
    }
}

static pqiso_mask is_zero(const pqiso_field *f, const pqiso_word *a) {
    pqiso_word unlike_zero = 0, unlike_p = 0;
    for (size_t i = 0; i < f->limbs; i++) {
        unlike_zero |= a[i];
        unlike_p |= a[i] ^ f->p[i];
    }
    return (pqiso_mask)(ct_is_zero(unlike_zero) | ct_is_zero(unlike_p));
}

static void from_plain(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride) {
    (void)stride;
    fe_mul(f, out, plain, f->constants + SCALAR_R_SQUARED * f->limbs);
}

static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride, const pqiso_word *a) {
    (void)stride;
    pqiso_word t[f->limbs];
    memset(t, 0, sizeof t);
    t[0] = 1;
    fe_mul(f, t, t, a);
    words_reduce(f->limbs, plain, t, 0, f->p);
}

static int set_constants(pqiso_field *f) {
    const size_t n = f->limbs;
    const size_t size = is_striped(f) ? striped_tables_start(f) + 2 * striped_table_words(f)
                                      : scalar_constant_words(f);
    pqiso_word *k = pqiso_alloc(size, sizeof *k);
    if (!k)
        return PQISO_NO_MEMORY;
    pqiso_word *plus_one = k + SCALAR_PLUS_ONE * n, *bound = k + SCALAR_BOUND * n;
    pqiso_word *bias = k + SCALAR_FP2_BIAS * n;
    const int exact = scalar_spare_bits(f) < LAZY_SPARE_BITS;

    memcpy(k + SCALAR_MODULUS * n, f->p, n * sizeof *k);
    plus_one[0] = 1;
    words_add(n, plus_one, plus_one, f->p); /* no carry: 2^(64n) - 1 is not prime */
    words_add(n, bound, f->p, exact ? bound : f->p);
    words_add(n, bias, bound, scalar_spare_bits(f) < FP2_LOOSE_SPARE_BITS ? bias : bound);
    words_add(n, bias, bias, bias);
    pqiso_plain_power_of_two(k + SCALAR_R_SQUARED * n, 128 * n, f->p, n);
    k[SCALAR_NUMBERS * n + SCALAR_INVERSE] = word_negated_inverse(f->p[0]);
    k[SCALAR_NUMBERS * n + SCALAR_EXACT] = (pqiso_word)exact;
    while (f->zero_digits + 1 < n && !plus_one[f->zero_digits])
        f->zero_digits++;
    f->constants = k;
    f->words = f->digits = n;
    f->digit_bits = 64;
    return PQISO_OK;
}

int pqiso_scalar_setup(pqiso_field *f) {
    pqiso_kernels kernels = {0};
    if (f->degree == 1) {
        if (set_constants(f))
            return PQISO_NO_MEMORY;
        f->select = select_words;
        f->swap = swap_words;
        f->is_zero = is_zero;
        f->from_plain = from_plain;
        f->to_plain = to_plain;
        kernels = pqiso_portable_kernels(f);
    }
#if PQISO_ASSEMBLY
    if (scalar_uses_assembly(f))
        pqiso_assembly_kernels(f, &kernels);
#endif
#if PQISO_X86_64
    if (is_striped(f) && f->backend->stripes == PQISO_IFMA_DIGITS)
        pqiso_ifma_striped_setup(f, &kernels);
#endif
    if (is_striped(f) && f->backend->stripes == PQISO_EMULATED_DIGITS)
        pqiso_ifma_emulated_striped_setup(f, &kernels);
    if (scalar_spare_bits(f))
        pqiso_scalar_hadamard_setup(f);
    if (kernels.mul)
        f->mul = kernels.mul;
    if (!kernels.add) /* a large Fp2 has only its product, and keeps the generic rest */
        return PQISO_OK;
    const int loose =
        scalar_spare_bits(f) >= (f->degree == 1 ? FP_LOOSE_SPARE_BITS : FP2_LOOSE_SPARE_BITS);
    f->sqr = kernels.sqr;
    f->add = kernels.add;
    f->sub = kernels.sub;
    f->add_loose = loose ? kernels.add_loose : kernels.add;
    f->sub_loose = loose ? kernels.sub_loose : kernels.sub;
    return PQISO_OK;
}
