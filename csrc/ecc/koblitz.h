/* Koblitz163 (thesis ch. 3): what the recoding, the kernels and their callers share.
 *
 * t is the endomorphism tau-bar, (x, y) -> (x^2, y^2 + u^2 x^2), for which t^2 = t - 2. The group
 * has order 2 * 653 * r, and the subgroup of order r is the kernel of delta = d0 + d1 t. */
#pragma once

#include "ecc/api.h"
#include "support/cpu.h"
#include "support/words.h"

enum { KOBLITZ_MIN_WIDTH = 2, KOBLITZ_MAX_WIDTH = 5, KOBLITZ_MAX_ENTRIES = 8 };
enum { KOBLITZ_POINT_BYTES = 2 * PQISO_KOBLITZ_BYTES };

/* alpha = a + bt = t^power +- (entry number `base`). With their negatives, the first 2^(w - 2)
 * entries are the shortest members of the odd classes modulo t^w. */
typedef struct {
    int8_t a, b;
    uint8_t power, negative, base;
} koblitz_entry;

extern const koblitz_entry pqiso_koblitz_entries[KOBLITZ_MAX_ENTRIES];

/* A digit is twice an entry's number, plus one for its negative. Digit i has weight t^((w - 1) i).
 * At w = 2 the top digit, and no other, may use entry 1. */
static inline unsigned koblitz_entry_count(unsigned width, int top) {
    return width == 2 && top ? 2 : 1u << (width - 2);
}

typedef struct {
    uint8_t digits[PQISO_KOBLITZ_MAX_DIGITS];
    unsigned length, width;
} koblitz_expansion;

/* Any scalar of PQISO_KOBLITZ_SCALAR_BYTES, and a valid width. */
void pqiso_koblitz_recode(koblitz_expansion *k, const uint8_t *scalar, unsigned width);

/* One build of koblitz_kernel.h. */
typedef struct {
    void (*multiply)(uint8_t *out, const koblitz_expansion *k, const uint8_t *point,
                     const uint8_t *addend, int right_to_left);
    int (*check_var)(const koblitz_expansion *delta, const uint8_t *point);
} koblitz_kernel;

extern const koblitz_kernel pqiso_koblitz_portable;
#if PQISO_X86_64
extern const koblitz_kernel pqiso_koblitz_clmul, pqiso_koblitz_vpclmul;
#endif
