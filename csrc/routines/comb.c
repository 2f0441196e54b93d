#include "executor/comb.h"

#include "curve/montgomery.h"

enum { WINDOW = PQISO_COMB_WINDOW, ENTRIES = 1 << WINDOW, POINT = 4, ENTRY = 3 /* elements */ };

/* `data` is the bundle of P, and then each window's entries. On lanes, one bundle holds a window
 * with an entry a lane, and a permutation picks from it; otherwise every entry is read. */
struct pqiso_comb_table {
    const pqiso_routine *add, *finish;
    size_t entry_words, window_words;
    _Alignas(64) pqiso_word data[];
};

/* Two words at a time, which any 64-bit CPU does at once. An element of Fp2 has an even number. */
static void pick_words(pqiso_word *out, const pqiso_word *window, size_t words, unsigned digit) {
    typedef pqiso_word pair __attribute__((vector_size(16), aligned(8), may_alias));
    pqiso_word chosen[ENTRIES];
    for (unsigned j = 0; j < ENTRIES; j++)
        chosen[j] = ct_spread(ct_is_zero(j ^ digit));
    for (size_t at = 0; at < words; at += 2) {
        pair picked = {0, 0};
#pragma GCC unroll 8
        for (unsigned j = 0; j < ENTRIES; j++)
            picked |= *(const pair *)(window + j * words + at) & chosen[j];
        *(pair *)(out + at) = picked;
    }
}

static void pick(const pqiso_machine *m, const pqiso_comb_table *table, pqiso_word *out,
                 const pqiso_word *window, const uint8_t digits[PQISO_LANES]) {
    const pqiso_field *f = m->registers ? m->registers : m->f;
    if (f->lanes == 1) {
        pick_words(out, window, table->entry_words, digits[0]);
        return;
    }
    if (m->f->lanes > 1) {
        for (size_t i = 0; i < ENTRY; i++)
            fe_permute(f, FE_AT(f, out, i), FE_AT(f, window, i), FE_AT(f, window, i), digits);
        return;
    }
    memcpy(out, window, table->entry_words * sizeof *out);
    for (unsigned j = 1; j < ENTRIES; j++) {
        const pqiso_mask chosen =
            (pqiso_mask)ct_spread(ct_is_zero(j ^ digits[0])) & fe_all_lanes(f);
        for (size_t at = 0; at < table->entry_words; at += f->words)
            fe_select(f, out + at, chosen, window + j * table->entry_words + at, out + at);
    }
}

void pqiso_comb(const pqiso_machine *m, const pqiso_comb_table *table, pqiso_word *out,
                const pqiso_scalars *k, pqiso_word *scratch) {
    const pqiso_word *window = table->data + m->bundle_words, *sum = table->data;
    pqiso_word *entry = scratch + m->bundle_words;
    for (size_t low = 0; low < k->bits; low += WINDOW, window += table->window_words) {
        uint8_t digits[PQISO_LANES] = {0};
        for (unsigned lane = 0; lane < m->f->lanes; lane++)
            for (size_t bit = 0; bit < WINDOW && low + bit < k->bits; bit++)
                digits[lane] |= scalar_bits(1, k->words + lane * k->stride, 0, low + bit) << bit;
        pick(m, table, entry, window, digits);
        /* Tables outgrow the caches, so the next window is fetched during this one's addition. */
        for (size_t at = 0; low + WINDOW < k->bits && at < table->window_words; at += 8)
            __builtin_prefetch(window + table->window_words + at, 0, 2);
        machine_call(m, table->add, &scratch, (const pqiso_word *[]){sum, entry}, NULL);
        sum = scratch;
    }
    machine_call(m, table->finish, &out, &sum, NULL);
}

/* The rest of this file makes the table, from public points, on one lane. */

/* A point of set-up, which is the same in every lane. */
static void read_pair(const pqiso_machine *m, pqiso_word *out, const pqiso_word *bundle) {
    const pqiso_field *f = m->f;
    POINT_LOCAL(f, pair);
    pqiso_machine_get(m, pair, bundle, 2);
    for (size_t i = 0; i < 2; i++)
        pqiso_fe_convert(f->scalar, FE_AT(f->scalar, out, i), f, FE_AT(f, pair, i));
}

/* Stores `count` elements. Lane i takes them `stride` elements further on than lane i - 1. */
static void write_bundle(const pqiso_machine *m, pqiso_word *bundle, const pqiso_word *elements,
                         size_t count, size_t stride) {
    const pqiso_field *f = m->f;
    pqiso_word plain[f->lanes * 2 * f->limbs];
    if (f->lanes == 1)
        pqiso_machine_put(m, bundle, elements, count);
    for (size_t i = 0; f->lanes > 1 && i < count; i++) {
        for (unsigned lane = 0; lane < f->lanes; lane++)
            fe_export(f->scalar, plain + lane * 2 * f->limbs, 0,
                      FE_AT(f->scalar, elements, lane * stride + i));
        fe_import(f, FE_AT(f, bundle, i), plain, 2 * f->limbs);
    }
}

