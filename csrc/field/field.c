/* Making fields, and the operations that are the same on every back end. */
#include "field/backend.h"

void pqiso_plain_power_of_two(pqiso_word *out, size_t exponent, const pqiso_word *p, size_t limbs) {
    pqiso_word doubled[limbs];
    memset(out, 0, limbs * sizeof *out);
    const size_t start = exponent < 64 * limbs ? 0 : limbs - 1; /* 2^(64 start) is below p */
    out[start] = 1;
    for (exponent -= 64 * start; exponent--;)
        words_reduce(limbs, out, doubled, words_add(limbs, doubled, out, out), p);
}

/* This is the quotient that clears 1, a word at a time. */
void pqiso_plain_negated_inverse(pqiso_word *out, size_t words, const pqiso_word *p, size_t limbs) {
    pqiso_word padded[words], rest[words];
    for (size_t i = 0; i < words; i++) {
        padded[i] = i < limbs ? p[i] : 0;
        rest[i] = i == 0;
    }
    for (size_t i = 0; i < words; i++) {
        out[i] = rest[i] * word_negated_inverse(p[0]);
        words_add_multiple(rest + i, padded, words - i, out[i]);
    }
}

void pqiso_square_by_product(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    f->mul(f, out, a, a);
}

static int set_small_constants(pqiso_field *f) {
    pqiso_word *elements = pqiso_alloc(3 * f->words, sizeof *elements);
    if (!elements)
        return PQISO_NO_MEMORY;
    pqiso_word plain[2 * f->limbs], one[f->limbs];
    memset(plain, 0, sizeof plain);
    plain[0] = 1;
    memcpy(one, plain, sizeof one);
    fe_import(f, FE_AT(f, elements, 1), plain, 0);
    words_shift_down(f->limbs, plain, f->p, 1);
    words_add(f->limbs, plain, plain, one);
    fe_import(f, FE_AT(f, elements, 2), plain, 0);
    f->zero = elements;
    f->one = FE_AT(f, elements, 1);
    f->half = FE_AT(f, elements, 2);
    return PQISO_OK;
}

static int setup(pqiso_field *f, unsigned headroom) {
    if (!f->base || !f->scalar)
        return PQISO_NO_MEMORY;
    if (f->degree == 2)
        pqiso_extension_setup(f);
    const int status = pqiso_backend_setup(f, headroom);
    return status ? status : set_small_constants(f);
}

/* `d` is the non-residue, or NULL for -1. */
static pqiso_field *new_field(const uint64_t *p, size_t limbs, unsigned degree, const uint64_t *d,
                              int backend, unsigned headroom) {
    if (!limbs || limbs > PQISO_MAX_BITS / 64 || !p[limbs - 1] || !(p[0] & 1) ||
        (limbs == 1 && p[0] == 1) || !(degree == 1 || (degree == 2 && (d || (p[0] & 2)))) ||
        headroom > 52 || !pqiso_backend_available(backend))
        return NULL;
    const unsigned bits = (unsigned)words_bit_length_var(p, limbs);
    const pqiso_backend *asked = pqiso_backend_numbered(backend);
    pqiso_field *f = pqiso_alloc(1, sizeof *f + limbs * sizeof *p);
    if (!f)
        return NULL;
    f->p = memcpy(f + 1, p, limbs * sizeof *p);
    f->backend = bits > asked->most_lane_bits ? pqiso_backend_numbered(asked->scalar) : asked;
    f->lanes = f->backend->lanes;
    f->lanes_cost = 100;
    f->degree = degree;
    f->bits = bits;
    f->limbs = limbs;
    f->bytes = (bits + 7) / 8;
    f->base = degree == 1 ? f : pqiso_field_new(p, limbs, 1, backend, headroom);
    f->scalar = f->lanes == 1 ? f : new_field(p, limbs, degree, d, asked->scalar, 0);
    if (setup(f, headroom) || (d && pqiso_extension_set_non_residue(f, d))) {
        pqiso_field_free(f);
        return NULL;
    }
    return f;
}

