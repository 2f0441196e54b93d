/* Scalar multiplication on Koblitz163, compiled once for each way to multiply words (see gf4.h).
 *
 * Points are in lambda coordinates: x = X/Z and x + y/x = L/Z, with Z = 0 at infinity. These miss
 * only the point of order 2, which no sum of points of odd order reaches. */
#pragma once

#include "ecc/gf4.h"

typedef struct {
    gf4 x, l, z;
} point;

/* What an addition may assume of its second point, and whether the two may be equal. */
enum { PROJECTIVE = 0, AFFINE = 1, MAYBE_EQUAL = 2 };

/* Two partial sums can be the same point, or opposite points, only if their difference or sum in
 * Z[t], which is not zero, is a multiple of delta, and so has norm at least r > 2^315. Right to
 * left, the norm is below 2^(e + 4) at the digit of weight t^e; left to right, it is about
 * 4r / 2^e at most. So only the last few additions need the complete formula. */
enum { LAST_SAFE_POWER_GOING_UP = 311, LAST_SAFE_POWER_GOING_DOWN = 3 };

GF4_INLINE point point_select(uint64_t mask, point p, point q) {
    return (point){gf4_select(mask, p.x, q.x), gf4_select(mask, p.l, q.l),
                   gf4_select(mask, p.z, q.z)};
}

GF4_INLINE point point_negate_if(point p, uint64_t bit) {
    p.l = gf4_add(p.l, gf4_masked(p.z, ct_spread(bit)));
    return p;
}

/* 4M + 4S */
GF4_FUNCTION point point_double(const point *p) {
    gf4 lz = gf4_mul(p->l, p->z), zz = gf4_sqr(p->z);
    gf4 t = gf4_add(gf4_add(gf4_sqr(p->l), lz), gf4_times_u(zz));
    gf4 x = gf4_sqr(t), z = gf4_mul(t, zz);
    gf4 l = gf4_add(gf4_sqr(gf4_mul(p->x, p->z)), gf4_mul(t, lz));
    return (point){x, gf4_add(l, gf4_add(x, z)), z};
}

/* p += q: 11M + 2S, or 8M + 2S for an affine q. Opposite points give Z = 0 by themselves. */
GF4_FUNCTION void point_add(point *p, const point *q, int flags) {
    int affine = flags & AFFINE;
    gf4 px = affine ? p->x : gf4_mul(p->x, q->z), qx = gf4_mul(q->x, p->z);
    gf4 a = gf4_add(affine ? p->l : gf4_mul(p->l, q->z), gf4_mul(q->l, p->z));
    gf4 b = gf4_sqr(gf4_add(px, qx));
    gf4 apx = gf4_mul(a, px), aqx = gf4_mul(a, qx), ab = gf4_mul(a, b);
    if (!affine)
        ab = gf4_mul(ab, q->z);
    point sum = {gf4_mul(apx, aqx),
                 gf4_add(gf4_sqr(gf4_add(aqx, b)), gf4_mul(ab, gf4_add(p->l, p->z))),
                 gf4_mul(ab, p->z)};
    if (flags & MAYBE_EQUAL)
        sum = point_select(gf4_is_zero(a) & gf4_is_zero(b), point_double(p), sum);
    if (!affine)
        sum = point_select(gf4_is_zero(q->z), *p, sum);
    *p = point_select(gf4_is_zero(p->z), *q, sum);
}

/* p = t^times p. One step is (x, lambda) -> (x^2, lambda^2 + u^2); over several, the constants
 * add up to u^2, 1, u and 0 in turn. */
GF4_FUNCTION void point_tau(point *p, unsigned times, int flags) {
    gf4 x = p->x, l = p->l, z = p->z;
    for (unsigned i = 0; i < times; i++) {
        x = gf4_sqr(x);
        l = gf4_sqr(l);
        if (!(flags & AFFINE))
            z = gf4_sqr(z);
    }
    if (times % 2)
        l = gf4_add(l, gf4_times_u(z));
    if ((times + 1) & 2)
        l = gf4_add(l, z);
    *p = (point){x, l, z};
}

GF4_INLINE uint64_t names_entry(uint8_t digit, unsigned entry) {
    return ct_spread(ct_is_zero((uint64_t)(digit >> 1) ^ entry));
}

GF4_INLINE point lookup(const point *table, unsigned count, uint8_t digit) {
    point found = table[0];
    for (unsigned j = 1; j < count; j++)
        found = point_select(names_entry(digit, j), table[j], found);
    return found;
}

/* table[j] = alpha_j p, affine like p, with one inversion. */
GF4_FUNCTION void fill_table(point *table, unsigned count, const point *p) {
    gf4 before[KOBLITZ_MAX_ENTRIES], all = GF4_ONE;
    table[0] = *p;
    for (unsigned j = 1; j < count; j++) {
        const koblitz_entry *entry = &pqiso_koblitz_entries[j];
        point power = *p;
        point_tau(&power, entry->power, AFFINE);
        table[j] = point_negate_if(table[entry->base], entry->negative);
        point_add(&table[j], &power, AFFINE);
        before[j] = all;
        all = gf4_mul(all, table[j].z);
    }
    all = gf4_invert(all);
    for (unsigned j = count - 1; j > 0; j--) {
        gf4 inverse = gf4_mul(all, before[j]);
        all = gf4_mul(all, table[j].z);
        table[j] = (point){gf4_mul(table[j].x, inverse), gf4_mul(table[j].l, inverse), GF4_ONE};
    }
}

