/* Smooth values of a quadratic form in four variables. On each line in the direction of x, the
 * form is a x^2 + b x + c. A prime adds its logarithm at the roots of that, and trial division then
 * tests the few places where the sum comes near the logarithm of the value. */
#include <stdlib.h>
#include <string.h>

#include "deuring/api.h"
#include "support/words.h"

__extension__ typedef __int128 wide;

enum { XX, XY, XZ, XW, YY, YZ, YW, ZZ, ZW, WW, TERMS };
enum { WIDTH = 2 * PQISO_DEURING_MOST_RADIUS + 2, NO_ROOT = 0xffff };

/* Primes below this, and higher powers, are not sieved. They may make up so many bits. */
enum { LEAST_SIEVED = 11, UNSIEVED_BITS = 22 };

/* A prime, and the form divided by its leading coefficient modulo that prime. */
typedef struct {
    uint32_t ell, bits, form[TERMS];
    uint16_t *roots; /* a square root of each residue, or NO_ROOT */
} sieved_prime;

static uint32_t residue(int64_t value, uint32_t ell) {
    int32_t rest = (int32_t)(value % ell);
    return (uint32_t)rest + (rest < 0 ? ell : 0);
}

static uint32_t sum(uint32_t a, uint32_t b, uint32_t ell) {
    return a + b - (a + b >= ell ? ell : 0);
}

static uint32_t inverse(uint32_t a, uint32_t ell) {
    uint32_t power = 1;
    for (uint32_t exponent = ell - 2; exponent; exponent >>= 1, a = a * a % ell)
        if (exponent & 1)
            power = power * a % ell;
    return power;
}

static int bit_length(pqiso_wide n) {
    uint64_t high = (uint64_t)(n >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)n | 1);
}

/* Returns whether the prime can be sieved. */
static int prepare(sieved_prime *prime, uint32_t ell, const wide *form, uint16_t *roots) {
    uint32_t leading = (uint32_t)(form[XX] % ell);
    if (ell < LEAST_SIEVED || !leading)
        return 0;
    *prime = (sieved_prime){ell, (uint32_t)bit_length(ell * ell) / 2, {0}, roots};
    int64_t scale = inverse(leading, ell);
    for (int term = 0; term < TERMS; term++)
        prime->form[term] = residue((int64_t)(form[term] % ell) * scale, ell);
    memset(roots, 0xff, ell * sizeof *roots);
    for (uint32_t root = 0, square = 0; 2 * root < ell; square = sum(square, 2 * root++ + 1, ell))
        roots[square] = (uint16_t)root;
    return 1;
}

/* The roots on the line y are centre(y) +- sqrt(gap(y)). Both advance by their differences. */
static void sieve_plane(uint8_t (*cells)[WIDTH], const sieved_prime *prime, int x_radius,
                        int y_radius, int64_t z, int64_t w) {
    const uint32_t ell = prime->ell, width = 2 * (uint32_t)x_radius + 1, *f = prime->form;
    int64_t y = -y_radius, minus_half = ell / 2;
    int64_t slope = residue(f[XY] * minus_half, ell);
    int64_t start = residue((f[XY] * y + f[XZ] * z + f[XW] * w) * minus_half, ell);
    int64_t linear = f[YZ] * z + f[YW] * w, constant = (f[ZZ] * z + f[ZW] * w) * z + f[WW] * w * w;
    uint32_t centre = residue(start + x_radius, ell);
    uint32_t gap = residue(start * start - (f[YY] * y + linear) * y - constant, ell);
    uint32_t step = residue((2 * start + slope) * slope - f[YY] * (2 * y + 1) - linear, ell);
    uint32_t growth = residue(2 * (slope * slope - f[YY]), ell);
    const uint8_t bits = (uint8_t)prime->bits;
    const uint16_t *roots = prime->roots;
    for (int line = 0; line <= 2 * y_radius; line++) {
        uint32_t root = roots[gap];
        uint8_t *row = cells[line];
        if (ell >= width) { /* at most one hit for each root, and a miss goes to the spare cell */
            uint32_t up = sum(centre, root, ell), down = sum(centre, ell - root, ell);
            row[((root != NO_ROOT) & (up < width)) ? up : WIDTH - 1] += bits;
            row[((root != NO_ROOT) & (down < width)) ? down : WIDTH - 1] += bits;
        } else if (root != NO_ROOT) {
            for (uint32_t x = sum(centre, root, ell); x < width; x += ell)
                row[x] += bits;
            for (uint32_t x = sum(centre, ell - root, ell); x < width; x += ell)
                row[x] += bits;
        }
        centre = sum(centre, (uint32_t)slope, ell);
        gap = sum(gap, step, ell);
        step = sum(step, growth, ell);
    }
}