/* (X : Y : Z : T) from the Montgomery point's y = Y / Z, with either x; returns whether it exists.
 * x^2 = (y^2 - 1) / (d y^2 + 1). */
static int lift(const pqiso_field *f, pqiso_word *out, const pqiso_word *point,
                const pqiso_word *d) {
    pqiso_word *x = out, *y = FE_AT(f, out, 1), *z = FE_AT(f, out, 2), *t = FE_AT(f, out, 3);
    pqiso_point_to_edwards(f, z, point);
    const int finite = !fe_is_zero(f, t);
    pqiso_affine(f, y, z);
    fe_sqr(f, z, y);
    fe_mul(f, t, z, d);
    fe_add(f, t, t, f->one);
    fe_sub(f, z, z, f->one);
    pqiso_affine(f, x, z);
    const int found = finite && !fe_is_zero(f, t) && pqiso_fe_sqrt_var(f, x, x);
    fe_copy(f, z, f->one);
    fe_mul(f, t, x, y);
    return found;
}

/* (Y - X, Y + X, 2 d T), which is the entry of the point, times its Z. */
static void prepare(const pqiso_field *f, pqiso_word *entry, const pqiso_word *point,
                    const pqiso_word *d) {
    pqiso_word *last = FE_AT(f, entry, 2);
    fe_sub(f, entry, SECOND(f, point), point);
    fe_add(f, SECOND(f, entry), SECOND(f, point), point);
    fe_mul(f, last, FE_AT(f, point, 3), d);
    fe_add(f, last, last, last);
}

static void add_points(const pqiso_field *f, pqiso_word *out, const pqiso_word *p,
                       const pqiso_word *q, const pqiso_word *d) {
    FE_LOCALS(f, t, POINT + ENTRY);
    fe_copy_many(f, t, p, POINT);
    fe_mul(f, FE_AT(f, t, 2), FE_AT(f, p, 2), FE_AT(f, q, 2));
    prepare(f, FE_AT(f, t, POINT), q, d);
    pqiso_extended_add(f, out, t, FE_AT(f, t, POINT));
}

/* Lifts P and Q, with signs such that their difference is the given one. */
static int lift_basis(const pqiso_field *f, pqiso_word *p, pqiso_word *q, const pqiso_word *pairs,
                      const pqiso_word *d) {
    FE_LOCALS(f, sum, POINT);
    if (!lift(f, p, pairs, d) || !lift(f, q, POINT_AT(f, pairs, 1), d))
        return 0;
    add_points(f, sum, p, q, d);
    pqiso_point_to_montgomery(f, sum, SECOND(f, sum));
    fe_mul(f, sum, sum, SECOND(f, POINT_AT(f, pairs, 2)));
    fe_mul(f, SECOND(f, sum), SECOND(f, sum), POINT_AT(f, pairs, 2));
    if (pqiso_fe_equal(f, sum, SECOND(f, sum))) {
        fe_neg(f, q, q);
        fe_neg(f, FE_AT(f, q, 3), FE_AT(f, q, 3));
    }
    return 1;
}

/* Fills `entries`, with `zs` as twice as much scratch; returns whether they are all finite. Each
 * multiple comes from the one before, so none is trusted after one at infinity. */
static int make_entries(const pqiso_field *f, pqiso_word *entries, pqiso_word *zs, size_t count,
                        const pqiso_word *first, const pqiso_word *d) {
    FE_LOCALS(f, t, 2 * POINT + ENTRY + 1);
    pqiso_word *multiple = t, *scaled = FE_AT(f, t, POINT), *step = FE_AT(f, scaled, POINT);
    pqiso_word *step_z = FE_AT(f, step, ENTRY);
    fe_copy_many(f, multiple, first, POINT);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *entry = FE_AT(f, entries, ENTRY * i);
        if (i % ENTRIES == 0) { /* the entry of zero, while `multiple` is this window's step */
            prepare(f, step, multiple, d);
            fe_copy(f, step_z, FE_AT(f, multiple, 2));
            fe_copy(f, entry, f->one);
            fe_copy(f, SECOND(f, entry), f->one);
            fe_copy(f, FE_AT(f, entry, 2), f->zero);
            fe_copy(f, FE_AT(f, zs, i), f->one);
            continue;
        }
        if (fe_is_zero(f, FE_AT(f, multiple, 2)))
            return 0;
        prepare(f, entry, multiple, d);
        fe_copy(f, FE_AT(f, zs, i), FE_AT(f, multiple, 2));
        fe_copy_many(f, scaled, multiple, POINT);
        fe_mul(f, FE_AT(f, scaled, 2), FE_AT(f, multiple, 2), step_z);
        pqiso_extended_add(f, multiple, scaled, step);
    }
    pqiso_fe_invert_many(f, zs, count, FE_AT(f, zs, count));
    for (size_t i = 0; i < ENTRY * count; i++)
        fe_mul(f, FE_AT(f, entries, i), FE_AT(f, entries, i), FE_AT(f, zs, i / ENTRY));
    return 1;
}

/* Packed, a fourth element takes an idle pair of lanes. So the entries stay projective, and are
 * made in the lanes with no inversion. `step` is overwritten. */
