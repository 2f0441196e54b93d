#include "executor/machine.h"

#include "support/cpu.h"

static size_t whole_lines(size_t words) {
    return (words + 7) / 8 * 8;
}

/* Only the top eight bits of p count, rounded up. The engine on doubles needs no room. */
static unsigned room_of(const pqiso_field *field) {
    const size_t spare = field->digit_bits * field->digits - field->bits;
    if (spare >= PQISO_PACKED_HEADROOM || field->backend->digits == PQISO_QUAD_DIGITS)
        return 1u << PQISO_PACKED_HEADROOM;
    unsigned top = 0;
    for (size_t bit = field->bits; bit-- > field->bits - 8;)
        top = 2 * top + words_bit(field->p, bit);
    return (256u << spare) / (top + 1);
}

static packed_engine engine_of(const pqiso_field *field) {
    switch (field->backend->digits) {
#if PQISO_QUADS
    case PQISO_QUAD_DIGITS:
        return pqiso_quads_packed(field->base, field->degree);
#endif
#if PQISO_X86_64
    case PQISO_IFMA_DIGITS:
        return pqiso_ifma_packed(field->base, field->degree);
#endif
    default:
        return pqiso_ifma_emulated_packed(field->base, field->degree);
    }
}

int pqiso_machine_init(pqiso_machine *m, const pqiso_field *field, int packed) {
    const unsigned size = field->degree == 1 ? PQISO_BUNDLE_SIZE : PQISO_BUNDLE_SIZE / 2;
    *m = (pqiso_machine){.f = field,
                         .bundle_size = size,
                         .element_words = whole_lines(field->words),
                         .bundle_words = whole_lines(size * field->words)};
    if (!packed)
        return PQISO_OK;
    if (field->lanes == 1 || field->degree > 2 || field->non_residue ||
        (m->room = room_of(field)) < PQISO_PACKED_LEAST_ROOM)
        return PQISO_BAD_ARGUMENT;
    m->f = field->scalar;
    m->registers = field->base;
    m->element_words = m->bundle_words = field->base->words;
    m->engine = engine_of(field);
    return PQISO_OK;
}

void pqiso_machine_put(const pqiso_machine *m, pqiso_word *bundle, const pqiso_word *elements,
                       size_t count) {
    const pqiso_field *f = m->f;
    if (!m->registers) {
        fe_copy_many(f, bundle, elements, count);
        return;
    }
    pqiso_word plain[PQISO_LANES * f->limbs];
    memset(plain, 0, sizeof plain);
    for (size_t i = 0; i < count; i++)
        fe_export(f, plain + f->degree * i * f->limbs, 0, FE_AT(f, elements, i));
    fe_import(m->registers, bundle, plain, f->limbs);
}

void pqiso_machine_get(const pqiso_machine *m, pqiso_word *elements, const pqiso_word *bundle,
                       size_t count) {
    const pqiso_field *f = m->f;
    if (!m->registers) {
        fe_copy_many(f, elements, bundle, count);
        return;
    }
    pqiso_word plain[PQISO_LANES * f->limbs];
    FE_LOCAL(m->registers, settled);
    m->engine.settle(m->registers, settled, bundle);
    fe_export(m->registers, plain, f->limbs, settled);
    for (size_t i = 0; i < count; i++)
        fe_import(f, FE_AT(f, elements, i), plain + f->degree * i * f->limbs, 0);
}

pqiso_mask pqiso_machine_breaks(const pqiso_machine *m, const pqiso_word *bundle, unsigned chosen,
                                int zero) {
    const unsigned lanes = m->registers ? m->engine.zero_lanes(m->registers, bundle) : 0;
    const unsigned degree = m->f->degree;
    const pqiso_mask flip = zero ? fe_all_lanes(m->f) : 0;
    pqiso_mask broken = 0;
    for (unsigned i = 0; i < m->bundle_size; i++)
        if (chosen >> i & 1)
            broken |=
                flip ^ (m->registers ? lanes >> degree * i & lanes >> (degree * (i + 1) - 1) & 1
                                     : fe_is_zero(m->f, FE_AT(m->f, bundle, i)));
    return broken;
}

void pqiso_machine_unpack(const pqiso_machine *m, const pqiso_routine_info *info,
                          pqiso_word *places[], const pqiso_word *const in[],
                          pqiso_word *elements) {
    for (unsigned i = 0; i < info->inputs + info->outputs; i++) {
        places[i] = FE_AT(m->f, elements, i * m->bundle_size);
        if (i < info->inputs)
            pqiso_machine_get(m, places[i], in[i], info->bundles[i].size);
    }
}

void pqiso_machine_repack(const pqiso_machine *m, const pqiso_routine_info *info,
                          pqiso_word *const out[], pqiso_word *const places[]) {
    for (unsigned i = 0; i < info->outputs; i++)
        pqiso_machine_put(m, out[i], places[info->inputs + i],
                          info->bundles[info->inputs + i].size);
}

void pqiso_machine_call_unpacked(const pqiso_machine *m, const pqiso_routine *routine,
                                 pqiso_word *const out[], const pqiso_word *const in[],
                                 const pqiso_scalars *k) {
    const pqiso_routine_info *info = &routine->info;
    FE_LOCALS(m->f, elements, (info->inputs + info->outputs) * m->bundle_size);
    pqiso_word *places[info->inputs + info->outputs];
    pqiso_machine_unpack(m, info, places, in, elements);
    routine->direct(m->f, places + info->inputs, (const pqiso_word *const *)places, k);
    pqiso_machine_repack(m, info, out, places);
}

void pqiso_machine_copy_point(const pqiso_machine *m, pqiso_word *out, const pqiso_word *point) {
    if (m->registers)
        fe_copy(m->registers, out, point);
    else
        fe_copy_many(m->f, out, point, 2);
}

void pqiso_machine_swap_points(const pqiso_machine *m, pqiso_word *p, pqiso_word *q,
                               pqiso_mask items) {
    if (m->registers)
        fe_swap(m->registers, p, q, (pqiso_mask)ct_spread(items) & 0xff);
    else
        for (size_t i = 0; i < 2; i++)
            fe_swap(m->f, FE_AT(m->f, p, i), FE_AT(m->f, q, i), items);
}

void pqiso_machine_select(const pqiso_machine *m, pqiso_word *out, pqiso_mask items,
                          const pqiso_word *a, const pqiso_word *b, size_t count) {
    if (m->registers) {
        fe_select(m->registers, out, (pqiso_mask)ct_spread(items) & 0xff, a, b);
        return;
    }
    for (size_t i = 0; i < count; i++)
        fe_select(m->f, FE_AT(m->f, out, i), items, FE_AT(m->f, a, i), FE_AT(m->f, b, i));
}
