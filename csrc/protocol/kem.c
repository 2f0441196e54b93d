/* SIKE's key encapsulation. It is native so that messages and ephemeral keys never reach Python. */
#include "executor/program.h"
#include "protocol/api.h"
#include "support/shake.h"

typedef struct {
    const pqiso_kem *kem;
    const pqiso_program *alice, *exchange, *bob;
    size_t public_bytes, j_bytes, ciphertext_bytes;
    uint8_t *secrets, *new_ciphertexts, *failed;
    const uint8_t *messages, *ciphertexts, *private_keys, *public_keys;
} job;

static void derive_alice_key(const job *j, uint8_t *key, const uint8_t *message, size_t item) {
    pqiso_shake256_of_two(key, j->alice->key_bytes, message, j->kem->message_bytes,
                          j->public_keys + item * j->public_bytes, j->public_bytes);
    key[0] &= j->kem->first_mask;
    key[j->alice->key_bytes - 1] &= j->kem->last_mask;
}

static void mask_message(const job *j, uint8_t *out, const uint8_t *in, const uint8_t *invariant) {
    pqiso_shake256(out, j->kem->message_bytes, invariant, j->j_bytes);
    for (size_t i = 0; i < j->kem->message_bytes; i++)
        out[i] ^= in[i];
}

static void derive_secret(const job *j, const uint8_t *message, const uint8_t *ciphertext,
                          size_t item) {
    pqiso_shake256_of_two(j->secrets + item * j->kem->secret_bytes, j->kem->secret_bytes, message,
                          j->kem->message_bytes, ciphertext, j->ciphertext_bytes);
}

/* Each item's working record is a public key, a j-invariant, Alice's key and a message. */
static size_t record_bytes(const job *j) {
    return j->public_bytes + j->j_bytes + j->alice->key_bytes + j->kem->message_bytes;
}

static int encapsulate(void *context, size_t first, unsigned count, unsigned threads) {
    const job *j = context;
    const size_t stride = record_bytes(j), message_bytes = j->kem->message_bytes;
    uint8_t *records = pqiso_alloc(count, stride);
    if (!records)
        return PQISO_NO_MEMORY;
    uint8_t *keys = records + j->public_bytes + j->j_bytes;
    for (unsigned i = 0; i < count; i++)
        derive_alice_key(j, keys + i * stride, j->messages + (first + i) * message_bytes,
                         first + i);
    pqiso_items items = {count,  records, j->public_keys + first * j->public_bytes,
                         keys,   stride,  j->public_bytes,
                         stride, 0};
    int status = pqiso_program_run_items(j->alice, threads, &items);
    if (!status && j->exchange) {
        items.output += j->public_bytes;
        status = pqiso_program_run_items(j->exchange, threads, &items);
    }
    /* No honest public key fails, whatever the message. */
    PQISO_DECLASSIFY(&items.failed, sizeof items.failed);
    for (unsigned i = 0; !status && i < count; i++) {
        const uint8_t *record = records + i * stride;
        const uint8_t *message = j->messages + (first + i) * message_bytes;
        uint8_t *ciphertext = j->new_ciphertexts + (first + i) * j->ciphertext_bytes;
        memcpy(ciphertext, record, j->public_bytes);
        mask_message(j, ciphertext + j->public_bytes, message, record + j->public_bytes);
        derive_secret(j, message, ciphertext, first + i);
        j->failed[first + i] = items.failed >> i & 1;
    }
    pqiso_free(records);
    pqiso_burn_stack(2048);
    return status;
}

