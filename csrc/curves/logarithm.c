/* Pohlig-Hellman logarithms in the group of a field or of a curve, written multiplicatively.
 *
 * The digits are found in the order of a strategy, as the isogenies of a chain are: O(e log e)
 * operations for e digits. Each level of the recursion holds a power of the base g, then the same
 * power of each target h with the known digits removed. If all the radices are equal, every such
 * power of g is in one table instead. */
#include "curves/jacobian.h"
#include "tuning.h"

enum { MOST_LEVELS = 64 };

typedef struct {
    uint64_t fingerprint;
    uint32_t giant_plus_one; /* 0 in an empty slot */
} slot;

typedef struct {
    const pqiso_field *f;
    const pqiso_word *curve; /* NULL in the field's group */
    size_t width;            /* field elements in a group element */
    size_t targets, radix_count, depth;
    const uint32_t *radices, *splits;
    uint32_t *digits;
    pqiso_word *levels, *batch;
    pqiso_word *powers;       /* g^(radix^i), or NULL */
    size_t ends[MOST_LEVELS]; /* of each level's digits */

    /* The giant steps of the latest large radix. Every digit of one radix has the same base. */
    uint32_t table_radix, stride;
    size_t slot_mask;
    slot *table;
} search;

static pqiso_word *member(const search *s, pqiso_word *array, size_t index) {
    return FE_AT(s->f, array, index * s->width);
}

static pqiso_word *level_at(const search *s, size_t level) {
    return member(s, s->levels, level * (1 + s->targets));
}

/* The base of the digit at this position, on this level. */
static pqiso_word *base_at(const search *s, size_t level, size_t position) {
    return s->powers ? member(s, s->powers, position + s->radix_count - s->ends[level])
                     : level_at(s, level);
}

static void set_identity(const search *s, pqiso_word *out) {
    for (size_t i = 0; i < s->width; i++)
        fe_copy(s->f, FE_AT(s->f, out, i), s->curve ? s->f->zero : s->f->one);
}

static int is_identity(const search *s, const pqiso_word *a) {
    return s->curve ? jacobian_is_infinity(s->f, a) : (int)pqiso_fe_equal(s->f, a, s->f->one);
}

static void combine(const search *s, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    if (s->curve) {
        FE_LOCALS(s->f, line, LINE_ELEMENTS);
        pqiso_jacobian_add_var(s->f, out, line, s->curve, a, b);
    } else if (a == b) {
        fe_sqr(s->f, out, a);
    } else {
        fe_mul(s->f, out, a, b);
    }
}

/* a = a^k, for k > 0. */
static void raise_to(const search *s, pqiso_word *a, uint32_t k) {
    FE_LOCALS(s->f, base, s->width);
    if (k & (k - 1))
        fe_copy_many(s->f, base, a, s->width);
    for (int bit = 31 - __builtin_clz(k); bit--;) {
        combine(s, a, a, a);
        if (k >> bit & 1)
            combine(s, a, a, base);
    }
}

/* h = h g^k. */
static void times_power(const search *s, pqiso_word *h, const pqiso_word *g, uint32_t k) {
    if (k > 1) {
        FE_LOCALS(s->f, power, s->width);
        fe_copy_many(s->f, power, g, s->width);
        raise_to(s, power, k);
        combine(s, h, h, power);
    } else if (k) {
        combine(s, h, h, g);
    }
}

/* Hashes the next LOG_BATCH terms of the sequence term, term * step, ..., and advances `term`. */
static void next_fingerprints(const search *s, uint64_t *out, pqiso_word *term,
                              const pqiso_word *step) {
    const pqiso_field *f = s->f;
    for (size_t i = 0; i < LOG_BATCH; i++) {
        fe_copy_many(f, member(s, s->batch, i), term, s->width);
        combine(s, term, term, step);
    }
    if (s->curve)
        pqiso_jacobian_normalise_var(f, s->batch, LOG_BATCH, member(s, s->batch, LOG_BATCH));
    pqiso_word plain[f->degree * f->limbs];
    for (size_t i = 0; i < LOG_BATCH; i++) {
        uint64_t hash = 0;
        for (size_t part = 0; part < (s->curve ? 2 : 1); part++) {
            fe_export(f, plain, 0, FE_AT(f, member(s, s->batch, i), part));
            for (size_t j = 0; j < f->degree * f->limbs; j++) {
                hash = (hash ^ plain[j]) * UINT64_C(0x9e3779b97f4a7c15); /* 2^64 / golden ratio */
                hash ^= hash >> 32;
            }
        }
        out[i] = hash;
    }
}

