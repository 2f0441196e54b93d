/* Compiled twice: by ifma.c and by emulated.c.
 *
 * Lane l of vector v is digit 8v + l of a number, and n counts vectors. The reduction divides by
 * 2^(416n), so one factor is first shifted up by the bits that this exceeds R. It finds the whole
 * quotient at once, as the low half of a product, since one digit at a time would leave the lanes
 * waiting. A column gathers at most 48n terms below 2^52, which fits a signed word for n < 42. */
#include "field/lanes/vector.h"
#include "field/large.h"
#include "field/striped/striped.h"

_Static_assert(PQISO_MAX_BITS / STRIPE_BITS + 1 < 42, "a column must fit a signed word");

#define LANES(...) v_from_bytes(((const uint8_t[PQISO_LANES]){__VA_ARGS__}))
#define EACH_SHIFT PQISO_UNROLL(8) for (size_t s = 0; s < PQISO_LANES; s++)

enum { NO_LANE = PQISO_LANES };
enum { QUOTIENT_TABLE, MODULUS_TABLE }; /* of -1/p - 1 and of p + 1: both have the same low zeros */

static vector *table_of(const pqiso_field *f, size_t which) {
    return (vector *)(f->constants + striped_tables_start(f) + which * striped_table_words(f));
}

/* The lanes of x moved up by s places, with the top ones of `below` coming in. */
LANE_INLINE vector lanes_up(vector below, vector x, size_t s) {
    const vector from = v_sub(LANES(8, 9, 10, 11, 12, 13, 14, 15), v_splat(s));
    return v_permute2_public(from, below, x);
}

LANE_INLINE vector lanes_of(vector x, vector from) {
    return v_permute2_public(from, x, v_splat(0));
}

/* The digits of `size` bytes, shifted up by `offset` bytes. */
LANE_TARGET static void to_digits(size_t n, vector *out, const void *x, size_t size,
                                  size_t offset) {
    uint8_t bytes[n * STRIPE_BYTES + sizeof(vector)];
    memset(bytes, 0, sizeof bytes);
    memcpy(bytes + offset, x, size);
    for (size_t v = 0; v < n; v++) {
        vector words;
        memcpy(&words, bytes + v * STRIPE_BYTES, sizeof words);
        const vector low = v_shift_right(lanes_of(words, LANES(0, 0, 1, 2, 3, 4, 4, 5)),
                                         LANES(0, 52, 40, 28, 16, 4, 56, 44));
        const vector high = v_shift_left(lanes_of(words, LANES(1, 1, 2, 3, 4, 5, 5, 6)),
                                         LANES(63, 12, 24, 36, 48, 60, 8, 20));
        out[v] = v_and(v_or(low, high), v_splat(DIGIT_MASK));
    }
}

/* Each vector gives six and a half words, and `out` needs room for a whole one after the last. */
LANE_INLINE void from_digits(size_t n, pqiso_word *out, const vector *x) {
    for (size_t v = 0; v < n; v++) {
        const vector low = v_shift_right(lanes_of(x[v], LANES(0, 1, 2, 3, 4, 6, 7, NO_LANE)),
                                         LANES(0, 12, 24, 36, 48, 8, 20, 0));
        const vector middle =
            v_shift_left(lanes_of(x[v], LANES(1, 2, 3, 4, 5, 7, NO_LANE, NO_LANE)),
                         LANES(52, 40, 28, 16, 4, 44, 0, 0));
        /* Only the fifth word reaches into a third digit. */
        const vector high = v_shift_left(
            lanes_of(x[v], LANES(NO_LANE, NO_LANE, NO_LANE, NO_LANE, 6, NO_LANE, NO_LANE, NO_LANE)),
            v_splat(56));
        const vector words = v_or(v_or(low, middle), high);
        memcpy((uint8_t *)out + v * STRIPE_BYTES, &words, sizeof words);
    }
}

/* A factor's table has the eight shifts of each of its vectors, and of one more. */
LANE_INLINE void make_table(size_t n, vector *table, const vector *x) {
    vector below = v_splat(0);
    for (size_t v = 0; v <= n; v++, table += PQISO_LANES) {
        const vector here = v < n ? x[v] : v_splat(0);
        EACH_SHIFT table[s] = lanes_up(below, here, s);
        below = here;
    }
}

/* out[k] = addend[k] + the columns of a times the table's number, for vectors k from `first` to
 * before `stop`. The number's lowest `zeros` vectors are zero. The very first column lacks the high
 * halves that come from below it. */