/* Points of the wrong order need no check of their own: they cannot equal the recomputed ones. */
static int decapsulate(void *context, size_t first, unsigned count, unsigned threads) {
    const job *j = context;
    const size_t stride = record_bytes(j), message_bytes = j->kem->message_bytes;
    const size_t private_bytes = j->bob->key_bytes;
    const uint8_t *ciphertexts = j->ciphertexts + first * j->ciphertext_bytes;
    const uint8_t *private_keys = j->private_keys + first * private_bytes;
    uint8_t *records = pqiso_alloc(count, stride);
    if (!records)
        return PQISO_NO_MEMORY;
    uint8_t *invariants = records + j->public_bytes, *keys = invariants + j->j_bytes;
    uint8_t *messages = keys + j->alice->key_bytes;

    pqiso_items bob = {count,  invariants,          ciphertexts,   private_keys,
                       stride, j->ciphertext_bytes, private_bytes, 0};
    int status = pqiso_program_run_items(j->bob, threads, &bob);
    for (unsigned i = 0; i < count; i++) {
        mask_message(j, messages + i * stride,
                     ciphertexts + i * j->ciphertext_bytes + j->public_bytes,
                     invariants + i * stride);
        derive_alice_key(j, keys + i * stride, messages + i * stride, first + i);
    }
    pqiso_items alice = {count, records, records, keys, stride, 0, stride, 0};
    if (!status)
        status = pqiso_program_run_items(j->alice, threads, &alice);
    for (unsigned i = 0; !status && i < count; i++) {
        const uint8_t *ciphertext = ciphertexts + i * j->ciphertext_bytes;
        const uint64_t honest = ct_equal_bytes(records + i * stride, ciphertext, j->public_bytes);
        uint8_t *message = messages + i * stride;
        ct_replace_bytes(~honest, message, private_keys + i * private_bytes, message_bytes);
        derive_secret(j, message, ciphertext, first + i);
    }
    pqiso_free(records);
    pqiso_burn_stack(2048);
    return status;
}

static job new_job(const pqiso_kem *kem, const pqiso_program *alice, const uint8_t *public_keys) {
    const size_t j_bytes = 2 * alice->machine.f->bytes;
    return (job){.kem = kem,
                 .alice = alice,
                 .j_bytes = j_bytes,
                 .public_bytes = 3 * j_bytes,
                 .ciphertext_bytes = 3 * j_bytes + kem->message_bytes,
                 .public_keys = public_keys};
}

static int has_shape(const job *j, const pqiso_program *program, size_t input, size_t output) {
    return program->key_bytes && program->input_bytes == input && program->output_bytes == output &&
           program_lanes(program) == program_lanes(j->alice);
}

static int makes_public_key(const job *j, const pqiso_program *program) {
    return has_shape(j, program, 0, j->public_bytes);
}

static int makes_invariant(const job *j, const pqiso_program *program) {
    return has_shape(j, program, j->public_bytes, j->j_bytes);
}

static int makes_both(const job *j, const pqiso_program *program) {
    return has_shape(j, program, j->public_bytes, j->public_bytes + j->j_bytes);
}

int pqiso_kem_encapsulate(const pqiso_kem *kem, const pqiso_program *alice,
                          const pqiso_program *exchange, unsigned threads, size_t count,
                          uint8_t *secrets, uint8_t *ciphertexts, uint8_t *failed,
                          const uint8_t *messages, const uint8_t *public_keys) {
    job j = new_job(kem, alice, public_keys);
    j.secrets = secrets;
    j.new_ciphertexts = ciphertexts;
    j.failed = failed;
    j.messages = messages;
    j.exchange = exchange;
    if (!(exchange ? makes_public_key(&j, alice) && makes_invariant(&j, exchange) &&
                         exchange->key_bytes == alice->key_bytes
                   : makes_both(&j, alice)))
        return PQISO_BAD_ARGUMENT;
    return pqiso_for_each_group(alice, threads, count, encapsulate, &j);
}

int pqiso_kem_decapsulate(const pqiso_kem *kem, const pqiso_program *bob,
                          const pqiso_program *alice, unsigned threads, size_t count,
                          uint8_t *secrets, const uint8_t *ciphertexts, const uint8_t *private_keys,
                          const uint8_t *public_keys) {
    job j = new_job(kem, alice, public_keys);
    j.bob = bob;
    j.secrets = secrets;
    j.ciphertexts = ciphertexts;
    j.private_keys = private_keys;
    if (!makes_public_key(&j, alice) || !makes_invariant(&j, bob) ||
        bob->key_bytes < kem->message_bytes)
        return PQISO_BAD_ARGUMENT;
    return pqiso_for_each_group(bob->cores > 1 ? bob : alice, threads, count, decapsulate, &j);
}