/* Stores g^(stride * i) for i up to the stride, whose square is at least the radix. */
static int build_table(search *s, const pqiso_word *g, uint32_t radix) {
    uint32_t stride = LOG_BATCH;
    while ((uint64_t)stride * stride < radix)
        stride += LOG_BATCH;
    size_t slots = LOG_BATCH;
    while (slots < 4 * (size_t)stride)
        slots *= 2;
    pqiso_free(s->table);
    if (!(s->table = pqiso_alloc(slots, sizeof *s->table)))
        return PQISO_NO_MEMORY;
    s->table_radix = radix;
    s->stride = stride;
    s->slot_mask = slots - 1;

    FE_LOCALS(s->f, step, s->width);
    FE_LOCALS(s->f, term, s->width);
    uint64_t prints[LOG_BATCH];
    fe_copy_many(s->f, step, g, s->width);
    raise_to(s, step, stride);
    set_identity(s, term);
    for (uint32_t giant = 0; giant <= radix / stride + 1 && !asked_to_stop(); giant++) {
        if (giant % LOG_BATCH == 0)
            next_fingerprints(s, prints, term, step);
        size_t at = prints[giant % LOG_BATCH] & s->slot_mask;
        while (s->table[at].giant_plus_one)
            at = (at + 1) & s->slot_mask;
        s->table[at] = (slot){prints[giant % LOG_BATCH], giant + 1};
    }
    return PQISO_OK;
}

static int digit_by_table(const search *s, uint32_t *digit, const pqiso_word *g,
                          const pqiso_word *h) {
    const uint64_t radix = s->table_radix;
    FE_LOCALS(s->f, term, s->width);
    FE_LOCALS(s->f, trial, s->width);
    uint64_t prints[LOG_BATCH];
    fe_copy_many(s->f, term, h, s->width);
    for (uint32_t baby = 0; baby < s->stride && !asked_to_stop(); baby++) {
        if (baby % LOG_BATCH == 0)
            next_fingerprints(s, prints, term, g);
        const uint64_t print = prints[baby % LOG_BATCH];
        for (size_t at = print & s->slot_mask; s->table[at].giant_plus_one;
             at = (at + 1) & s->slot_mask) {
            if (s->table[at].fingerprint != print)
                continue;
            const uint64_t giant = (uint64_t)(s->table[at].giant_plus_one - 1) * s->stride;
            *digit = (uint32_t)((baby + radix - giant % radix) % radix);
            fe_copy_many(s->f, trial, h, s->width);
            times_power(s, trial, g, *digit);
            if (is_identity(s, trial))
                return PQISO_OK;
        }
    }
    return PQISO_CURVES_NO_SOLUTION;
}

/* The digit with h g^digit = 1, where g has the prime order `radix`. */
static int find_digit(search *s, uint32_t *digit, const pqiso_word *g, const pqiso_word *h,
                      uint32_t radix) {
    if (radix > LARGEST_SCANNED_RADIX) {
        const int status = radix == s->table_radix ? PQISO_OK : build_table(s, g, radix);
        return status ? status : digit_by_table(s, digit, g, h);
    }
    FE_LOCALS(s->f, term, s->width);
    fe_copy_many(s->f, term, h, s->width);
    for (*digit = 0; !is_identity(s, term); combine(s, term, term, g))
        if (++*digit == radix)
            return PQISO_CURVES_NO_SOLUTION;
    return PQISO_OK;
}

