#pragma once

#include "executor/api.h"

/* The SIKE transform around SIDH programs, which give all the other sizes. */
typedef struct {
    size_t message_bytes, secret_bytes;
    uint8_t first_mask, last_mask; /* cut a hash down to Alice's key */
} pqiso_kem;

/* For `count` consecutive items. `alice` makes her public key, and `exchange` maps Bob's to the
 * shared j-invariant; if that is NULL, `alice` gives both. failed[i] tells whether public key i is
 * degenerate. Returns a status. */
int pqiso_kem_encapsulate(const pqiso_kem *kem, const pqiso_program *alice,
                          const pqiso_program *exchange, unsigned threads, size_t count,
                          uint8_t *secrets, uint8_t *ciphertexts, uint8_t *failed,
                          const uint8_t *messages, const uint8_t *public_keys);

/* `bob` maps Alice's public key to the j-invariant, and `alice` makes her public key. Bob's key
 * begins with s. A wrong ciphertext gives a pseudorandom secret, and no error. */
int pqiso_kem_decapsulate(const pqiso_kem *kem, const pqiso_program *bob,
                          const pqiso_program *alice, unsigned threads, size_t count,
                          uint8_t *secrets, const uint8_t *ciphertexts, const uint8_t *private_keys,
                          const uint8_t *public_keys);

/* MIKE. A private key is a little-endian number below 2^bits that is 3 mod 8. Clamping makes any
 * bytes into one, and deriving clamps the SHAKE256 of a label and a seed. */
enum { PQISO_MIKE_SECRET_BYTES = 32 };
void pqiso_mike_clamp(uint8_t *key, const uint8_t *bytes, size_t bits);
void pqiso_mike_derive(uint8_t *key, size_t bits, const uint8_t *label, size_t label_size,
                       const uint8_t *seed, size_t seed_size);

/* For each of `count` items, the largest of three elements of Fp2, their negatives and the
 * conjugates of those. p and each coordinate are `size` little-endian bytes. Returns a status. */
int pqiso_mike_largest(uint8_t *keys, const uint8_t *models, size_t count, const uint8_t *p,
                       size_t size);

/* The SHA3-256 of each item's `size` bytes. */
void pqiso_mike_hash(uint8_t *secrets, const uint8_t *invariants, size_t count, size_t size);

/* Whether an encoded element is a square. */
int pqiso_mike_is_square(const pqiso_field *f, const uint8_t *element);