static int is_smooth(const pqiso_deuring_base *base, pqiso_wide value) {
    for (size_t n = 0; n < base->count && value > 1; n++) {
        uint32_t ell = base->primes[n];
        for (uint32_t e = 0; e < base->exponents[n]; e++) {
            pqiso_wide quotient = value >> 64 ? value / ell : (uint64_t)value / ell;
            if (quotient * ell != value)
                break;
            value = quotient;
        }
    }
    return value == 1;
}

int pqiso_deuring_sieve_var(const pqiso_deuring_base *base, int32_t *found, int room, int x_radius,
                            int y_radius, int z_least, int z_most, int w) {
    const int sizes[] = {x_radius, y_radius, z_least, z_most, w};
    for (int n = 0; n < 5; n++)
        if (abs(sizes[n]) > PQISO_DEURING_MOST_RADIUS || (n < 2 && sizes[n] < 0))
            return PQISO_BAD_ARGUMENT;
    wide form[TERMS];
    for (int term = 0; term < TERMS; term++)
        form[term] = (wide)((pqiso_wide)base->form[2 * term + 1] << 64 | base->form[2 * term]);

    size_t residues = 0, sieved = 0;
    for (size_t n = 0; n < base->count; n++)
        residues += base->primes[n];
    sieved_prime *primes = malloc((base->count + 1) * sizeof *primes);
    uint16_t *roots = malloc((residues + 1) * sizeof *roots);
    uint8_t (*cells)[WIDTH] = malloc(WIDTH * sizeof *cells);
    int count = primes && roots && cells ? 0 : PQISO_NO_MEMORY;
    for (size_t n = 0, at = 0; !count && n < base->count; at += base->primes[n++])
        sieved += (size_t)prepare(primes + sieved, base->primes[n], form, roots + at);

    for (int z = z_least; z <= z_most && count >= 0 && count < room; z++) {
        memset(cells, 0, (size_t)(2 * y_radius + 1) * sizeof *cells);
        for (size_t n = 0; n < sieved; n++)
            sieve_plane(cells, primes + n, x_radius, y_radius, z, w);
        for (int y = -y_radius; y <= y_radius; y++) {
            wide b = form[XY] * y + form[XZ] * z + form[XW] * w;
            wide c = (form[YY] * y + form[YZ] * z + form[YW] * w) * y +
                     (form[ZZ] * z + form[ZW] * w) * z + form[WW] * w * w;
            wide typical = c + form[XX] * (x_radius * x_radius / 4);
            int least = bit_length((pqiso_wide)typical) - UNSIEVED_BITS;
            const uint8_t *row = cells[y + y_radius] + x_radius;
            for (int x = -x_radius; x <= x_radius; x++)
                if (row[x] >= least && count < room &&
                    is_smooth(base, (pqiso_wide)((form[XX] * x + b) * x + c)))
                    memcpy(found + 3 * count++, (int32_t[]){x, y, z}, 3 * sizeof *found);
        }
    }
    free(primes);
    free(roots);
    free(cells);
    return count;
}