LANE_TARGET static void add_columns(size_t n, vector *out, const vector *addend, const vector *a,
                                    const vector *table, size_t zeros, size_t first, size_t stop) {
    const vector zero = v_splat(0);
    vector below = zero;
    for (size_t k = first; k < stop; k++) {
        /* Eight chains of sums keep two multipliers busy. */
        vector low[4] = {addend ? addend[k] : zero, zero, zero, zero};
        vector high[4] = {zero, zero, zero, zero};
        for (size_t g = k > n ? k - n : 0; g < n && g + zeros <= k; g++) {
            const pqiso_word *digits = (const pqiso_word *)(a + g);
            EACH_SHIFT {
                const vector x = v_in_register(v_splat(digits[s]));
                const vector y = v_in_register(table[(k - g) * PQISO_LANES + s]);
                low[s % 4] = v_add_low(low[s % 4], x, y);
                high[s % 4] = v_add_high(high[s % 4], x, y);
            }
        }
        const vector highs = v_add(v_add(high[0], high[1]), v_add(high[2], high[3]));
        const vector lows = v_add(v_add(low[0], low[1]), v_add(low[2], low[3]));
        out[k] = v_add(lows, lanes_up(below, highs, 1));
        below = highs;
    }
}

/* Turns columns into digits, with a first carry from the top lane of `below`. After one step every
 * carry is 0 or 1, and a sum of two masks ripples those along, as in a carry-lookahead adder. */
LANE_INLINE void carry_columns(size_t n, vector *out, const vector *columns, vector below) {
    const vector full = v_splat(DIGIT_MASK);
    unsigned ripple = 0;
    for (size_t v = 0; v < n; v++) {
        const vector carries = v_carry(columns[v]);
        const vector x = v_add(v_and(columns[v], full), lanes_up(below, carries, 1));
        const vector room = v_sub(full, x);
        const pqiso_mask passes = v_zero_lanes(room);
        ripple += 2 * v_negative(room) + passes;
        out[v] = v_and(v_add_where((ripple ^ passes) & 0xff, x, v_splat(1)), full);
        ripple >>= PQISO_LANES;
        below = carries;
    }
}

LANE_TARGET static void wide_product(const pqiso_field *f, pqiso_word *t, const pqiso_word *a,
                                     const pqiso_word *b, const pqiso_word *addend) {
    const size_t n = striped_vectors(f), size = f->limbs * sizeof *a;
    vector x[n], y[n], table[(n + 1) * PQISO_LANES];
    to_digits(n, y, b, size, 0);
    to_digits(n, x, a, size, n * STRIPE_BYTES - size);
    make_table(n, table, y);
    add_columns(n, (vector *)t, (const vector *)addend, x, table, 0, 0, 2 * n);
}

LANE_TARGET static void reduce(const pqiso_field *f, pqiso_word *out, pqiso_word *columns) {
    const size_t n = striped_vectors(f), zeros = 64 * f->zero_digits / STRIPE_BITS;
    vector *t = (vector *)columns, low[n], q[n];
    carry_columns(n, low, t, v_splat(0));
    add_columns(n, q, low, low, table_of(f, QUOTIENT_TABLE), zeros, 0, n);
    carry_columns(n, q, q, v_splat(0));
    add_columns(n, t, t, q, table_of(f, MODULUS_TABLE), zeros, n - 1, 2 * n);

    /* The low half of t + q (p + 1) - q is a multiple of 2^(416n). The columns below its top one
     * add less than 2^12 to that one, so rounding it gives the carry. */
    const vector rounded = v_add(v_sub(t[n - 1], q[n - 1]), v_splat(DIGIT_MASK / 2));
    carry_columns(n, q, t + n, v_carry(rounded));
    pqiso_word value[n * STRIPE_BYTES / sizeof *out + PQISO_LANES];
    from_digits(n, value, q);
    pqiso_large_store(f, out, value, value[f->limbs]);
}

static size_t wide_words(const pqiso_field *f) {
    return 2 * striped_vectors(f) * PQISO_LANES;
}

static void mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    _Alignas(64) pqiso_word t[wide_words(f)];
    wide_product(f, t, a, b, NULL);
    reduce(f, out, t);
}

static void fp2_mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                    const pqiso_word *b) {
    large_fp2_mul(f, wide_words(f), wide_product, reduce, out, a, b);
}

LANE_TARGET static void make_tables(const pqiso_field *f) {
    const size_t n = striped_vectors(f), limbs = (n * STRIPE_BYTES + 7) / 8;
    pqiso_word inverse[limbs];
    vector digits[n];
    pqiso_plain_negated_inverse(inverse, limbs, f->p, f->limbs);
    inverse[0]--;
    to_digits(n, digits, inverse, n * STRIPE_BYTES, 0);
    make_table(n, table_of(f, QUOTIENT_TABLE), digits);
    to_digits(n, digits, f->constants + SCALAR_PLUS_ONE * f->limbs, f->limbs * sizeof *f->p, 0);
    make_table(n, table_of(f, MODULUS_TABLE), digits);
}

void LANE_NAME(striped_setup)(const pqiso_field *f, pqiso_kernels *kernels) {
    if (f->degree == 1) {
        make_tables(f);
        kernels->mul = mul;
        kernels->sqr = pqiso_square_by_product;
    } else if (scalar_spare_bits(f)) {
        kernels->mul = fp2_mul;
    }
}
