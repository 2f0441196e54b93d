#include "support/shake.h"

enum { RATE = 136, ROUNDS = 24 };

static inline uint64_t rotate(uint64_t word, unsigned count) {
    return word << (count & 63) | word >> (-count & 63);
}

/* Keccak-f[1600], FIPS 202 section 3.2, with lane (x, y) at a[x + 5y]. Unrolling folds the
 * rotation offsets to constants. */
static void permute(uint64_t a[25]) {
    unsigned lfsr = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t parity[5], b[25];
#pragma GCC unroll 5
        for (int x = 0; x < 5; x++)
            parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma GCC unroll 25
        for (int i = 0; i < 25; i++)
            a[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);

        b[0] = a[0];
        unsigned column = 1, row = 0;
#pragma GCC unroll 24
        for (unsigned t = 0; t < 24; t++) {
            unsigned next_row = (2 * column + 3 * row) % 5;
            b[row + 5 * next_row] = rotate(a[column + 5 * row], (t + 1) * (t + 2) / 2);
            column = row;
            row = next_row;
        }
#pragma GCC unroll 25
        for (int i = 0; i < 25; i++)
            a[i] = b[i] ^ (~b[i - i % 5 + (i + 1) % 5] & b[i - i % 5 + (i + 2) % 5]);
#pragma GCC unroll 7
        for (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1u << j) - 1);
            lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
        }
    }
}

static void mix_byte(pqiso_shake *shake, size_t position, uint64_t byte) {
    shake->state[position / 8] ^= byte << (position % 8 * 8);
}

void pqiso_shake_absorb(pqiso_shake *shake, const uint8_t *in, size_t size) {
    for (size_t i = 0; i < size; i++) {
        mix_byte(shake, shake->position++, in[i]);
        if (shake->position == RATE) {
            permute(shake->state);
            shake->position = 0;
        }
    }
}

/* SHAKE256 and SHA3-256 differ only in the byte that starts the padding. */
static void pad(pqiso_shake *shake, uint64_t first) {
    mix_byte(shake, shake->position, first);
    mix_byte(shake, RATE - 1, 0x80);
    shake->position = RATE;
    shake->squeezing = 1;
}

void pqiso_shake_squeeze(pqiso_shake *shake, uint8_t *out, size_t size) {
    if (!shake->squeezing)
        pad(shake, 0x1f);
    for (size_t i = 0; i < size; i++, shake->position++) {
        if (shake->position == RATE) {
            permute(shake->state);
            shake->position = 0;
        }
        out[i] = (uint8_t)(shake->state[shake->position / 8] >> (shake->position % 8 * 8));
    }
}

void pqiso_shake256_of_two(uint8_t *out, size_t out_size, const uint8_t *a, size_t a_size,
                           const uint8_t *b, size_t b_size) {
    pqiso_shake shake = {0};
    pqiso_shake_absorb(&shake, a, a_size);
    pqiso_shake_absorb(&shake, b, b_size);
    pqiso_shake_squeeze(&shake, out, out_size);
    pqiso_wipe(&shake, sizeof shake);
}

void pqiso_shake256(uint8_t *out, size_t out_size, const uint8_t *in, size_t in_size) {
    pqiso_shake256_of_two(out, out_size, in, in_size, NULL, 0);
}

void pqiso_sha3_256(uint8_t out[32], const uint8_t *in, size_t size) {
    pqiso_shake shake = {0};
    pqiso_shake_absorb(&shake, in, size);
    pad(&shake, 0x06);
    pqiso_shake_squeeze(&shake, out, 32);
    pqiso_wipe(&shake, sizeof shake);
}
