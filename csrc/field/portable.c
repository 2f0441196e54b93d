/* Fp kernels in plain C: one copy for each size up to 1,024 bits, and a looped one. */
#include "field/scalar.h"

PQISO_INLINE void store_product(const pqiso_field *f, size_t n, pqiso_word *out,
                                const pqiso_word *value, pqiso_word top) {
    if (f->constants[SCALAR_NUMBERS * n + SCALAR_EXACT])
        words_reduce(n, out, value, top, f->constants + SCALAR_MODULUS * n);
    else
        memcpy(out, value, n * sizeof *out);
}

/* Montgomery product, a row at a time. When p + 1 has z > 0 zero limbs, -1/p = 1 mod 2^64 and a
 * reduction row needs only the other limbs (Costello-Longa-Naehrig, section 5). */
PQISO_INLINE void montgomery(const pqiso_field *f, size_t n, size_t z, pqiso_word *out,
                             const pqiso_word *a, const pqiso_word *b) {
    const pqiso_word *k = f->constants, *words = k + SCALAR_NUMBERS * n;
    const pqiso_word *multiple = k + (z ? SCALAR_PLUS_ONE : SCALAR_MODULUS) * n;
    pqiso_word t[2 * n], top = 0;
    memset(t, 0, n * sizeof *t);
    PQISO_NO_UNROLL
    for (size_t i = 0; i < n; i++) {
        pqiso_wide carry = (pqiso_wide)words_add_multiple(t + i, b, n, a[i]) + top;
        carry += words_add_multiple(t + i + z, multiple + z, n - z,
                                    z ? t[i] : t[i] * words[SCALAR_INVERSE]);
        t[i + n] = (pqiso_word)carry;
        top = (pqiso_word)(carry >> 64);
    }
    store_product(f, n, out, t + n, top);
}

PQISO_INLINE void add(const pqiso_field *f, size_t n, pqiso_word *out, const pqiso_word *a,
                      const pqiso_word *b) {
    pqiso_word sum[n];
    words_reduce(n, out, sum, words_add(n, sum, a, b), f->constants + SCALAR_BOUND * n);
}

PQISO_INLINE void sub(const pqiso_field *f, size_t n, pqiso_word *out, const pqiso_word *a,
                      const pqiso_word *b) {
    const pqiso_word negative = ct_spread(words_sub(n, out, a, b));
    pqiso_word correction[n];
    for (size_t i = 0; i < n; i++)
        correction[i] = f->constants[SCALAR_BOUND * n + i] & negative;
    words_add(n, out, out, correction);
}

PQISO_INLINE void sub_loose(const pqiso_field *f, size_t n, pqiso_word *out, const pqiso_word *a,
                            const pqiso_word *b) {
    words_sub(n, out, a, b);
    words_add(n, out, out, f->constants + SCALAR_BOUND * n);
}

/* The products of two different limbs are made once and doubled, and the reduction follows. */
PQISO_INLINE void square(const pqiso_field *f, size_t n, size_t z, pqiso_word *out,
                         const pqiso_word *a) {
    const pqiso_word *k = f->constants, *words = k + SCALAR_NUMBERS * n;
    const pqiso_word *multiple = k + (z ? SCALAR_PLUS_ONE : SCALAR_MODULUS) * n;
    pqiso_word t[2 * n], shifted_out = 0, top = 0;
    memset(t, 0, n * sizeof *t);
    PQISO_UNROLL(8)
    for (size_t i = 0; i < n; i++)
        t[i + n] = words_add_multiple(t + 2 * i + 1, a + i + 1, n - i - 1, a[i]);
    for (size_t i = 0; i < n; i++) {
        const pqiso_word low = t[2 * i], high = t[2 * i + 1];
        const pqiso_wide first = (pqiso_wide)a[i] * a[i] + (low << 1 | shifted_out) + top;
        const pqiso_wide second = (first >> 64) + (high << 1 | low >> 63);
        t[2 * i] = (pqiso_word)first;
        t[2 * i + 1] = (pqiso_word)second;
        top = (pqiso_word)(second >> 64);
        shifted_out = high >> 63;
    }
    PQISO_NO_UNROLL
    for (size_t i = 0; i < n; i++) {
        pqiso_wide carry = (pqiso_wide)t[i + n] + top;
        carry += words_add_multiple(t + i + z, multiple + z, n - z,
                                    z ? t[i] : t[i] * words[SCALAR_INVERSE]);
        t[i + n] = (pqiso_word)carry;
        top = (pqiso_word)(carry >> 64);
    }
    store_product(f, n, out, t + n, top);
}

#define SQUARE(name, n, z)                                                                         \
    static void name(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {                 \
        square(f, n, z, out, a);                                                                   \
    }

#define KERNEL(name, body)                                                                         \
    static void name(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,                   \
                     const pqiso_word *b) {                                                        \
        (void)f;                                                                                   \
        body;                                                                                      \
    }

#define KERNELS(id, n, z)                                                                          \
    KERNEL(mul_##id, montgomery(f, n, 0, out, a, b))                                               \
    KERNEL(mul_friendly_##id, montgomery(f, n, z, out, a, b))                                      \
    SQUARE(sqr_##id, n, 0)                                                                         \
    SQUARE(sqr_friendly_##id, n, z)                                                                \
    KERNEL(add_##id, add(f, n, out, a, b))                                                         \
    KERNEL(sub_##id, sub(f, n, out, a, b))                                                         \
    KERNEL(add_loose_##id, words_add(n, out, a, b))                                                \
    KERNEL(sub_loose_##id, sub_loose(f, n, out, a, b))

#define SIZES(X)                                                                                   \
    X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define DEFINE(n) KERNELS(n, n, (n - 1) / 2)
SIZES(DEFINE)
KERNELS(looped, f->limbs, f->zero_digits)

#define TABLE(id, friendly)                                                                        \
    (pqiso_kernels) {                                                                              \
        friendly ? mul_friendly_##id : mul_##id, add_##id, sub_##id, add_loose_##id,               \
            sub_loose_##id, friendly ? sqr_friendly_##id : sqr_##id                                \
    }
#define CASE(n)                                                                                    \
    case n:                                                                                        \
        return TABLE(n, (f->zero_digits + 1 > (n - 1) / 2));

pqiso_kernels pqiso_portable_kernels(const pqiso_field *f) {
    switch (f->limbs) {
        SIZES(CASE)
    default:
        return TABLE(looped, f->zero_digits);
    }
}
