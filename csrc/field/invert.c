/* Constant-time inversion by Bernstein and Yang's division steps ("Fast constant-time gcd
 * computation and modular inversion", 2019), 62 steps at a time.
 *
 * Numbers are little-endian digits in [0, 2^62), except that the top digit carries the sign. */
#include "field/backend.h"
#include "field/general/api.h"

enum { STEPS = 62 };
#define DIGIT_MASK ((INT64_C(1) << STEPS) - 1)

typedef __int128 signed_wide;

/* 2^62 (f', g') = (u f + v g, q f + r g), with |u| + |v| and |q| + |r| at most 2^62. */
typedef struct {
    int64_t u, v, q, r;
} transition;

/* A step maps (delta, f, g) to (1 - delta, g, (g - f) / 2) if delta > 0 and g is odd, and else to
 * (1 + delta, f, (g + (g mod 2) f) / 2). The low words of f and g decide 62 of them. */
static transition division_steps(uint64_t *delta_io, uint64_t f, uint64_t g) {
    uint64_t u = 1, v = 0, q = 0, r = 1, minus_delta = 0 - *delta_io;
    for (int i = 0; i < STEPS; i++) {
        const uint64_t positive = ct_spread(minus_delta >> 63), odd = ct_spread(g);
        const uint64_t exchange = positive & odd;
        const uint64_t next_g = g + (((f ^ positive) - positive) & odd);
        const uint64_t next_q = q + (((u ^ positive) - positive) & odd);
        const uint64_t next_r = r + (((v ^ positive) - positive) & odd);
        f = ct_select(exchange, g, f);
        u = ct_select(exchange, q, u) << 1;
        v = ct_select(exchange, r, v) << 1;
        g = next_g >> 1;
        q = next_q;
        r = next_r;
        minus_delta = (minus_delta ^ exchange) + ~exchange;
    }
    *delta_io = 0 - minus_delta;
    return (transition){(int64_t)u, (int64_t)v, (int64_t)q, (int64_t)r};
}

/* (x, y) = (u x + v y + mx p, q x + r y + my p) / 2^62, where both divisions are exact. */
PQISO_INLINE void apply(size_t n, int64_t *x, int64_t *y, transition t, int64_t mx, int64_t my,
                        const int64_t *p) {
    signed_wide sum_x = 0, sum_y = 0;
    for (size_t i = 0; i < n; i++) {
        sum_x += (signed_wide)t.u * x[i] + (signed_wide)t.v * y[i] + (signed_wide)mx * p[i];
        sum_y += (signed_wide)t.q * x[i] + (signed_wide)t.r * y[i] + (signed_wide)my * p[i];
        if (i) {
            x[i - 1] = (int64_t)sum_x & DIGIT_MASK;
            y[i - 1] = (int64_t)sum_y & DIGIT_MASK;
        }
        sum_x >>= STEPS;
        sum_y >>= STEPS;
    }
    x[n - 1] = (int64_t)sum_x;
    y[n - 1] = (int64_t)sum_y;
}

static int64_t sign_of(size_t n, const int64_t *x) {
    return (int64_t)ct_spread((uint64_t)x[n - 1] >> 63);
}

/* The multiple of p that makes a d + b e divisible by 2^62 and keeps the quotient in (-2p, p):
 * it first lifts a negative d or e into (-p, p), then subtracts less than 2^62 more. */
static int64_t correction(size_t n, int64_t a, int64_t b, const int64_t *d, const int64_t *e,
                          uint64_t p_inverse) {
    const int64_t lift = (a & sign_of(n, d)) + (b & sign_of(n, e));
    const uint64_t low = (uint64_t)a * (uint64_t)d[0] + (uint64_t)b * (uint64_t)e[0];
    return lift - (int64_t)((low * p_inverse + (uint64_t)lift) & DIGIT_MASK);
}

/* x = (x + p if x is negative, else x), negated where `negate` is all ones. */
static void lift_and_negate(size_t n, int64_t *x, const int64_t *p, int64_t negate) {
    const int64_t negative = sign_of(n, x);
    int64_t carry = 0;
    for (size_t i = 0; i < n; i++) {
        carry += ((x[i] + (p[i] & negative)) ^ negate) - negate;
        x[i] = i + 1 < n ? carry & DIGIT_MASK : carry;
        carry >>= STEPS;
    }
}

