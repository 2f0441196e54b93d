/* Bundles, and routines on them, in either layout: consecutive elements of the field, or packed in
 * the lanes of one register. Nothing above this file knows which. */
#pragma once

#include "executor/api.h"
#include "packed/packed.h"

/* One secret number an item, `stride` words apart. */
typedef struct {
    const pqiso_word *words;
    size_t stride, bits;
} pqiso_scalars;

#define DIRECT_PARAMETERS                                                                          \
    const pqiso_field *f, pqiso_word *const out[], const pqiso_word *const in[],                   \
        const pqiso_scalars *k

typedef struct {
    pqiso_routine_info info;
    void (*direct)(DIRECT_PARAMETERS); /* NULL for a program's own routine: see interpreter.h */
    const packed_formula *packed;      /* or NULL */
} pqiso_routine;

/* NULL if there is none. */
const pqiso_routine *pqiso_routine_number(size_t index);
const pqiso_routine *pqiso_routine_named(const char *name);

typedef struct {
    const pqiso_field *f;         /* that direct routines use; its lanes are the items of a run */
    const pqiso_field *registers; /* the lane Fp of a packed machine, else NULL */
    packed_engine engine;
    unsigned room;        /* at most R / p of the registers, and at most 2^PQISO_PACKED_HEADROOM */
    unsigned bundle_size; /* in elements */
    size_t element_words, bundle_words; /* rounded up to cache lines */
} pqiso_machine;

/* Returns a status: packing needs a lane Fp or Fp[i] with enough room. */
int pqiso_machine_init(pqiso_machine *m, const pqiso_field *field, int packed);

/* Between a bundle and `count` consecutive elements of m->f. */
void pqiso_machine_put(const pqiso_machine *m, pqiso_word *bundle, const pqiso_word *elements,
                       size_t count);
void pqiso_machine_get(const pqiso_machine *m, pqiso_word *elements, const pqiso_word *bundle,
                       size_t count);

/* The items in which one of the `chosen` elements of a bundle is not zero, if they must be `zero`,
 * and otherwise those in which one of them is. */
pqiso_mask pqiso_machine_breaks(const pqiso_machine *m, const pqiso_word *bundle, unsigned chosen,
                                int zero);

/* Around a routine that has no packed form: `places` gets room in `elements` for each of its
 * bundles, with the inputs unpacked there, and afterwards the outputs are packed from there. */
void pqiso_machine_unpack(const pqiso_machine *m, const pqiso_routine_info *info,
                          pqiso_word *places[], const pqiso_word *const in[], pqiso_word *elements);
void pqiso_machine_repack(const pqiso_machine *m, const pqiso_routine_info *info,
                          pqiso_word *const out[], pqiso_word *const places[]);

/* These two run a built-in routine. An output may be an input. */
void pqiso_machine_call_unpacked(const pqiso_machine *m, const pqiso_routine *routine,
                                 pqiso_word *const out[], const pqiso_word *const in[],
                                 const pqiso_scalars *k);

static inline void machine_call(const pqiso_machine *m, const pqiso_routine *routine,
                                pqiso_word *const out[], const pqiso_word *const in[],
                                const pqiso_scalars *k) {
    if (!m->registers)
        routine->direct(m->f, out, in, k);
    else if (routine->packed && m->f->degree == 2)
        m->engine.run(m->registers, routine->packed, out, in);
    else
        pqiso_machine_call_unpacked(m, routine, out, in, k);
}

void pqiso_machine_copy_point(const pqiso_machine *m, pqiso_word *out, const pqiso_word *point);

/* `count` elements of a for the items of the mask, and of b for the others. */
void pqiso_machine_select(const pqiso_machine *m, pqiso_word *out, pqiso_mask items,
                          const pqiso_word *a, const pqiso_word *b, size_t count);

/* Exchanges two points, for the items of the mask. */
void pqiso_machine_swap_points(const pqiso_machine *m, pqiso_word *p, pqiso_word *q,
                               pqiso_mask items);
