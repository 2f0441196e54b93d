/* Products of polynomials with AVX-512 IFMA: each lane gathers one coefficient of the result. */
#include "field/general/general.h"

#if PQISO_X86_64
#include <immintrin.h>

#define KERNEL __attribute__((target("avx512f,avx512dq,avx512ifma")))
#define KERNEL_INLINE PQISO_INLINE KERNEL

enum { LANES = 8 };
typedef int64_t block __attribute__((vector_size(64), aligned(8), may_alias));

#define add_low(sum, a, b) (block) _mm512_madd52lo_epu64((__m512i)(sum), (__m512i)(a), (__m512i)(b))
#define add_high(sum, a, b)                                                                        \
    (block) _mm512_madd52hi_epu64((__m512i)(sum), (__m512i)(a), (__m512i)(b))

/* Adds n digits of `count` coefficients of a, times n digits of blocks of b that lie `step` words
 * apart, to one block of a wide polynomial. In a square, the digits u, v give the same as v, u. */
KERNEL_INLINE void add_tile(size_t n, int square, const pqiso_field *f, int64_t *wide,
                            const pqiso_word *a, const pqiso_word *b, ptrdiff_t step,
                            size_t count) {
    const size_t stride = f->modulus->stride, out_stride = wide_stride(f);
    const block zero = {0};
    block sums[2 * LARGEST_TILE], others[2 * LARGEST_TILE], y[LARGEST_TILE], excess = zero;
    PQISO_UNROLL(10)
    for (size_t c = 0; c < 2 * n; c++)
        sums[c] = others[c] = zero;
    for (; count--; a++, b += step) {
        PQISO_UNROLL(5)
        for (size_t v = 0; v < n; v++) {
            y[v] = *(const block *)(b + v * stride);
            __asm__("" : "+v"(y[v])); /* one unaligned load, and not one for each use */
        }
        PQISO_UNROLL(5)
        for (size_t u = 0; u < n; u++) {
            const block x = zero + (int64_t)a[u * stride];
            PQISO_UNROLL(5)
            for (size_t v = 0; v < n; v++) {
                if (square && v < u)
                    continue;
                /* Two sets of sums shorten the chains of dependent instructions. */
                block *low = square && v > u ? others : sums, *high = square ? low : others;
                low[u + v] = add_low(low[u + v], x, y[v]);
                high[u + v + 1] = add_high(high[u + v + 1], x, y[v]);
            }
        }
    }
    PQISO_UNROLL(10)
    for (size_t c = 0; c < 2 * n; c++) {
        __m512i total = _mm512_add_epi64((__m512i)sums[c], (__m512i)others[c]);
        total = square ? _mm512_add_epi64(total, (__m512i)others[c]) : total;
        *(block *)(wide + c * out_stride) += ((block)total & (int64_t)ROW_MASK) + excess;
        excess = (block)_mm512_srli_epi64(total, ROW_BITS);
    }
    *(block *)(wide + 2 * n * out_stride) += excess;
}

#define TILE(n)                                                                                    \
    case n:                                                                                        \
        if (square && u == v)                                                                      \
            add_tile(n, 1, f, target, x, y, step, count);                                          \
        else                                                                                       \
            add_tile(n, 0, f, target, x, y, step, count);                                          \
        break;

KERNEL static void add_block(const pqiso_field *f, int64_t *wide, const pqiso_word *a,
                             const pqiso_word *b, ptrdiff_t step, size_t count, int square) {
    const struct pqiso_modulus *m = f->modulus;
    for (size_t u = 0; u < m->digits; u += m->tile) {
        for (size_t v = 0; v < m->digits; v += m->tile) {
            int64_t *target = wide + (u + v) * wide_stride(f);
            const pqiso_word *x = a + ROW_BLOCK + u * m->stride, *y = b + ROW_BLOCK + v * m->stride;
            switch (m->tile) { TILE(1) TILE(2) TILE(3) TILE(4) TILE(5) }
        }
    }
}

KERNEL_INLINE void add_product(const pqiso_field *f, int64_t *wide, const pqiso_word *a,
                               const pqiso_word *b, size_t from, size_t to) {
    const size_t k = f->degree;
    for (size_t j = from; j < to; j += LANES) {
        const size_t first = j < k ? 0 : j - k + 1, end = j + LANES < k ? j + LANES : k;
        add_block(f, wide + j, a + first, b + j - first, -1, end - first, a == b);
    }
}

KERNEL_INLINE void add_images(const pqiso_field *f, int64_t *wide, const pqiso_word *a) {
    const struct pqiso_modulus *m = f->modulus;
    for (size_t j = 0; j < f->degree; j += LANES)
        add_block(f, wide + j, a, m->powers + j, (ptrdiff_t)m->rows_words, f->degree, 0);
}

KERNEL_INLINE void divide_by_radix(const struct pqiso_modulus *m, size_t n, block *t) {
    const block zero = {0};
    PQISO_UNROLL(9)
    for (size_t i = 0; i <= n; i++) {
        const block factor = add_low(zero, t[i], zero + (int64_t)m->inverse);
        PQISO_UNROLL(8)
        for (size_t d = 0; d < n; d++) {
            t[i + d] = add_low(t[i + d], factor, zero + (int64_t)m->p[d]);
            t[i + d + 1] = add_high(t[i + d + 1], factor, zero + (int64_t)m->p[d]);
        }
        t[i + 1] += t[i] >> ROW_BITS;
    }
}

#include "field/general/product.inc"

const pqiso_general_kernels pqiso_general_ifma_kernels = {mul, frobenius};
#endif
