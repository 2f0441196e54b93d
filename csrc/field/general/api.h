/* Fields of any degree, and single operations on their elements. All of it takes variable time. */
#pragma once

#include "field/api.h"

/* The second limit, on the degree times the bits of p, keeps an element within 18 KiB. */
enum { PQISO_MAX_DEGREE = 256, PQISO_MAX_FIELD_BITS = 131072 };
enum { PQISO_REDUCIBLE = 1 };

/* Fp[t] modulo a monic polynomial of degree 2 or more. `modulus` is its other coefficients,
 * constant first, each below p in `limbs` words. The field has one lane, whatever the back end.
 * Returns a status, which may be PQISO_REDUCIBLE. */
int pqiso_field_new_general(pqiso_field **field, const uint64_t *p, size_t limbs, unsigned degree,
                            const uint64_t *modulus, int backend);

/* Here an element is degree * limbs words in the field's own form, and a number is one coefficient
 * as pqiso_fe_encode writes it. Reading takes the first `count` coefficients; the rest are zero. */
void pqiso_general_read(const pqiso_field *f, uint64_t *out, const uint8_t *in, size_t count);
void pqiso_general_write(const pqiso_field *f, uint8_t *out, const uint64_t *a);
int pqiso_general_equal(const pqiso_field *f, const uint64_t *a, const uint64_t *b);
void pqiso_general_add(const pqiso_field *f, uint64_t *out, const uint64_t *a, const uint64_t *b);
void pqiso_general_sub(const pqiso_field *f, uint64_t *out, const uint64_t *a, const uint64_t *b);
void pqiso_general_mul(const pqiso_field *f, uint64_t *out, const uint64_t *a, const uint64_t *b);
void pqiso_general_scale(const pqiso_field *f, uint64_t *out, const uint64_t *a,
                         const uint8_t *number);
void pqiso_general_frobenius(const pqiso_field *f, uint64_t *out, const uint64_t *a,
                             unsigned times);
void pqiso_general_invert_var(const pqiso_field *f, uint64_t *out, const uint64_t *a);
void pqiso_general_write_norm_var(const pqiso_field *f, uint8_t *number, const uint64_t *a);
