/* Single field operations from outside, to test and to time. */
#include "field/field.h"

/* x becomes the last row of the transform of (x, y, ..., y), which is x - y. */
static void transform(const pqiso_field *f, pqiso_word *x, const pqiso_word *y, pqiso_word *t,
                      unsigned size) {
    pqiso_word *out[PQISO_LARGEST_TRANSFORM];
    const pqiso_word *in[PQISO_LARGEST_TRANSFORM];
    for (unsigned i = 0; i < size; i++) {
        in[i] = i ? y : x;
        out[i] = i + 1 < size ? t : x;
    }
    fe_hadamard(f, out, in, size, 0);
}

static void probe_once(const pqiso_field *f, int operation, pqiso_word *x, const pqiso_word *y,
                       pqiso_word *t) {
    switch (operation) {
    case PQISO_PROBE_ADD:
        fe_add(f, x, x, y);
        break;
    case PQISO_PROBE_SUB:
        fe_sub(f, x, x, y);
        break;
    case PQISO_PROBE_MUL:
        fe_mul(f, x, x, y);
        break;
    case PQISO_PROBE_SQR:
        fe_sqr(f, x, x);
        break;
    case PQISO_PROBE_LOOSE_MUL:
        fe_add_loose(f, t, x, y);
        fe_sub_loose(f, x, x, y);
        fe_mul(f, x, t, x);
        break;
    case PQISO_PROBE_LOOSE_SQR:
        fe_add_loose(f, t, x, y);
        fe_sub_loose(f, x, x, y);
        fe_sqr(f, t, t);
        fe_sqr(f, x, x);
        fe_add(f, x, x, t);
        break;
    case PQISO_PROBE_DOUBLED_MUL:
        fe_add_loose(f, t, y, y);
        fe_add_loose(f, x, x, x);
        fe_mul(f, x, x, t);
        break;
    case PQISO_PROBE_TRANSFORMS:
        transform(f, x, y, t, PQISO_SMALLEST_TRANSFORM);
        transform(f, x, y, t, PQISO_LARGEST_TRANSFORM);
        break;
    case PQISO_PROBE_INV:
        pqiso_fe_invert(f, x, x);
        break;
    case PQISO_PROBE_SQRT:
        fe_select(f, x, pqiso_fe_sqrt_var(f, t, x), t, f->zero);
        break;
    case PQISO_PROBE_IS_SQUARE:
        fe_select(f, x, pqiso_fe_is_square(f, x), f->one, f->zero);
        break;
    }
}

void pqiso_field_probe(const pqiso_field *f, int operation, uint64_t *out, const uint64_t *a,
                       const uint64_t *b, size_t repeat) {
    const size_t stride = f->degree * f->limbs;
    FE_LOCALS(f, x, 3);
    fe_import(f, x, a, stride);
    fe_import(f, FE_AT(f, x, 1), b, stride);
    while (repeat--)
        probe_once(f, operation, x, FE_AT(f, x, 1), FE_AT(f, x, 2));
    fe_export(f, out, stride, x);
}