/* x = 1 / x mod p on plain integers below p, or 0 for 0. */
static void invert_plain(pqiso_word *x, const pqiso_word *modulus, unsigned bits) {
    const size_t limbs = (bits + 63) / 64, n = (bits + 1) / STEPS + 1;
    const size_t steps = (49 * (size_t)bits + 80) / 17; /* Theorem 11.2 */
    const uint64_t p_inverse = 0 - word_negated_inverse(modulus[0]);
    int64_t p[n], f[n], g[n], d[n], e[n]; /* f = d x and g = e x, mod p */
    for (size_t i = 0; i < n; i++) {
        f[i] = p[i] = (int64_t)plain_digit(modulus, limbs, STEPS, i);
        g[i] = (int64_t)plain_digit(x, limbs, STEPS, i);
        d[i] = 0;
        e[i] = i == 0;
    }

    uint64_t delta = 1;
    for (size_t done = 0; done < steps; done += STEPS) {
        const transition t = division_steps(&delta, (uint64_t)f[0], (uint64_t)g[0]);
        apply(n, f, g, t, 0, 0, p);
        apply(n, d, e, t, correction(n, t.u, t.v, d, e, p_inverse),
              correction(n, t.q, t.r, d, e, p_inverse), p);
    }
    /* Now g = 0 and f = +-1, unless x = 0, which leaves d = 0. */
    lift_and_negate(n, d, p, sign_of(n, f));
    lift_and_negate(n, d, p, 0);

    for (size_t i = 0; i < limbs; i++) {
        const size_t at = 64 * i / STEPS;
        pqiso_wide pair = (uint64_t)d[at];
        pair |= at + 1 < n ? (pqiso_wide)(uint64_t)d[at + 1] << STEPS : 0;
        x[i] = (pqiso_word)(pair >> (64 * i % STEPS));
    }
}

/* One scalar inversion serves all the lanes. */
static void invert_lanes(const pqiso_field *f, pqiso_word *plain) {
    const pqiso_field *scalar = f->scalar;
    FE_LOCALS(scalar, values, 2 * PQISO_LANES);
    for (unsigned lane = 0; lane < f->lanes; lane++)
        fe_import(scalar, FE_AT(scalar, values, lane), plain + lane * f->limbs, 0);
    pqiso_fe_invert_many(scalar, values, f->lanes, FE_AT(scalar, values, PQISO_LANES));
    for (unsigned lane = 0; lane < f->lanes; lane++)
        fe_export(scalar, plain + lane * f->limbs, 0, FE_AT(scalar, values, lane));
}

void pqiso_fe_invert(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    if (f->counted) {
        f->counts[PQISO_COUNT_INV]++;
        f = f->counted;
    }
    if (f->modulus) {
        pqiso_general_invert_var(f, out, a);
        return;
    }
    if (f->degree == 2) {
        const pqiso_field *fp = f->base;
        FE_LOCAL(fp, scale);
        pqiso_fe_norm(f, scale, a);
        pqiso_fe_invert(fp, scale, scale);
        fe_mul(fp, out, a, scale);
        fe_neg(fp, scale, scale);
        fe_mul(fp, FE_AT(fp, out, 1), FE_AT(fp, a, 1), scale);
        return;
    }
    pqiso_word plain[f->lanes * f->limbs];
    fe_export(f, plain, f->limbs, a);
    if (f->lanes == 1)
        invert_plain(plain, f->p, f->bits);
    else
        invert_lanes(f, plain);
    fe_import(f, out, plain, f->limbs);
}

/* Montgomery's trick, with 1 standing in for each zero. */
void pqiso_fe_invert_many(const pqiso_field *f, pqiso_word *elements, size_t count,
                          pqiso_word *scratch) {
    FE_LOCAL(f, product);
    FE_LOCAL(f, factor);
    fe_copy(f, product, f->one);
    for (size_t i = 0; i < count; i++) {
        const pqiso_word *x = FE_AT(f, elements, i);
        fe_copy(f, FE_AT(f, scratch, i), product);
        fe_select(f, i ? factor : product, fe_is_zero(f, x), f->one, x);
        if (i)
            fe_mul(f, product, product, factor);
    }
    pqiso_fe_invert(f, product, product);
    for (size_t i = count; i--;) {
        pqiso_word *x = FE_AT(f, elements, i);
        const pqiso_mask zero = fe_is_zero(f, x);
        if (i) {
            fe_select(f, factor, zero, f->one, x);
            fe_mul(f, x, product, FE_AT(f, scratch, i));
            fe_mul(f, product, product, factor);
        }
        fe_select(f, x, zero, f->zero, i ? x : product);
    }
}
