/* The rest of GF(4^163), in constant time.
 *
 * The including file has defined the type gf4, whose memory starts like gf4_words; GF4_ZERO,
 * GF4_ONE and GF4_U; and gf4_add, gf4_masked, gf4_times_u, gf4_mul and gf4_sqr. */
#pragma once

#include <string.h>

#include "ecc/gf4_layout.h"

enum { GF4_DEGREE = 163, GF4_TOP_BITS = GF4_DEGREE - 128 };

/* mask ? a : b */
GF4_INLINE gf4 gf4_select(uint64_t mask, gf4 a, gf4 b) {
    return gf4_add(b, gf4_masked(gf4_add(a, b), mask));
}

GF4_INLINE gf4 gf4_from_words(gf4_words words) {
    gf4 element = GF4_ZERO;
    memcpy(&element, &words, sizeof words);
    return element;
}

/* The representative of degree below 163. */
GF4_INLINE gf4_words gf4_canonical(gf4 element) {
    gf4_words a;
    memcpy(&a, &element, sizeof a);
    pair top = a.w[2] >> GF4_TOP_BITS;
    a.w[0] ^= top ^ top << 3 ^ top << 6 ^ top << 7;
    a.w[2] ^= top << GF4_TOP_BITS;
    return a;
}

/* All ones or zero. */
GF4_INLINE uint64_t gf4_is_zero(gf4 element) {
    gf4_words a = gf4_canonical(element);
    pair any = a.w[0] | a.w[1] | a.w[2];
    return ct_spread(ct_is_zero(any[0] | any[1]));
}

/* The trace to GF(2). That of a + bu is that of b, and z^i has trace 1 only for i = 0 and 157. */
GF4_INLINE uint64_t gf4_trace(gf4 element) {
    gf4_words a = gf4_canonical(element);
    return (a.w[0][1] ^ a.w[2][1] >> (157 - 128)) & 1;
}

/* The conjugate over the norm; the inverse of zero is zero. The norm lies in GF(2^163), where it
 * is raised to 2 (2^162 - 1) along Itoh and Tsujii's chain. */
GF4_FUNCTION gf4 gf4_invert(gf4 a) {
    gf4_words words = gf4_canonical(a);
    for (int i = 0; i < 3; i++)
        words.w[i][0] ^= words.w[i][1];
    gf4 conjugate = gf4_from_words(words);
    gf4 norm = gf4_mul(a, conjugate), power = norm;
    for (int bit = 6; bit >= 0; bit--) {
        gf4 shifted = power;
        for (int i = 0; i < (GF4_DEGREE - 1) >> (bit + 1); i++)
            shifted = gf4_sqr(shifted);
        power = gf4_mul(power, shifted);
        if ((GF4_DEGREE - 1) >> bit & 1)
            power = gf4_mul(gf4_sqr(power), norm);
    }
    return gf4_mul(gf4_sqr(power), conjugate);
}

GF4_FUNCTION gf4 gf4_decode(const uint8_t *bytes) {
    uint64_t w[6] = {0};
    for (int i = 0; i < PQISO_KOBLITZ_BYTES; i++)
        w[i / 8] |= (uint64_t)bytes[i] << i % 8 * 8;
    gf4_words a;
    for (int i = 0; i < 3; i++)
        a.w[i] = (pair){w[i], w[i + 2] >> GF4_TOP_BITS | w[i + 3] << (64 - GF4_TOP_BITS)};
    a.w[2] &= (UINT64_C(1) << GF4_TOP_BITS) - 1;
    return gf4_from_words(a);
}

GF4_FUNCTION void gf4_encode(uint8_t *bytes, gf4 element) {
    gf4_words a = gf4_canonical(element);
    uint64_t w[6] = {a.w[0][0], a.w[1][0], a.w[2][0]};
    for (int i = 0; i < 3; i++) {
        w[i + 2] |= a.w[i][1] << GF4_TOP_BITS;
        w[i + 3] |= a.w[i][1] >> (64 - GF4_TOP_BITS);
    }
    for (int i = 0; i < PQISO_KOBLITZ_BYTES; i++)
        bytes[i] = (uint8_t)(w[i / 8] >> i % 8 * 8);
}