pqiso_field *pqiso_field_new(const uint64_t *p, size_t limbs, unsigned degree, int backend,
                             unsigned headroom) {
    return new_field(p, limbs, degree, NULL, backend, headroom);
}

pqiso_field *pqiso_field_new_extension(const uint64_t *p, size_t limbs, const uint64_t *d,
                                       int backend, unsigned headroom) {
    return new_field(p, limbs, 2, d, backend, headroom);
}

void pqiso_field_free(pqiso_field *f) {
    if (f && !f->counted) {
        if (f->degree == 1)
            pqiso_free((void *)f->constants);
        else
            pqiso_field_free((pqiso_field *)f->base);
        if (f->scalar != f)
            pqiso_field_free((pqiso_field *)f->scalar);
        pqiso_free((void *)f->zero);
        pqiso_free((void *)f->non_residue);
        pqiso_free((void *)f->modulus);
    }
    pqiso_free(f);
}

unsigned pqiso_field_lanes(const pqiso_field *f) {
    return f->lanes;
}

unsigned pqiso_field_lanes_cost(const pqiso_field *f) {
    return f->lanes_cost;
}

unsigned pqiso_field_digits(const pqiso_field *f) {
    return (unsigned)f->digits;
}

unsigned pqiso_field_digit_bits(const pqiso_field *f) {
    return f->digit_bits;
}

pqiso_mask pqiso_fe_decode(const pqiso_field *f, pqiso_word *out, const uint8_t *bytes,
                           size_t stride, unsigned count) {
    const size_t value_limbs = f->degree * f->limbs;
    pqiso_word plain[f->lanes * value_limbs], unused[f->limbs];
    pqiso_mask canonical = fe_all_lanes(f);
    memset(plain, 0, sizeof plain);
    for (unsigned lane = 0; lane < f->lanes; lane++) {
        for (unsigned part = 0; part < f->degree; part++) {
            const uint8_t *in = bytes + (lane < count ? lane : 0) * stride + part * f->bytes;
            pqiso_word *x = plain + lane * value_limbs + part * f->limbs;
            memcpy(x, in, f->bytes);
            canonical &= ~((pqiso_mask)(1 ^ words_sub(f->limbs, unused, x, f->p)) << lane);
            x[f->limbs - 1] &= UINT64_MAX >> (-f->bits & 63);
        }
    }
    fe_import(f, out, plain, value_limbs);
    return canonical;
}

void pqiso_fe_encode(const pqiso_field *f, uint8_t *bytes, size_t stride, unsigned count,
                     const pqiso_word *a) {
    const size_t value_limbs = f->degree * f->limbs;
    pqiso_word plain[f->lanes * value_limbs];
    fe_export(f, plain, value_limbs, a);
    for (unsigned lane = 0; lane < count; lane++)
        for (unsigned part = 0; part < f->degree; part++)
            memcpy(bytes + lane * stride + part * f->bytes,
                   plain + lane * value_limbs + part * f->limbs, f->bytes);
}

void pqiso_fe_convert(const pqiso_field *to, pqiso_word *out, const pqiso_field *from,
                      const pqiso_word *a) {
    pqiso_word plain[from->degree * from->limbs];
    fe_export(from, plain, 0, a);
    fe_import(to, out, plain, 0);
}

void pqiso_fe_set(const pqiso_field *f, pqiso_word *out, int64_t value) {
    pqiso_word plain[f->degree * f->limbs];
    memset(plain, 0, sizeof plain);
    plain[0] = value < 0 ? 0 - (pqiso_word)value : (pqiso_word)value;
    if (f->limbs == 1)
        plain[0] %= f->p[0];
    fe_import(f, out, plain, 0);
    if (value < 0)
        fe_neg(f, out, out);
}

pqiso_mask pqiso_fe_equal(const pqiso_field *f, const pqiso_word *a, const pqiso_word *b) {
    FE_LOCAL(f, difference);
    fe_sub(f, difference, a, b);
    return fe_is_zero(f, difference);
}
