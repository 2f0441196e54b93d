/* A field that counts its operations. */
#include "field/field.h"

typedef struct {
    pqiso_field field;
    atomic_uint_fast64_t counts[PQISO_COUNT_KINDS];
} counting_field;

#define COUNTED(name, kind)                                                                        \
    static void name(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,                   \
                     const pqiso_word *b) {                                                        \
        atomic_fetch_add_explicit(&f->counts[kind], 1, memory_order_relaxed);                      \
        f->counted->name(f->counted, out, a, b);                                                   \
    }
COUNTED(mul, PQISO_COUNT_MUL)
COUNTED(add, PQISO_COUNT_ADD)
COUNTED(sub, PQISO_COUNT_ADD)
COUNTED(add_loose, PQISO_COUNT_ADD)
COUNTED(sub_loose, PQISO_COUNT_ADD)

static void sqr(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    atomic_fetch_add_explicit(&f->counts[PQISO_COUNT_SQR], 1, memory_order_relaxed);
    fe_sqr(f->counted, out, a);
}

static void from_plain(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride) {
    fe_import(f->counted, out, plain, stride);
}

static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride, const pqiso_word *a) {
    fe_export(f->counted, plain, stride, a);
}

pqiso_field *pqiso_field_counting(const pqiso_field *counted) {
    counting_field *wrapper = pqiso_alloc(1, sizeof *wrapper);
    if (!wrapper)
        return NULL;
    pqiso_field *f = &wrapper->field;
    *f = *counted;
    f->counted = counted;
    f->counts = wrapper->counts;
    f->base = f->degree == 1 ? f : f->base;
    f->scalar = f->lanes == 1 ? f : f->scalar;
    f->mul = mul;
    f->sqr = sqr;
    f->add = add;
    f->sub = sub;
    f->add_loose = add_loose;
    f->sub_loose = sub_loose;
    f->from_plain = from_plain;
    f->to_plain = to_plain;
    return f;
}

void pqiso_field_take_counts(const pqiso_field *f, uint64_t *counts) {
    for (int kind = 0; kind < PQISO_COUNT_KINDS; kind++)
        counts[kind] = f->counts ? atomic_exchange(&f->counts[kind], 0) : 0;
}
