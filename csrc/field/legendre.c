/* The binary GCD of (a, b) = (x, p), keeping track of the Kronecker symbol (a / b).
 *
 * As in Pornin's "Optimized Binary GCD for Modular Inversion", runs of steps are decided on one
 * word of each number: its top 32 bits and its low 32 bits. A run of 30 steps leaves three of the
 * low bits exact, which is all that the symbol reads. A wrong comparison can make one of the
 * numbers negative, but never both, so reciprocity still holds. Each run takes at least 30 bits
 * off their combined length. */
#include "field/field.h"

enum { STEPS = 30 };

/* The words that stand for a and b. They are exact once both fit in a word. */
static void approximate(uint64_t *words, const pqiso_word *a, const pqiso_word *b, size_t limbs) {
    uint64_t a_high = 0, a_low = a[0], b_high = 0, b_low = b[0];
    for (size_t i = 1; i < limbs; i++) {
        const uint64_t empty = ct_spread(ct_is_zero(a[i] | b[i]));
        a_high = ct_select(empty, a_high, a[i]);
        b_high = ct_select(empty, b_high, b[i]);
        a_low = ct_select(empty, a_low, a[i - 1]);
        b_low = ct_select(empty, b_low, b[i - 1]);
    }
    const uint64_t exact = ct_spread(ct_is_zero(a_high | b_high));
    for (unsigned shift = 32; shift; shift /= 2) {
        const uint64_t room = ct_spread(ct_is_zero((a_high | b_high) >> (64 - shift)));
        a_high = ct_select(room, a_high << shift | a_low >> (64 - shift), a_high);
        b_high = ct_select(room, b_high << shift | b_low >> (64 - shift), b_high);
        a_low = ct_select(room, a_low << shift, a_low);
        b_low = ct_select(room, b_low << shift, b_low);
    }
    words[0] = ct_select(exact | UINT32_MAX, a[0], a_high);
    words[1] = ct_select(exact | UINT32_MAX, b[0], b_high);
}

/* Takes the steps, and returns in bit 0 whether they change the symbol. The new a and b are given
 * by `rows`: f + 2^32 g stands for (f a + g b) / 2^STEPS, where |f| + |g| <= 2^STEPS. */
static uint64_t take_steps(uint64_t *rows, uint64_t a, uint64_t b) {
    uint64_t a_row = 1, b_row = (uint64_t)1 << 32, flips = 0;
    for (int step = 0; step < STEPS; step++) {
        const uint64_t odd = ct_spread(a);
        const uint64_t swap = odd & ct_barrier((uint64_t)(((pqiso_wide)a - b) >> 64));
        const uint64_t difference = a - (odd & b), row_difference = a_row - (odd & b_row);
        flips ^= (swap & a & b) >> 1;
        b = ct_select(swap, a, b);
        b_row = ct_select(swap, a_row, b_row) << 1;
        a = ((difference ^ swap) - swap) >> 1;
        a_row = (row_difference ^ swap) - swap;
        flips ^= (b + 2) >> 2;
    }
    rows[0] = a_row;
    rows[1] = b_row;
    return flips;
}

/* out = |f a + g b| / 2^STEPS. Returns all ones if the sum was negative. */
static uint64_t apply(pqiso_word *out, uint64_t row, const pqiso_word *a, const pqiso_word *b,
                      size_t limbs) {
    const int64_t f = (int32_t)(uint32_t)row, g = (int64_t)(row - (uint64_t)f) >> 32;
    __int128 sum = 0;
    for (size_t i = 0; i < limbs; i++, sum >>= 64)
        out[i] = (pqiso_word)(sum += (__int128)f * a[i] + (__int128)g * b[i]);
    const uint64_t top = (uint64_t)sum, negative = ct_spread(top >> 63);
    pqiso_wide carry = negative & 1;
    for (size_t i = 0; i < limbs; i++, carry >>= 64) {
        const pqiso_word word = out[i] >> STEPS | (i + 1 < limbs ? out[i + 1] : top)
                                                      << (64 - STEPS);
        out[i] = (pqiso_word)(carry += word ^ negative);
    }
    return negative;
}

static pqiso_mask is_non_square(const pqiso_field *f, const pqiso_word *x) {
    const size_t limbs = f->limbs;
    pqiso_word pairs[2][2 * limbs];
    uint64_t flips = 0, words[2], rows[2], nonzero = 0;
    for (size_t i = 0; i < limbs; i++) {
        nonzero |= pairs[0][i] = x[i];
        pairs[0][limbs + i] = f->p[i];
    }
    for (unsigned run = 0; run * STEPS < 2 * f->bits; run++) {
        const pqiso_word *a = pairs[run % 2], *b = a + limbs;
        pqiso_word *new_a = pairs[1 - run % 2], *new_b = new_a + limbs;
        approximate(words, a, b, limbs);
        flips ^= take_steps(rows, words[0], words[1]);
        apply(new_b, rows[1], a, b, limbs);
        flips ^= apply(new_a, rows[0], a, b, limbs) & new_b[0] >> 1;
    }
    return (pqiso_mask)(flips & (1 ^ ct_is_zero(nonzero)));
}

pqiso_mask pqiso_fe_non_squares(const pqiso_field *f, const pqiso_word *a, unsigned lanes) {
    pqiso_word plain[f->lanes * f->limbs];
    pqiso_mask mask = 0;
    fe_export(f, plain, f->limbs, a);
    for (unsigned lane = 0; lane < lanes; lane++)
        mask |= is_non_square(f, plain + lane * f->limbs) << lane;
    return mask;
}
