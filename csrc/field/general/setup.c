/* Making a field of any degree, which includes testing its modulus. */
#include "field/general/general.h"

static pqiso_mask is_zero(const pqiso_field *f, const pqiso_word *a) {
    return (pqiso_mask)pqiso_general_equal(f, a, f->zero);
}

static void from_plain(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride) {
    for (size_t at = 0; at < f->words; at += f->limbs)
        fe_import(f->base, out + at, plain + at, stride);
    pqiso_general_times(f, out, out, f->modulus->scale);
}

static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride, const pqiso_word *a) {
    FE_LOCAL(f->base, coefficient);
    for (size_t at = 0; at < f->words; at += f->limbs) {
        fe_mul(f->base, coefficient, a + at, f->modulus->unscale);
        fe_export(f->base, plain + at, stride, coefficient);
    }
}

/* The modulus and its tables are one allocation. */
static struct pqiso_modulus *new_modulus(const pqiso_field *f) {
    const size_t k = f->degree, least = f->bits / ROW_BITS + 1; /* to hold 2 p */
    const size_t tiles = (least - 1) / LARGEST_TILE + 1, tile = (least - 1) / tiles + 1;
    const size_t digits = tiles * tile, stride = ((k - 1) / ROW_BLOCK + 2) * ROW_BLOCK;
    const size_t rows = ROW_BLOCK + digits * stride;
    const size_t head = (sizeof(struct pqiso_modulus) / 64 + 1) * ROW_BLOCK;
    pqiso_word *words =
        pqiso_alloc(head + (k + 2) * rows + 2 * digits + (k + 3) * f->limbs, sizeof *words);
    struct pqiso_modulus *m = (struct pqiso_modulus *)words;
    if (!m)
        return NULL;
    m->digits = digits;
    m->tile = tile;
    m->stride = stride;
    m->rows_words = rows;
    m->powers = words + head;
    m->negated = m->powers + k * rows;
    m->reciprocal = m->negated + rows;
    m->p = m->reciprocal + rows;
    m->half_p = m->p + digits;
    m->scale = m->half_p + digits;
    m->unscale = m->scale + f->limbs;
    m->polynomial = m->unscale + f->limbs;
    m->inverse = word_negated_inverse(f->p[0]) & ROW_MASK;
    pqiso_word half_p[f->limbs];
    words_shift_down(f->limbs, half_p, f->p, 1);
    for (size_t d = 0; d < digits; d++) {
        m->p[d] = plain_digit(f->p, f->limbs, ROW_BITS, d);
        m->half_p[d] = plain_digit(half_p, f->limbs, ROW_BITS, d);
    }
    /* As words, the scale is R' mod p, since the base reads words w as w / R. */
    pqiso_plain_power_of_two(m->scale, ROW_BITS * (digits + 1), f->p, f->limbs);
    pqiso_fe_invert(f->base, m->unscale, m->scale);
    return m;
}

static void find_sparse_terms(const pqiso_field *f, struct pqiso_modulus *m,
                              const pqiso_word *modulus) {
    pqiso_word negated[f->limbs];
    size_t terms = 0;
    for (int i = 0, weight = 0; i < (int)f->degree; i++, modulus += f->limbs) {
        words_sub(f->limbs, negated, f->p, modulus);
        const int plus = words_capped_var(negated, f->limbs, SPARSE_WEIGHT + 1);
        const int minus = words_capped_var(modulus, f->limbs, SPARSE_WEIGHT + 1);
        if ((weight += plus < minus ? plus : minus) > SPARSE_WEIGHT)
            return;
        if (minus) {
            m->second_degree = (size_t)i;
            m->term[terms].exponent = i;
            m->term[terms++].coefficient = plus < minus ? plus : -minus;
        }
    }
    if (SPARSE_PASSES * (f->degree - m->second_degree) >= f->degree - 1)
        m->terms = terms;
}

static void prepare_division(const pqiso_field *f, struct pqiso_modulus *m) {
    const pqiso_field *fp = f->base;
    const size_t k = f->degree;
    FE_LOCAL(f, x);
    FE_LOCAL(fp, product);
    pqiso_general_times(f, x, m->polynomial, m->scale);
    fe_neg(f, x, x);
    split_into_rows(f, m->negated, x);
    fe_copy(f, x, f->zero);
    fe_copy(fp, FE_AT(fp, x, k - 1), f->one);
    for (size_t i = k - 1; i--;) { /* x m has no term t^(k + i) */
        for (size_t j = i + 1; j < k; j++) {
            fe_mul(fp, product, FE_AT(fp, x, j), FE_AT(fp, m->polynomial, k + i - j));
            fe_sub(fp, FE_AT(fp, x, i), FE_AT(fp, x, i), product);
        }
    }
    split_into_rows(f, m->reciprocal, x);
}

/* By Stickelberger's theorem, the discriminant of an irreducible polynomial is a square exactly if
 * the degree is odd. This costs little, and rules out half of all candidates. */
