#include "executor/secret_integers.h"

#include <string.h>

#include "support/words.h"

enum { SAMPLING_SURPLUS = 16 /* bytes */ };

static void words_from_bytes(pqiso_word *out, size_t limbs, const uint8_t *bytes, size_t size) {
    memset(out, 0, limbs * sizeof *out);
    for (size_t i = 0; i < size && i < 8 * limbs; i++)
        out[i / 8] |= (pqiso_word)bytes[i] << (i % 8 * 8);
}

/* sum = sum + k c / 2^(64 w) mod m, by Montgomery's method, for a k of w words and an odd m. */
static void add_product(size_t n, pqiso_word *sum, const uint8_t *k, size_t size,
                        const pqiso_word *c, const pqiso_word *m) {
    const pqiso_word inverse = word_negated_inverse(m[0]);
    pqiso_word t[n + 1], reduced[n], digit;
    memset(t, 0, sizeof t);
    for (size_t at = 0; at < size; at += 8) {
        words_from_bytes(&digit, 1, k + at, size - at);
        pqiso_wide top = (pqiso_wide)t[n] + words_add_multiple(t, c, n, digit);
        top += words_add_multiple(t, m, n, t[0] * inverse);
        memmove(t, t + 1, (n - 1) * sizeof *t);
        t[n - 1] = (pqiso_word)top;
        t[n] = (pqiso_word)(top >> 64);
    }
    words_reduce(n, reduced, t, t[n], m);
    words_reduce(n, sum, t, words_add(n, t, reduced, sum), m);
}

void pqiso_secret_scalar(uint64_t *out, size_t limbs, const pqiso_scalar_spec *spec,
                         const uint64_t *numbers, const uint8_t *key) {
    const size_t n = words_in_use_var(numbers, limbs);
    words_from_bytes(out, limbs, key + spec->offset[0], n ? 0 : spec->size[0]);
    for (size_t i = 0; n && i < 2; i++)
        add_product(n, out, key + spec->offset[i], spec->size[i], numbers + (1 + i) * limbs,
                    numbers);
    words_add(limbs, out, out, numbers + 3 * limbs);
}

/* r = the bytes mod m, for any m, a bit at a time. r starts as zero. Not inlined, so that the
 * caller can burn its frame. */
static __attribute__((noinline)) void remainder_of(size_t n, pqiso_word *r, const uint8_t *bytes,
                                                   size_t size, const pqiso_word *m) {
    pqiso_word doubled[n];
    for (size_t i = 0; i < 8 * size; i++) {
        const pqiso_word top = words_add(n, doubled, r, r);
        doubled[0] |= bytes[i / 8] >> (i % 8) & 1;
        words_reduce(n, r, doubled, top, m);
    }
}

/* Such a bound needs only a mask. */
static int is_power_of_two(const pqiso_word *x, size_t n) {
    return words_in_use_var(x, n - 1) == 0 && (x[n - 1] & (x[n - 1] - 1)) == 0;
}

int pqiso_secret_sample(uint8_t *keys, size_t stride, size_t count, size_t size,
                        const uint8_t *bound_bytes, unsigned step, unsigned first) {
    if (size > PQISO_MAX_BITS / 8)
        return PQISO_BAD_ARGUMENT;
    const size_t limbs = size / 8 + 1;
    pqiso_word bound[limbs], r[limbs];
    uint8_t noise[size + SAMPLING_SURPLUS];
    words_from_bytes(bound, limbs, bound_bytes, size + 1);
    const size_t n = words_in_use_var(bound, limbs);
    int status = n ? PQISO_OK : PQISO_BAD_ARGUMENT;
    for (; count && !status && !(status = pqiso_random(noise, sizeof noise)); count--) {
        const int masked = is_power_of_two(bound, n);
        words_from_bytes(r, limbs, noise, masked ? 8 * n : 0);
        if (masked)
            r[n - 1] &= bound[n - 1] - 1;
        else
            remainder_of(n, r, noise, sizeof noise, bound);
        uint64_t carry = (uint64_t)first * step;
        for (size_t i = 0; i < size; i++, carry >>= 8) {
            carry += (r[i / 8] >> (i % 8 * 8) & 0xff) * step;
            keys[i] = (uint8_t)carry;
        }
        keys += stride;
    }
    pqiso_wipe(noise, sizeof noise);
    pqiso_wipe(r, sizeof r);
    pqiso_burn_stack(512 + 4 * sizeof r);
    return status;
}

int pqiso_secret_check(const uint8_t *key, size_t size, const uint8_t *largest, unsigned step) {
    const uint64_t too_large = ct_less_bytes(largest, key, size);
    const uint64_t is_zero = step > 1 ? ct_is_zero_bytes(key, size) : 0;
    uint64_t remainder = 0;
    for (size_t i = 8 * size; step > 1 && i--;) {
        remainder = 2 * remainder + (key[i / 8] >> (i % 8) & 1);
        remainder -= step & ~ct_spread((remainder - step) >> 63);
    }
    int valid = (int)(ct_is_zero(remainder) & ~too_large & ~is_zero);
    PQISO_DECLASSIFY(&valid, sizeof valid); /* the caller is told; every usable key gives 1 */
    return valid;
}