/* Finds each target's digit at `position`, then removes it from all the levels above. */
static int solve_leaf(search *s, size_t level, size_t position) {
    const uint32_t radix = s->radices[position];
    pqiso_word *g = base_at(s, level, position);
    if (is_identity(s, g) || asked_to_stop())
        return PQISO_CURVES_WRONG_ORDER;
    if (position == 0) {
        fe_copy_many(s->f, s->batch, g, s->width);
        raise_to(s, s->batch, radix);
        if (!is_identity(s, s->batch))
            return PQISO_CURVES_WRONG_ORDER;
    }
    for (size_t target = 0; target < s->targets; target++) {
        uint32_t *digit = s->digits + target * s->radix_count + position;
        const int status =
            find_digit(s, digit, g, member(s, level_at(s, level), 1 + target), radix);
        if (status)
            return status;
        for (size_t above = 0; above < level; above++)
            times_power(s, member(s, level_at(s, above), 1 + target), base_at(s, above, position),
                        *digit);
    }
    for (size_t above = 0; above < level && !s->powers; above++)
        raise_to(s, level_at(s, above), radix);
    return PQISO_OK;
}

/* Finds the digits from `first` up to `end`. The level's base has the product of their radices as
 * its order. */
static int solve(search *s, size_t level, size_t first, size_t end) {
    s->ends[level] = end;
    while (end - first > 1) {
        const size_t split = *s->splits++, middle = end - split;
        if (!split || split >= end - first || level + 1 == s->depth)
            return PQISO_BAD_ARGUMENT;
        pqiso_word *below = level_at(s, level + 1);
        fe_copy_many(s->f, below, level_at(s, level), (1 + s->targets) * s->width);
        for (size_t i = s->powers != NULL; i <= s->targets; i++)
            for (size_t position = middle; position < end && !asked_to_stop(); position++)
                raise_to(s, member(s, below, i), s->radices[position]);
        const int status = solve(s, level + 1, first, middle);
        if (status)
            return status;
        first = middle;
    }
    return solve_leaf(s, level, first);
}

static int solve_in_trivial_group(const search *s) {
    for (size_t i = 0; i <= s->targets; i++)
        if (!is_identity(s, member(s, s->levels, i)))
            return i ? PQISO_CURVES_NO_SOLUTION : PQISO_CURVES_WRONG_ORDER;
    return PQISO_OK;
}

int pqiso_curves_negated_logs_var(const pqiso_field *f, uint32_t *digits, const uint8_t *curve_in,
                                  const uint8_t *elements, size_t targets, const uint32_t *radices,
                                  size_t radix_count, const uint32_t *splits, size_t saved) {
    if (saved >= MOST_LEVELS)
        return PQISO_BAD_ARGUMENT;
    f = f->scalar;
    const size_t depth = saved + 1;
    FE_LOCALS(f, curve, CURVE_ELEMENTS);
    search s = {.f = f,
                .curve = curve_in ? curve : NULL,
                .width = curve_in ? JACOBIAN_ELEMENTS : 1,
                .targets = targets,
                .radix_count = radix_count,
                .depth = depth,
                .radices = radices,
                .splits = splits,
                .digits = digits};
    size_t powers = radix_count;
    for (size_t i = 1; i < radix_count; i++)
        powers *= radices[i] == radices[0];
    if (!(s.levels = new_elements(f, (depth * (1 + targets) + 2 * LOG_BATCH + powers) * s.width)))
        return PQISO_NO_MEMORY;
    s.batch = level_at(&s, depth);
    if (curve_in) {
        pqiso_jacobian_read_curve(f, curve, curve_in);
        pqiso_jacobian_read_points(f, s.levels, curve, elements, 1 + targets);
    } else {
        read_elements(f, s.levels, elements, 1 + targets);
    }
    s.powers = powers ? member(&s, s.batch, 2 * LOG_BATCH) : NULL;
    for (size_t i = 0; i < powers && !asked_to_stop(); i++) {
        pqiso_word *power = member(&s, s.powers, i);
        fe_copy_many(f, power, i ? member(&s, s.powers, i - 1) : s.levels, s.width);
        if (i)
            raise_to(&s, power, radices[0]);
    }
    const int status = radix_count ? solve(&s, 0, 0, radix_count) : solve_in_trivial_group(&s);
    pqiso_free(s.table);
    pqiso_free(s.levels);
    return status;
}
