/* Small conveniences for variable-time code on one lane. */
#pragma once

#include "curves/api.h"
#include "field/field.h"
#include "formulas.h"
#include "support/stop.h"

enum { POINT_ELEMENTS = 3 }; /* of an encoded point: x, y and 1 */

static inline size_t encoded_size(const pqiso_field *f) {
    return f->degree * f->bytes;
}

static inline void read_elements(const pqiso_field *f, pqiso_word *out, const uint8_t *in,
                                 size_t count) {
    for (size_t i = 0; i < count; i++)
        pqiso_fe_decode(f, FE_AT(f, out, i), in + i * encoded_size(f), 0, 1);
}

static inline void write_elements(const pqiso_field *f, uint8_t *out, const pqiso_word *in,
                                  size_t count) {
    for (size_t i = 0; i < count; i++)
        pqiso_fe_encode(f, out + i * encoded_size(f), 0, 1, FE_AT(f, in, i));
}

static inline pqiso_word *new_elements(const pqiso_field *f, size_t count) {
    return pqiso_alloc(count, f->words * sizeof(pqiso_word));
}

/* The inverses of `count` elements that lie `stride` elements apart. `out` needs twice that room.
 */
static inline void invert_spaced(const pqiso_field *f, pqiso_word *out, const pqiso_word *first,
                                 size_t stride, size_t count) {
    for (size_t i = 0; i < count; i++)
        fe_copy(f, FE_AT(f, out, i), FE_AT(f, first, i * stride));
    pqiso_fe_invert_many(f, out, count, FE_AT(f, out, count));
}
