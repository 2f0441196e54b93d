/* What MIKE does to secret bytes, before and after its programs. */
#include "field/field.h"
#include "protocol/api.h"
#include "support/shake.h"

enum { STACK_USED = 4096 };

void pqiso_mike_clamp(uint8_t *key, const uint8_t *bytes, size_t bits) {
    memmove(key, bytes, (bits + 7) / 8);
    key[(bits - 1) / 8] &= (uint8_t)(0xff >> (-bits % 8));
    key[0] = (uint8_t)((key[0] & 0xf8) | 3);
}

void pqiso_mike_derive(uint8_t *key, size_t bits, const uint8_t *label, size_t label_size,
                       const uint8_t *seed, size_t seed_size) {
    pqiso_shake256_of_two(key, (bits + 7) / 8, label, label_size, seed, seed_size);
    pqiso_mike_clamp(key, key, bits);
    pqiso_burn_stack(STACK_USED);
}

/* value = max(value, -value mod p). */
static void make_large(uint8_t *value, const uint8_t *p, uint8_t *negated, size_t size) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < size; i++) {
        negated[i] = (uint8_t)(p[i] - value[i] - borrow);
        borrow = ct_less(p[i], value[i] + borrow);
    }
    const uint64_t is_smaller = ct_less_bytes(value, negated, size);
    ct_replace_bytes(is_smaller & ~ct_is_zero_bytes(value, size), value, negated, size);
}

int pqiso_mike_largest(uint8_t *keys, const uint8_t *models, size_t count, const uint8_t *p,
                       size_t size) {
    /* The imaginary part comes last, so a model compares as one little-endian number. */
    const size_t model = 2 * size;
    uint8_t *candidate = pqiso_alloc(3, size);
    if (!candidate)
        return PQISO_NO_MEMORY;
    memset(keys, 0, count * model);
    for (size_t i = 0; i < 3 * count; i++) {
        memcpy(candidate, models + i * model, model);
        make_large(candidate, p, candidate + model, size);
        make_large(candidate + size, p, candidate + model, size);
        uint8_t *best = keys + i / 3 * model;
        ct_replace_bytes(ct_less_bytes(best, candidate, model), best, candidate, model);
    }
    pqiso_free(candidate);
    return PQISO_OK;
}

void pqiso_mike_hash(uint8_t *secrets, const uint8_t *invariants, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        pqiso_sha3_256(secrets + i * PQISO_MIKE_SECRET_BYTES, invariants + i * size, size);
    pqiso_burn_stack(STACK_USED);
}

int pqiso_mike_is_square(const pqiso_field *f, const uint8_t *element) {
    FE_LOCAL(f, value);
    pqiso_fe_decode(f, value, element, 0, 1);
    return pqiso_fe_is_square(f, value) & 1;
}