static int discriminant_fits(const pqiso_field *f) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(f, derivative);
    FE_LOCAL(fp, x);
    for (unsigned i = 1; i <= f->degree; i++) {
        pqiso_fe_set(fp, x, i);
        fe_mul(fp, FE_AT(fp, derivative, i - 1), FE_AT(fp, f->modulus->polynomial, i), x);
    }
    pqiso_general_euclid_var(f, x, NULL, derivative);
    if (f->degree & 2)
        fe_neg(fp, x, x);
    return !fe_is_zero(fp, x) && pqiso_fe_is_square(fp, x) == f->degree % 2;
}

/* Ben-Or's test: m is prime to t^(p^j) - t for each j up to k / 2. Most moduli fail at j = 1, and
 * only the others get their table for Frobenius. */
static int is_irreducible(const pqiso_field *f, struct pqiso_modulus *m) {
    FE_LOCAL(f, t);
    FE_LOCAL(f, image);
    FE_LOCAL(f, x);
    FE_LOCAL(f, product);
    FE_LOCAL(f->base, resultant);
    fe_copy(f, t, f->zero);
    fe_copy(f->base, FE_AT(f->base, t, 1), m->scale);
    pqiso_fe_pow(f, image, t, f->p, f->limbs);
    fe_copy(f, product, f->one);
    for (size_t j = 1; j <= f->degree / 2; j++) {
        fe_sub(f, x, image, t);
        fe_mul(f, product, product, x);
        if (!(j & (j - 1)) || j == f->degree / 2) {
            pqiso_general_euclid_var(f, resultant, NULL, product);
            if (fe_is_zero(f->base, resultant))
                return 0;
        }
        fe_copy(f, x, f->one);
        for (size_t i = 0; j == 1 && i < f->degree; i++) {
            split_into_rows(f, m->powers + i * m->rows_words, x);
            fe_mul(f, x, x, image);
        }
        m->frobenius(f, image, image);
    }
    return 1;
}

static int setup(pqiso_field *f, const pqiso_word *modulus) {
    const pqiso_field *fp = f->base;
    const pqiso_general_kernels *kernels = &pqiso_general_word_kernels;
#if PQISO_X86_64
    if (f->backend->stripes == PQISO_IFMA_DIGITS)
        kernels = &pqiso_general_ifma_kernels;
#endif
    struct pqiso_modulus *m = new_modulus(f);
    pqiso_word *constants = pqiso_alloc(3 * f->words, sizeof *constants);
    f->modulus = m;
    f->zero = constants;
    if (!m || !constants)
        return PQISO_NO_MEMORY;
    f->one = FE_AT(f, constants, 1);
    f->half = FE_AT(f, constants, 2);
    fe_copy(fp, FE_AT(f, constants, 1), m->scale);
    fe_mul(fp, FE_AT(f, constants, 2), m->scale, fp->half);
    f->mul = kernels->mul;
    f->sqr = pqiso_square_by_product;
    m->frobenius = kernels->frobenius;
    f->add = f->add_loose = pqiso_general_add;
    f->sub = f->sub_loose = pqiso_general_sub;
    f->is_zero = is_zero;
    f->from_plain = from_plain;
    f->to_plain = to_plain;
    for (size_t at = 0; at < f->words; at += f->limbs)
        fe_import(fp, m->polynomial + at, modulus + at, 0);
    fe_copy(fp, FE_AT(f, m->polynomial, 1), fp->one);
    if (!discriminant_fits(f))
        return PQISO_REDUCIBLE;
    find_sparse_terms(f, m, modulus);
    if (!m->terms)
        prepare_division(f, m);
    return is_irreducible(f, m) ? PQISO_OK : PQISO_REDUCIBLE;
}

int pqiso_field_new_general(pqiso_field **field, const uint64_t *p, size_t limbs, unsigned degree,
                            const uint64_t *modulus, int backend) {
    if (degree < 2 || degree > PQISO_MAX_DEGREE || !pqiso_backend_available(backend))
        return PQISO_BAD_ARGUMENT;
    pqiso_field *fp = pqiso_field_new(p, limbs, 1, pqiso_backend_numbered(backend)->scalar, 0);
    pqiso_field *f =
        fp && degree * fp->bits <= PQISO_MAX_FIELD_BITS ? pqiso_alloc(1, sizeof *f) : NULL;
    if (!f) {
        pqiso_field_free(fp);
        return PQISO_BAD_ARGUMENT;
    }
    *f = (pqiso_field){.select = fp->select, /* these two go by f->words */
                       .swap = fp->swap,
                       .backend = fp->backend,
                       .degree = degree,
                       .lanes = 1,
                       .bits = fp->bits,
                       .digit_bits = fp->digit_bits,
                       .words = degree * limbs,
                       .limbs = limbs,
                       .bytes = fp->bytes,
                       .digits = fp->digits,
                       .p = fp->p,
                       .base = fp,
                       .scalar = f};
    const int status = setup(f, modulus);
    if (status)
        pqiso_field_free(f);
    else
        *field = f;
    return status;
}
