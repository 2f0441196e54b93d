#pragma once

#include <stddef.h>
#include <stdint.h>

/* Functions that can fail return one of these. */
enum {
    PQISO_OK = 0,
    PQISO_NO_MEMORY = -1,
    PQISO_NO_RANDOMNESS = -2,
    PQISO_BAD_ARGUMENT = -3,
    PQISO_BAD_KEY = -4
};

/* Zeroed memory, aligned to 64 bytes, or NULL. Freeing wipes it. */
void *pqiso_alloc(size_t count, size_t size);
void pqiso_free(void *memory);
void pqiso_wipe(void *memory, size_t size);

/* Bytes from the operating system, marked as secret. Returns a status. */
int pqiso_random(uint8_t *out, size_t size);

void pqiso_shake256(uint8_t *out, size_t out_size, const uint8_t *in, size_t in_size);

/* For comparing and hashing secrets: 1 or 0 in constant time, and a one-way digest of 8 bytes. */
void pqiso_secret_compare(uint8_t *equal, const uint8_t *a, const uint8_t *b, size_t size);
void pqiso_secret_fingerprint(uint8_t *digest, const uint8_t *secret, size_t size);

/* For Ctrl-C: once another thread sets the flag, this thread's calls may return early, with results
 * that mean nothing. NULL watches no flag. */
void pqiso_stop_on(const volatile int *flag);

int pqiso_has_openmp(void);

/* If OpenMP pins its threads (OMP_PROC_BIND, OMP_PLACES), the number of processors that the process
 * had before that; otherwise 0. */
unsigned pqiso_bound_processors(void);

/* Whether new fields get the kernels for wide cores, which AMD's are from Zen 5 on. Tests pass 0 or
 * 1 to choose for themselves; a negative value only asks. Returns the answer before the call. */
int pqiso_cpu_is_wide(int choice);

/* How fast this CPU multiplies vectors of doubles beside words, in percent of a Zen 5. It decides
 * which work new fields leave to one lane. Tests pass a figure of their own, and zero only asks. */
enum { PQISO_HALF_VECTOR_SPEED = 50 };
unsigned pqiso_cpu_quad_speed(unsigned choice);

/* For timing: `count` independent multiplications, each of `width` values; and `count` hand-overs
 * between two threads. */
void pqiso_multiply_idly(size_t count, unsigned width);
void pqiso_hand_over_idly(unsigned count);

/* For the constant-time check: `mark` is told whenever memory becomes secret or public. */
void pqiso_set_secret_marker(void (*mark)(const void *memory, size_t size, int secret));
void pqiso_mark_secret(const uint8_t *memory, size_t size, int secret);
