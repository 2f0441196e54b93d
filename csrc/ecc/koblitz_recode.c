/* The regular width-w tau-NAF, in constant time: a fixed number of digits, none of them zero. */
#include <string.h>

#include "ecc/koblitz.h"

const koblitz_entry pqiso_koblitz_entries[KOBLITZ_MAX_ENTRIES] = {
    {1, 0, 0, 0, 0},  {-1, 1, 1, 1, 0}, {1, 1, 1, 0, 0}, {-3, 1, 2, 1, 0},
    {-3, 2, 1, 0, 3}, {-1, 2, 1, 0, 1}, {1, 2, 1, 0, 2}, {1, -3, 4, 1, 0},
};

/* The fewest digits that suffice for every rho with |rho| <= 2.001 sqrt(r), for w = 2 to 5. */
static const unsigned LENGTHS[] = {321, 161, 107, 80};

/* An integer modulo 2^192, in two's complement. */
typedef struct {
    pqiso_wide low;
    uint64_t high;
} wide;

#define WIDE(high, middle, low) {(pqiso_wide)(middle) << 64 | (low), high}

/* delta = D0 + D1 t has norm r. G0 and G1 are the coefficients of 2^384 / delta, rounded down. */
static const wide D0 = WIDE(0x3b381d05, 0xbe5df2e9a3a239c8, 0x3ba3dbe77c9e8da1);
static const wide D1 = WIDE(0xfffffffff9a6c5a6, 0x8ca39b80d2e02854, 0x984e9ec5f9eaee78);
static const uint64_t G0[4] = {0x26e8e57c89053da5, 0x450c1763bae58c5e, 0xda97c22c8254a21c,
                               0x436e4418b};
static const uint64_t G1[4] = {0x3fde7c707bb91f64, 0xbbfba8080c1dedbf, 0x5a1562c330d1c901,
                               0x818cceb1};

static inline wide add(wide a, wide b) {
    pqiso_wide low = a.low + b.low;
    uint64_t carry = (uint64_t)(((a.low & b.low) | ((a.low | b.low) & ~low)) >> 127);
    return (wide){low, a.high + b.high + carry};
}

static inline wide from_signed(uint64_t value) {
    uint64_t sign = 0 - (value >> 63);
    return (wide)WIDE(sign, sign, value);
}

static inline wide times(wide a, wide b) {
    uint64_t a0 = (uint64_t)a.low, a1 = (uint64_t)(a.low >> 64);
    uint64_t b0 = (uint64_t)b.low, b1 = (uint64_t)(b.low >> 64);
    pqiso_wide low = (pqiso_wide)a0 * b0;
    pqiso_wide upper = (low >> 64) + (pqiso_wide)a0 * b1 + (pqiso_wide)a1 * b0;
    uint64_t high = (uint64_t)(upper >> 64) + a0 * b.high + a1 * b1 + a.high * b0;
    return (wide)WIDE(high, (uint64_t)upper, (uint64_t)low);
}

static inline wide scaled(wide a, int factor) {
    return times(a, from_signed((uint64_t)factor));
}

static inline wide shifted_down(wide a, unsigned bits) {
    return (wide){a.low >> bits | (pqiso_wide)(a.high << (64 - bits)) << 64,
                  (uint64_t)((int64_t)a.high >> bits)};
}

/* k g / 2^384, to the nearest integer. */
static wide rounded_quotient(const uint64_t k[5], const uint64_t g[4]) {
    uint64_t product[9] = {0};
    for (int i = 0; i < 5; i++)
        product[i + 4] = words_add_multiple(product + i, g, 4, k[i]);
    return add((wide)WIDE(product[8], product[7], product[6]), from_signed(product[5] >> 63));
}

/* rho = k - q delta, with |rho| <= 2.001 |delta|. As k/delta is rounded to q, q0 goes down by one
 * where that makes rho odd; delta is odd and kills the point, so no correction follows. */
static void reduce(wide rho[2], const uint8_t *scalar) {
    uint64_t k[PQISO_KOBLITZ_SCALAR_BYTES / 8];
    memcpy(k, scalar, sizeof k);
    wide q0 = rounded_quotient(k, G0), q1 = rounded_quotient(k, G1);
    q0 = add(q0, from_signed(ct_spread(~(k[0] ^ (uint64_t)q0.low))));
    rho[0] = add((wide)WIDE(k[2], k[1], k[0]), scaled(times(q0, D0), -1));
    rho[0] = add(rho[0], scaled(times(q1, D1), 2));
    rho[1] = scaled(add(times(q0, D1), times(q1, add(D0, D1))), -1);
}

/* The digit a + bt that is congruent to `residue` modulo t^width, where t = 6. */
static inline uint8_t find_digit(uint64_t residue, unsigned width, uint64_t *a, uint64_t *b) {
    uint64_t digit = 0, modulus = (1u << width) - 1;
    *a = *b = 0;
    for (unsigned j = 0; j < 1u << (width - 2); j++) {
        uint64_t ea = (uint64_t)pqiso_koblitz_entries[j].a;
        uint64_t eb = (uint64_t)pqiso_koblitz_entries[j].b;
        uint64_t plus = ct_spread(ct_is_zero((residue - ea - 6 * eb) & modulus));
        uint64_t minus = ct_spread(ct_is_zero((residue + ea + 6 * eb) & modulus));
        digit |= (plus & 2 * j) | (minus & (2 * j + 1));
        *a |= (plus & ea) | (minus & -ea);
        *b |= (plus & eb) | (minus & -eb);
    }
    return (uint8_t)digit;
}

static inline uint64_t residue_of(const wide rho[2]) {
    return (uint64_t)rho[0].low + 6 * (uint64_t)rho[1].low;
}

/* (1 - t)^(width - 1) = c + dt; dividing by t is multiplying by (1 - t) / 2. */
PQISO_INLINE void expand(koblitz_expansion *k, wide rho[2], unsigned width, int c, int d) {
    const unsigned top = LENGTHS[width - KOBLITZ_MIN_WIDTH] - 1;
    uint64_t a, b;
    for (unsigned i = 0; i < top; i++) {
        /* The offset leaves an odd multiple of t^(width - 1), so the next digit is odd too. */
        k->digits[i] = find_digit(residue_of(rho) + (1u << (width - 1)), width, &a, &b);
        wide x = add(rho[0], from_signed(-a)), y = add(rho[1], from_signed(-b));
        rho[0] = shifted_down(add(scaled(x, c), scaled(y, -2 * d)), width - 1);
        rho[1] = shifted_down(add(scaled(x, d), scaled(y, c + d)), width - 1);
    }
    k->digits[top] = find_digit(residue_of(rho), width == 2 ? 3 : width, &a, &b);
    k->length = top + 1;
    k->width = width;
}

void pqiso_koblitz_recode(koblitz_expansion *k, const uint8_t *scalar, unsigned width) {
    wide rho[2];
    reduce(rho, scalar);
    if (width == 2)
        expand(k, rho, 2, 1, -1);
    else if (width == 3)
        expand(k, rho, 3, -1, -1);
    else if (width == 4)
        expand(k, rho, 4, -3, 1);
    else
        expand(k, rho, 5, -1, 3);
}
