/* The lane back end on quads. Each operation runs on the even lanes and on the odd ones. */
#include "support/cpu.h"
#include "tuning.h"

#if PQISO_QUADS
#include "field/quads/quads.h"
#include "support/api.h"

/* Declares the kernels, and defines `kernel_table`, cheapest entries first. */
#include "quad_table.h"

#define OPERATION(name, ...)                                                                       \
    QUAD_TARGET static void name(const pqiso_field *f, pqiso_word *out_, __VA_ARGS__)
#define BINARY(name) OPERATION(name, const pqiso_word *a_, const pqiso_word *b_)
#define UNARY(name) OPERATION(name, const pqiso_word *a_)

static size_t quads_in(const pqiso_field *f) {
    return f->words * sizeof(pqiso_word) / sizeof(quad);
}

BINARY(mul) {
    const quad_constants *k = quad_constants_of(f);
    const quad *a = (const quad *)a_, *b = (const quad *)b_;
    const size_t n = f->digits;
    quad *out = (quad *)out_, columns[2][QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    const unsigned mode = quads_enter();
    quads_product(k, columns[0], a, b);
    quads_product(k, columns[1], a + n, b + n);
    quads_reduce_two(k, out, columns[0], out + n, columns[1]);
    quads_leave(mode);
}

UNARY(sqr) {
    const quad_constants *k = quad_constants_of(f);
    const quad *a = (const quad *)a_;
    const size_t n = f->digits;
    quad *out = (quad *)out_, columns[2][QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    const unsigned mode = quads_enter();
    k->kernels.square(k, columns[0], a);
    k->kernels.square(k, columns[1], a + n);
    quads_reduce_two(k, out, columns[0], out + n, columns[1]);
    quads_leave(mode);
}

BINARY(fp2_mul) {
    const size_t n = f->digits;
    const unsigned mode = quads_enter();
    for (size_t half = 0; half <= n; half += n)
        quads_fp2_mul(quad_constants_of(f), n, 2 * n, (quad *)out_ + half, (const quad *)a_ + half,
                      (const quad *)b_ + half);
    quads_leave(mode);
}

UNARY(fp2_sqr) {
    const size_t n = f->digits;
    const unsigned mode = quads_enter();
    for (size_t half = 0; half <= n; half += n)
        quads_fp2_sqr(quad_constants_of(f), n, 2 * n, (quad *)out_ + half, (const quad *)a_ + half);
    quads_leave(mode);
}

QUAD_INLINE void combine_loosely(const pqiso_field *f, int sign, quad *out, const quad *a,
                                 const quad *b) {
    for (size_t j = 0, count = quads_in(f); j < count; j += 2) {
        out[j] = quad_sum(a, sign, b, j);
        out[j + 1] = quad_sum(a, sign, b, j + 1);
    }
}

QUAD_INLINE void combine(const pqiso_field *f, int sign, quad *out, const quad *a, const quad *b) {
    const quad_constants *k = quad_constants_of(f);
    const size_t n = f->digits;
    for (unsigned part = f->degree; part--; out += 2 * n, a += 2 * n, b += 2 * n)
        quads_shrink_two(k, n, out, a, sign, b);
}

#define LINEAR(name, how, sign)                                                                    \
    BINARY(name) {                                                                                 \
        how(f, sign, (quad *)out_, (const quad *)a_, (const quad *)b_);                            \
    }
LINEAR(add, combine, 1)
LINEAR(sub, combine, -1)
LINEAR(add_loose, combine_loosely, 1)
LINEAR(sub_loose, combine_loosely, -1)

/* Runs over the digits j of the even lanes, in either degree. */
#define EACH_EVEN_DIGIT(f, n)                                                                      \
    for (size_t first = 0, count = quads_in(f); first < count; first += 2 * (n))                   \
        for (size_t j = first; j < first + (n); j++)

OPERATION(select_lanes, pqiso_mask mask, const pqiso_word *a_, const pqiso_word *b_) {
    const quad *a = (const quad *)a_, *b = (const quad *)b_;
    const quad even = q_mask(mask), odd = q_mask(mask >> 1);
    const size_t n = f->digits;
    quad *out = (quad *)out_;
    EACH_EVEN_DIGIT(f, n) {
        out[j] = q_select(even, a[j], b[j]);
        out[n + j] = q_select(odd, a[n + j], b[n + j]);
    }
}

QUAD_INLINE void swap_quads(quad mask, quad *a, quad *b) {
    const quad x = *a, y = *b;
    *a = q_select(mask, y, x);
    *b = q_select(mask, x, y);
}

OPERATION(swap_lanes, pqiso_word *b_, pqiso_mask mask) {
    const quad even = q_mask(mask), odd = q_mask(mask >> 1);
    const size_t n = f->digits;
    quad *a = (quad *)out_, *b = (quad *)b_;
    EACH_EVEN_DIGIT(f, n) {
        swap_quads(even, a + j, b + j);
        swap_quads(odd, a + n + j, b + n + j);
    }
}

/* How one half of a permutation picks from the four numbers of its two operands. */
typedef struct {
    quad_order order;
    quad from_odd, from_second;
} picker;

QUAD_INLINE picker picker_of(const uint8_t *from) {
    const quad_order lanes = q_words(from[0], from[2], from[4], from[6]);
    return (picker){q_order(lanes >> 1), q_bit(lanes, 0), q_bit(lanes, 3)};
}

QUAD_INLINE quad picked_from(picker how, const quad *a, size_t n) {
    return q_select(how.from_odd, q_permute(a[n], how.order), q_permute(a[0], how.order));
}

QUAD_INLINE quad picked(picker how, const quad *a, const quad *b, size_t n) {
    const quad first = picked_from(how, a, n);
    return a == b ? first : q_select(how.from_second, picked_from(how, b, n), first);
}

OPERATION(permute_lanes, const pqiso_word *a_, const pqiso_word *b_,
          const uint8_t from[PQISO_LANES]) {
    const quad *a = (const quad *)a_, *b = (const quad *)b_;
    const picker even = picker_of(from), odd = picker_of(from + 1);
    const size_t n = f->digits;
    quad *out = (quad *)out_;
    EACH_EVEN_DIGIT(f, n) {
        const quad waiting = picked(even, a + j, b + j, n);
        out[n + j] = picked(odd, a + j, b + j, n);
        out[j] = waiting;
    }
}

QUAD_TARGET static pqiso_mask is_zero(const pqiso_field *f, const pqiso_word *a_) {
    const quad *a = (const quad *)a_;
    const size_t n = f->digits;
    quad even = a[0], odd = a[n];
    for (size_t j = 1; j < n; j++) {
        even = q_or(even, a[j]);
        odd = q_or(odd, a[n + j]);
    }
    const unsigned low = q_zero_places(q_even_of_both(even, odd));
    const unsigned high = q_zero_places(q_odd_of_both(even, odd));
    return (low & 3) | (high & 3) << 2 | (low & 12) << 2 | (high & 12) << 4;
}

/* The digits are unsigned, which is weight 2. */
OPERATION(from_plain, const pqiso_word *plain, size_t stride) {
    const quad_constants *k = quad_constants_of(f);
    const size_t n = f->digits;
    quad *out = (quad *)out_;
    const unsigned mode = quads_enter();
    for (size_t half = 0; half < (stride ? 2 : 1); half++, out += n) {
        for (size_t j = 0; j < n; j++)
            for (size_t place = 0; place < 4; place++)
                out[j][place] = (double)(int64_t)plain_digit(plain + (2 * place + half) * stride,
                                                             f->limbs, f->digit_bits, j);
        quads_mul(k, out, out, k->numbers + QUAD_R_SQUARED * n);
    }
    quads_leave(mode);
    if (!stride)
        memcpy(out, out - n, n * sizeof *out);
}

QUAD_TARGET static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride,
                                 const pqiso_word *a) {
    const quad_constants *k = quad_constants_of(f);
    const size_t n = f->digits;
    const unsigned w = f->digit_bits;
    const quad *p = k->numbers + QUAD_P * n;
    quad x[2][QUAD_MOST_DIGITS], columns[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    const unsigned mode = quads_enter();
    for (size_t half = 0; half < 2; half++) {
        for (size_t j = 0; j < 2 * n - 1; j++) {
            columns[2 * j] = k->empty;
            columns[2 * j + 1] = j < n ? ((const quad *)a)[half * n + j] : q_splat(0);
        }
        quads_reduce(k, x[half], columns);
    }
    quads_leave(mode);

    for (size_t lane = 0; lane < PQISO_LANES; lane++) {
        pqiso_word *out = plain + lane * stride;
        int64_t digits[QUAD_MOST_DIGITS], negative = 0, carry = 0;
        for (size_t j = 0; j < n; j++) {
            digits[j] = (int64_t)x[lane % 2][j][lane / 2];
            negative = (negative + digits[j]) >> w;
        }
        negative = (int64_t)ct_barrier((pqiso_word)negative);
        memset(out, 0, f->limbs * sizeof *out);
        for (size_t j = 0; j * w < f->bits; j++, carry >>= w) {
            carry += digits[j] + (negative & (int64_t)p[j][0]);
            plain_put_digit(out, f->limbs, w, j, (pqiso_word)carry & ((UINT64_C(1) << w) - 1));
        }
    }
}

/* x modulo R, in digits of at most half the base in size, in all four places. */
QUAD_TARGET static void set_number(const pqiso_field *f, quad_constants *k, size_t which,
                                   const pqiso_word *x, size_t limbs) {
    const unsigned w = f->digit_bits;
    int64_t carry = 0;
    for (size_t j = 0; j < f->digits; j++) {
        const int64_t digit = carry + (int64_t)plain_digit(x, limbs, w, j);
        carry = (digit + (INT64_C(1) << (w - 1))) >> w;
        k->numbers[which * f->digits + j] = q_splat((double)(digit - (carry << w)));
    }
}

QUAD_TARGET static void set_numbers(const pqiso_field *f, quad_constants *k) {
    const size_t n = f->digits, limbs = f->digit_bits * n / 64 + 1;
    pqiso_word x[limbs + 1];
    set_number(f, k, QUAD_P, f->p, f->limbs);
    memset(x, 0, sizeof x);
    x[0] = 1;
    x[f->limbs] = words_add(f->limbs, x, x, f->p);
    set_number(f, k, QUAD_PLUS_ONE, x, limbs);
    pqiso_plain_negated_inverse(x, limbs, f->p, f->limbs);
    set_number(f, k, QUAD_INVERSE, x, limbs);
    pqiso_plain_power_of_two(x, 2 * f->digit_bits * n, f->p, f->limbs);
    set_number(f, k, QUAD_R_SQUARED, x, f->limbs);

    const quad *digits = k->numbers + QUAD_P * n, inverse = k->base.inverse;
    for (size_t j = 0; j < n; j++)
        k->numbers[QUAD_ESTIMATE * n + n - 1 - j] =
            q_add_product(digits[j], j ? digits[j - 1] : q_splat(0), inverse) * inverse;
    k->inverse_top = q_splat(1) / q_add_product(digits[n - 2], digits[n - 1], k->base.power);
}

/* The cheapest kernels that fit p. */
static const quad_kernels *kernels_for(const pqiso_field *f) {
    unsigned ones = 0;
    while (ones < f->bits && words_bit(f->p, ones))
        ones++;
    const quad_kernels *e = kernel_table;
    while ((unsigned)e->digits * e->digit_bits < f->bits + QUAD_HEADROOM ||
           (unsigned)e->zero_digits * e->digit_bits > ones)
        e++;
    return e;
}

/* Fitted to batches on a Zen 5, as the tenths of a cycle that a product and a sum take. */
static unsigned lanes_cost(const pqiso_field *f) {
    const size_t n = f->digits, reduced = n - f->zero_digits, limbs = f->limbs;
    const size_t carries = reduced == 1 ? 54 : f->zero_digits ? 82 : 92;
    size_t lanes = 13 * n * (n + reduced) + carries * n + 220;
    if (n * (n + reduced) > MOST_CACHED_QUAD_PRODUCTS)
        lanes += lanes / 3;
    const size_t word = 12 * limbs * (2 * limbs - f->scalar->zero_digits) + 20 * limbs + 40;
    return (unsigned)(2 * lanes * 100 * 100 / (word * pqiso_cpu_quad_speed(0)));
}

_Static_assert(PQISO_MAX_QUAD_BITS + QUAD_HEADROOM <= QUAD_TABLE_BITS, "no kernel fits the limit");
_Static_assert((int)QUAD_TABLE_DIGITS <= (int)QUAD_MOST_DIGITS, "the arrays are too short");

QUAD_TARGET static int set_constants(pqiso_field *f) {
    const quad_kernels *kernels = kernels_for(f);
    const size_t n = kernels->digits;
    quad_constants *k =
        pqiso_alloc(1, sizeof *k + (QUAD_NUMBERS * n + QUAD_COLUMNS(n)) * sizeof(quad));
    if (!k)
        return PQISO_NO_MEMORY;
    f->constants = (const pqiso_word *)k;
    f->digits = n;
    f->digit_bits = kernels->digit_bits;
    f->zero_digits = kernels->zero_digits;
    f->words = n * PQISO_LANES;
    f->lanes_cost = lanes_cost(f);
    k->kernels = *kernels;
    k->base.power = q_splat((double)(INT64_C(1) << kernels->digit_bits));
    k->base.inverse = q_splat(1) / k->base.power;
    k->rounder = q_splat(0x3p51);
    k->empty = k->rounder * q_splat((double)(INT64_C(1) << kernels->split_bits));
    for (size_t j = 0; j < QUAD_COLUMNS(n); j += 2)
        k->numbers[QUAD_NUMBERS * n + j] = k->empty;
    set_numbers(f, k);
    return PQISO_OK;
}

int pqiso_quads_setup(pqiso_field *f) {
    if (f->degree == 1) {
        if (set_constants(f))
            return PQISO_NO_MEMORY;
        f->select = select_lanes;
        f->swap = swap_lanes;
        f->permute = permute_lanes;
        f->is_zero = is_zero;
        f->from_plain = from_plain;
        f->to_plain = to_plain;
    }
    f->mul = f->degree == 1 ? mul : fp2_mul;
    f->sqr = f->degree == 1 ? sqr : fp2_sqr;
    f->hadamard = pqiso_quads_hadamard;
    f->least_transform = PQISO_LARGEST_TRANSFORM; /* on four elements, sums were as quick */
    f->add = add;
    f->sub = sub;
    f->add_loose = add_loose;
    f->sub_loose = sub_loose;
    return PQISO_OK;
}
#endif
