/* The EiSi operators of Eid, Al-Somani and Silaghi, and their two methods. Variable time.
 *
 * Their (Nx : Ny : U) is the Jacobian (X : Y : Z). The products are the paper's, so that its costs
 * can be counted; the cases that it leaves out (infinity, P = +-Q, zero digits) are added. */
#include "ecc/weierstrass.h"

enum { DIGIT_BITS = 5 };
enum { JACOBIAN, AFFINE };

/* (15) to (22): p = 2p. `uu` is U^2, or NULL if that is not at hand. */
static void twice(const ec_curve *c, pqiso_word *p, const pqiso_word *uu) {
    const pqiso_field *f = c->f;
    FE_LOCAL(f, square);
    if (!uu) {
        fe_sqr(f, square, Z(p));
        uu = square;
    }
    if (c->a_is_minus_3)
        pqiso_eisi_double_minus_3(f, p, p, uu);
    else
        pqiso_eisi_double(f, p, p, uu, c->a);
}

/* p += other, by (25) to (29) for an affine point, or else by (33) to (37). */
static void add_var(const ec_curve *c, pqiso_word *p, const pqiso_word *other, int form) {
    if (ec_add_infinity_var(c->f, p, other))
        return;
    (form == AFFINE ? pqiso_eisi_add_affine : pqiso_eisi_add)(c->f, p, p, other);
    if (ec_restore_if_equal_var(c->f, p, other))
        twice(c, p, NULL);
}

static void finish_var(const ec_curve *c, pqiso_word *out, const pqiso_word *addend) {
    add_var(c, out, addend, AFFINE);
    pqiso_jacobian_to_affine(c->f, out, out);
}

/* Algorithm 1, with i starting at the top bit: as printed it skips the one below. Each pass is one
 * 2^l D + P, or the closing 2^l D. */
void pqiso_ec_double_and_add_var(const ec_curve *c, pqiso_word *out, const ec_scalars *k,
                                 const pqiso_word *p, const pqiso_word *addend, pqiso_word *table) {
    const pqiso_field *f = c->f;
    pqiso_word *uu = table;
    const int top = fe_is_zero(f, Z(p)) ? -1 : ec_scalar_length_var(k) - 1;
    ec_copy(f, out, p);
    if (top < 0)
        fe_copy(f, Z(out), f->zero);
    for (int i = top; i > 0;) {
        const int from = i;
        do
            i--;
        while (i > 0 && !ec_scalar_bit(k, 0, i));
        for (int done = 0; done < from - i; done++) {
            if (from == top && done == 0)
                pqiso_eisi_double_affine(c->f, out, uu, p, c->a);
            else
                twice(c, out, from == top && done == 1 ? uu : NULL);
        }
        if (ec_scalar_bit(k, 0, i))
            add_var(c, out, p, AFFINE);
    }
    finish_var(c, out, addend);
}

/* Entry d is dP, made when it is first needed. Entry 0 holds -P. */
typedef struct {
    pqiso_word *points, *uu;
    uint64_t known;
} multiples;

/* The odd multiples that Table 2 reaches from above. */
static const uint32_t FROM_ABOVE = 1u << 7 | 1u << 15 | 1u << 23 | 1u << 27 | 1u << 29 | 1u << 31;

static const pqiso_word *multiple_var(const ec_curve *c, multiples *table, unsigned d) {
    const pqiso_field *f = c->f;
    pqiso_word *out = EC_POINT_AT(table->points, d), *p = EC_POINT_AT(table->points, 1);
    if (table->known >> d & 1)
        return out;
    table->known |= UINT64_C(1) << d;
    if (d == 2) {
        pqiso_eisi_double_affine(c->f, out, table->uu, p, c->a);
    } else if (d == 6) {
        const pqiso_word *four = multiple_var(c, table, 4);
        pqiso_eisi_add_half(f, out, four, multiple_var(c, table, 2));
    } else if (d % 2 == 0) {
        ec_copy(f, out, multiple_var(c, table, d / 2));
        twice(c, out, d == 4 ? table->uu : NULL);
    } else {
        const int above = FROM_ABOVE >> d & 1;
        ec_copy(f, out, multiple_var(c, table, above ? d + 1 : d - 1));
        add_var(c, out, above ? table->points : p, AFFINE);
    }
    return out;
}

/* Section 6.2: Horner's rule in base 32. */
void pqiso_ec_base32_var(const ec_curve *c, pqiso_word *out, const ec_scalars *k,
                         const pqiso_word *p, const pqiso_word *addend, pqiso_word *points) {
    const pqiso_field *f = c->f;
    FE_LOCAL(f, uu);
    multiples table = {points, uu, 1 << 1};
    ec_copy(f, EC_POINT_AT(points, 1), p);
    ec_copy(f, points, p);
    fe_neg(f, Y(points), Y(p));

    const int length = fe_is_zero(f, Z(p)) ? 0 : ec_scalar_length_var(k);
    fe_copy(f, Z(out), f->zero);
    for (int position = (length + DIGIT_BITS - 1) / DIGIT_BITS; position--;) {
        unsigned digit = 0;
        for (int i = 0; i < DIGIT_BITS; i++) {
            digit |= ec_scalar_bit(k, 0, DIGIT_BITS * position + i) << i;
            if (!fe_is_zero(f, Z(out)))
                twice(c, out, NULL);
        }
        if (digit == 1)
            add_var(c, out, p, AFFINE);
        else if (digit)
            add_var(c, out, multiple_var(c, &table, digit), JACOBIAN);
    }
    finish_var(c, out, addend);
}
