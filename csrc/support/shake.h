/* SHAKE256 (FIPS 202), a piece at a time. Start from a zeroed state; absorb, then squeeze. */
#pragma once

#include "support/api.h"

typedef struct {
    uint64_t state[25];
    size_t position;
    int squeezing;
} pqiso_shake;

void pqiso_shake_absorb(pqiso_shake *shake, const uint8_t *in, size_t size);
void pqiso_shake_squeeze(pqiso_shake *shake, uint8_t *out, size_t size);

/* Of a and then b. `out` may be either. */
void pqiso_shake256_of_two(uint8_t *out, size_t out_size, const uint8_t *a, size_t a_size,
                           const uint8_t *b, size_t b_size);

void pqiso_sha3_256(uint8_t out[32], const uint8_t *in, size_t size);