GF4_FUNCTION point left_to_right(const koblitz_expansion *k, const point *p) {
    unsigned count = koblitz_entry_count(k->width, 1), step = k->width - 1;
    point table[KOBLITZ_MAX_ENTRIES];
    fill_table(table, count, p);
    uint8_t top = k->digits[k->length - 1];
    point sum = point_negate_if(lookup(table, count, top), top);
    count = koblitz_entry_count(k->width, 0);
    for (unsigned i = k->length - 1; i-- > 0;) {
        point term = point_negate_if(lookup(table, count, k->digits[i]), k->digits[i]);
        point_tau(&sum, step, PROJECTIVE);
        point_add(&sum, &term, AFFINE | (i * step < LAST_SAFE_POWER_GOING_DOWN ? MAYBE_EQUAL : 0));
    }
    return sum;
}

/* The powers of t act on the affine p, at two squarings each, and gather in a bucket for each
 * entry. `in_subgroup` says that p is known to have order r. */
GF4_FUNCTION point right_to_left(const koblitz_expansion *k, const point *p, int in_subgroup) {
    unsigned count = 0, step = k->width - 1;
    point buckets[KOBLITZ_MAX_ENTRIES], power = *p;
    memset(buckets, 0, sizeof buckets);
    for (unsigned i = 0; i < k->length; i++) {
        uint8_t digit = k->digits[i];
        count = koblitz_entry_count(k->width, i + 1 == k->length);
        point bucket = lookup(buckets, count, digit), term = point_negate_if(power, digit);
        int safe = in_subgroup && i * step <= LAST_SAFE_POWER_GOING_UP;
        point_tau(&power, step, AFFINE);
        point_add(&bucket, &term, AFFINE | (safe ? 0 : MAYBE_EQUAL));
        for (unsigned j = 0; j < count; j++)
            buckets[j] = point_select(names_entry(digit, j), bucket, buckets[j]);
    }
    /* The sum of alpha_j times bucket j: the chain of fill_table, backwards. */
    for (unsigned j = count - 1; j > 0; j--) {
        const koblitz_entry *entry = &pqiso_koblitz_entries[j];
        point term = point_negate_if(buckets[j], entry->negative);
        point_add(&buckets[entry->base], &term, MAYBE_EQUAL);
        point_tau(&buckets[j], entry->power, PROJECTIVE);
        point_add(&buckets[0], &buckets[j], MAYBE_EQUAL);
    }
    return buckets[0];
}

GF4_INLINE point affine_point(gf4 x, gf4 y) {
    return (point){x, gf4_add(x, gf4_mul(y, gf4_invert(x))), GF4_ONE};
}

GF4_FUNCTION void kernel_multiply(uint8_t *out, const koblitz_expansion *k, const uint8_t *base,
                                  const uint8_t *addend, int from_right) {
    gf4 x = gf4_decode(base);
    point p = affine_point(x, gf4_decode(base + PQISO_KOBLITZ_BYTES));
    point sum = from_right ? right_to_left(k, &p, 1) : left_to_right(k, &p);
    sum.z = gf4_select(gf4_is_zero(x), GF4_ZERO, sum.z);
    if (addend) {
        gf4 z = gf4_decode(addend), zz = gf4_sqr(z);
        point q = {zz, gf4_add(zz, gf4_decode(addend + PQISO_KOBLITZ_BYTES)), z};
        point_add(&sum, &q, MAYBE_EQUAL);
    }
    gf4 inverse = gf4_invert(sum.z);
    x = gf4_mul(sum.x, inverse);
    gf4_encode(out, x);
    gf4_encode(out + PQISO_KOBLITZ_BYTES, gf4_mul(x, gf4_add(x, gf4_mul(sum.l, inverse))));
}

GF4_FUNCTION int kernel_check_var(const koblitz_expansion *delta, const uint8_t *bytes) {
    gf4 x = gf4_decode(bytes), y = gf4_decode(bytes + PQISO_KOBLITZ_BYTES);
    gf4 right = gf4_add(gf4_mul(gf4_sqr(x), gf4_add(x, GF4_U)), GF4_ONE);
    if (!gf4_is_zero(gf4_add(gf4_mul(y, gf4_add(x, y)), right)))
        return PQISO_POINT_OFF_CURVE;
    /* A point is a double, and so here of odd order, exactly when Tr(x) = Tr(u) = 1. */
    if (!gf4_trace(x))
        return PQISO_POINT_OUTSIDE_SUBGROUP;
    point p = affine_point(x, y);
    return gf4_is_zero(right_to_left(delta, &p, 0).z) ? PQISO_POINT_VALID
                                                      : PQISO_POINT_OUTSIDE_SUBGROUP;
}