static int make_packed_entries(const pqiso_machine *m, pqiso_comb_table *table, size_t count,
                               pqiso_word *step, const pqiso_word *d) {
    const pqiso_field *f = m->f;
    const pqiso_routine *make_entry = pqiso_routine_named("extended.entry");
    FE_LOCALS(m->registers, bundles, 2);
    pqiso_word *multiple = bundles, *state = bundles + m->bundle_words;
    pqiso_word *entries = table->data + m->bundle_words;
    pqiso_machine_put(m, multiple, step, POINT);
    fe_add(f, step, d, d);
    fe_copy(f, SECOND(f, step), f->one);
    pqiso_machine_put(m, state, step, 2);
    fe_copy(f, step, f->one); /* the entry of zero is (1, 1, 0, 2) */
    fe_copy(f, FE_AT(f, step, 2), f->zero);
    fe_add(f, FE_AT(f, step, 3), f->one, f->one);
    if (count)
        pqiso_machine_put(m, entries, step, POINT);
    for (size_t i = 1; i < count; i++) {
        pqiso_word *entry = entries + i * m->bundle_words;
        if (i % ENTRIES == 0) {
            fe_copy(m->registers, entry, entries);
            continue;
        }
        const pqiso_word *first = entry - (i % ENTRIES - 1) * m->bundle_words;
        machine_call(m, make_entry, (pqiso_word *[]){entry, state},
                     (const pqiso_word *[]){multiple, state}, NULL);
        machine_call(m, table->add, &multiple, (const pqiso_word *[]){multiple, first}, NULL);
    }
    pqiso_machine_get(m, step, state, 2);
    return !fe_is_zero(f, SECOND(f, step));
}

/* `t` holds the four inputs, then P, Q and d, then room for the entries. */
static int fill(const pqiso_machine *m, pqiso_comb_table *table, pqiso_word *t, size_t windows) {
    const pqiso_field *f = m->f->scalar;
    pqiso_word *curve = POINT_AT(f, t, 3), *p = FE_AT(f, t, 8), *q = FE_AT(f, p, POINT);
    pqiso_word *d = FE_AT(f, q, POINT), *entries = FE_AT(f, d, 1);
    const size_t count = windows * ENTRIES, together = m->f->lanes;
    fe_sub(f, p, SECOND(f, curve), curve); /* d = -(A - 2) / (A + 2) */
    fe_copy(f, SECOND(f, p), curve);
    pqiso_affine(f, d, p);
    if (!lift_basis(f, p, q, t, d))
        return 0;
    write_bundle(m, table->data, p, POINT, 0);
    if (m->registers)
        return make_packed_entries(m, table, count, q, d);
    if (!make_entries(f, entries, FE_AT(f, entries, ENTRY * count), count, q, d))
        return 0;
    pqiso_word *next = table->data + m->bundle_words;
    for (size_t i = 0; i < count; i += together, next += table->entry_words)
        write_bundle(m, next, FE_AT(f, entries, ENTRY * i), ENTRY, ENTRY);
    return 1;
}

/* Montgomery x = -1 lies at infinity on the Edwards curve. If a multiple of Q is there, the table
 * is for the mirror image x -> -x, A -> -A, where that multiple has x = 1. */
static void mirror(const pqiso_field *f, pqiso_word *pairs) {
    for (size_t i = 0; i < 3; i++)
        fe_neg(f, POINT_AT(f, pairs, i), POINT_AT(f, pairs, i));
    pqiso_word *curve = POINT_AT(f, pairs, 3);
    fe_sub(f, curve, SECOND(f, curve), curve);
}

int pqiso_comb_table_new(pqiso_comb_table **out, const pqiso_machine *m,
                         const pqiso_word *const in[], size_t bits) {
    const pqiso_field *f = m->f->scalar;
    const size_t windows = (bits + WINDOW - 1) / WINDOW;
    const size_t entry_words = m->registers ? m->bundle_words : ENTRY * m->f->words;
    const size_t window_words = ENTRIES / m->f->lanes * entry_words;
    pqiso_comb_table *table = *out = pqiso_alloc(
        1, sizeof *table + (m->bundle_words + windows * window_words) * sizeof(pqiso_word));
    const size_t room = m->registers ? 0 : (ENTRY + 2) * ENTRIES * windows;
    pqiso_word *t = pqiso_alloc(9 + 2 * POINT + room, f->words * sizeof *t);
    int status = PQISO_NO_MEMORY;
    if (table && t) {
        *table = (pqiso_comb_table){
            pqiso_routine_named(m->registers ? "extended.add_projective" : "extended.add"),
            pqiso_routine_named("extended.to_montgomery"), entry_words, window_words};
        for (size_t i = 0; i < 4; i++)
            read_pair(m, POINT_AT(f, t, i), in[i]);
        status = PQISO_OK;
        if (!fill(m, table, t, windows)) {
            mirror(f, t);
            table->finish = pqiso_routine_named("extended.to_mirror");
            status = fill(m, table, t, windows) ? PQISO_OK : PQISO_BAD_ARGUMENT;
        }
    }
    pqiso_free(t);
    return status;
}
