/* Depth-first search of an isogeny tree (thesis 6.3.2), with x-only points. Each lane searches a
 * subtree of its own, and all take the same branches. */
#include "cssi/nodes.h"
#include "support/threads.h"
#include "tuning.h"

enum { MAX_ELL = 3 };

typedef struct {
    const pqiso_cssi_forest *forest;
    uint64_t *out;
    size_t stride;
    unsigned top, bottom;
    uint64_t first;
    size_t count;
} job;

/* The search under one group of nodes. */
typedef struct {
    const pqiso_field *f;
    unsigned ell, lanes; /* that are in use */
    unsigned last_height;
    uint64_t *out;
    size_t stride; /* in words */
    pqiso_word *fractions;
    uint64_t *places[CSSI_PENDING]; /* where the first lane of each fraction belongs */
    unsigned pending;
} descent;

static pqiso_word *node_at(const pqiso_field *f, pqiso_word *nodes, unsigned index) {
    return POINT_AT(f, nodes, index * NODE_PAIRS);
}

/* (X : Z) to (Z : X), which adds the point (0, 0). */
static void reciprocal(const pqiso_field *f, pqiso_word *out, const pqiso_word *point) {
    fe_copy(f, out, SECOND(f, point));
    fe_copy(f, SECOND(f, out), point);
}

/* line[i] = P + [i - ell]Q, for i from `low` to 2 ell - 1. */
static void span(const descent *d, pqiso_word *line, const pqiso_word *node, unsigned low) {
    const pqiso_field *f = d->f;
    const pqiso_word *q = POINT_AT(f, node, NODE_Q);
    point_copy(f, POINT_AT(f, line, d->ell - 1), POINT_AT(f, node, NODE_DIFFERENCE));
    point_copy(f, POINT_AT(f, line, d->ell), POINT_AT(f, node, NODE_P));
    for (unsigned i = d->ell + 1; i < 2 * d->ell; i++)
        pqiso_xadd(f, POINT_AT(f, line, i), POINT_AT(f, line, i - 1), q, POINT_AT(f, line, i - 2));
    for (unsigned i = d->ell - 1; i-- > low;)
        pqiso_xadd(f, POINT_AT(f, line, i), POINT_AT(f, line, i + 1), q, POINT_AT(f, line, i + 2));
}

/* Child c has the kernel under P + [c]Q, and the images of that point and [ell]Q as its basis.
 * Leaves get a curve only. */
static void expand(const descent *d, pqiso_word *children, const pqiso_word *node,
                   unsigned height) {
    const pqiso_field *f = d->f;
    const unsigned ell = d->ell;
    pqiso_binary *evaluate = ell == 2 ? pqiso_eval2 : pqiso_eval3;
    FE_LOCALS(f, line, 4 * MAX_ELL);
    FE_LOCALS(f, constants, PQISO_SMALL_CONSTANTS);
    POINT_LOCAL(f, kernel);
    POINT_LOCAL(f, back);
    span(d, line, node, height > 1 ? 0 : ell);
    point_copy(f, back, POINT_AT(f, node, NODE_Q));
    pqiso_cssi_scale(f, back, node, ell, height > 1);
    for (unsigned c = 0; c < ell; c++) {
        pqiso_word *child = node_at(f, children, c), *p = POINT_AT(f, line, ell + c);
        if (ell == 2 && c) {
            fe_swap(f, kernel, SECOND(f, kernel), fe_all_lanes(f)); /* adds (0, 0) */
        } else {
            point_copy(f, kernel, p);
            pqiso_cssi_scale(f, kernel, node, ell, height - 1);
        }
        (ell == 2 ? pqiso_isogeny2 : pqiso_isogeny3)(f, child, constants, kernel, node);
        if (height == 1)
            continue;
        evaluate(f, POINT_AT(f, child, NODE_P), p, constants);
        evaluate(f, POINT_AT(f, child, NODE_Q), back, constants);
        evaluate(f, POINT_AT(f, child, NODE_DIFFERENCE), POINT_AT(f, line, c), constants);
    }
}

static void flush(descent *d) {
    const pqiso_field *f = d->f;
    const size_t words = cssi_plain_words(f);
    uint64_t plain[f->lanes * words];
    if (d->pending)
        pqiso_cssi_divide(f, d->fractions, d->pending);
    for (unsigned i = 0; i < d->pending; i++) {
        const pqiso_word *value = POINT_AT(f, d->fractions, i);
        if (!d->last_height) {
            pqiso_cssi_store_prints(f, d->places[i], value, d->lanes);
            continue;
        }
        fe_export(f, plain, words, value);
        for (unsigned lane = 0; lane < d->lanes; lane++)
            memcpy(d->places[i] + lane * NODE_PAIRS * words, plain + lane * words,
                   words * sizeof *plain);
    }
    d->pending = 0;
}

/* Room for one more fraction, whose value belongs at `place`. */
static pqiso_word *reserve(descent *d, uint64_t *place) {
    if (d->pending == CSSI_PENDING)
        flush(d);
    d->places[d->pending] = place;
    return POINT_AT(d->f, d->fractions, d->pending++);
}

static void emit(descent *d, const pqiso_word *node, uint64_t digits) {
    const pqiso_field *f = d->f;
    uint64_t *place = d->out + digits * d->stride;
    if (!d->last_height)
        pqiso_j_fraction(f, reserve(d, place), node);
    for (unsigned i = 0; d->last_height && i < NODE_PAIRS; i++)
        point_copy(f, reserve(d, place + i * cssi_plain_words(f)), POINT_AT(f, node, i));
}

/* Most nodes lie in the last two levels. For ell = 2, four 4-isogenies reach their leaves with no
 * evaluation: the kernels are P and P + Q, and each of those plus [2]Q = (0, 0). */
static void emit_grandchildren(descent *d, const pqiso_word *node, uint64_t digits,
                               uint64_t weight) {
    const pqiso_field *f = d->f;
    const pqiso_word *p = POINT_AT(f, node, NODE_P);
    FE_LOCALS(f, constants, PQISO_SMALL_CONSTANTS);
    POINT_LOCAL(f, sum);
    POINT_LOCAL(f, curve);
    POINT_LOCAL(f, sibling);
    pqiso_xadd(f, sum, p, POINT_AT(f, node, NODE_Q), POINT_AT(f, node, NODE_DIFFERENCE));
    for (unsigned c = 0; c < 2; c++) {
        pqiso_isogeny4(f, curve, constants, c ? sum : p, node);
        reciprocal(f, sibling, curve); /* the kernel (X : Z) gives the curve (X^4 : Z^4) */
        emit(d, curve, digits + c * weight);
        emit(d, sibling, digits + (c + 2) * weight);
    }
}

/* `spare` has room for ell nodes on each lower level. The next digit counts `weight`. */
static void visit(descent *d, pqiso_word *spare, const pqiso_word *node, unsigned height,
                  uint64_t digits, uint64_t weight) {
    if (height == d->last_height) {
        emit(d, node, digits);
    } else if (d->ell == 2 && height == 2 && !d->last_height) {
        emit_grandchildren(d, node, digits, weight);
    } else {
        expand(d, spare, node, height);
        for (unsigned c = 0; c < d->ell; c++)
            visit(d, node_at(d->f, spare, d->ell), node_at(d->f, spare, c), height - 1,
                  digits + c * weight, weight * d->ell);
    }
}

/* One level down, each lane by the lowest of its own digits. */
static void follow(const descent *d, pqiso_word *node, pqiso_word *children, unsigned height,
                   uint64_t *digits) {
    const pqiso_field *f = d->f;
    pqiso_mask chosen[MAX_ELL] = {0};
    for (unsigned lane = 0; lane < f->lanes; lane++) {
        chosen[digits[lane] % d->ell] |= 1u << lane;
        digits[lane] /= d->ell;
    }
    expand(d, children, node, height);
    for (unsigned c = 0; c < d->ell; c++)
        for (unsigned i = 0; i < NODE_PAIRS; i++)
            point_select(f, POINT_AT(f, node, i), chosen[c],
                         POINT_AT(f, node_at(f, children, c), i), POINT_AT(f, node, i));
}

static int descend_task(void *context, size_t group) {
    const job *work = context;
    const pqiso_cssi_forest *forest = work->forest;
    const pqiso_field *f = forest->field;
    const size_t first = group * f->lanes, nodes = 1 + forest->ell * (work->bottom - work->top + 1);
    const size_t entry_words = work->bottom < forest->height ? NODE_PAIRS * cssi_plain_words(f) : 1;
    descent d = {
        .f = f,
        .ell = forest->ell,
        .lanes = work->count - first < f->lanes ? (unsigned)(work->count - first) : f->lanes,
        .last_height = forest->height - work->bottom,
        .out = work->out + first * entry_words,
        .stride = work->stride * entry_words,
        .fractions =
            pqiso_alloc(2 * (CSSI_PENDING + NODE_PAIRS * nodes) * f->words, sizeof(pqiso_word)),
    };
    if (!d.fractions)
        return PQISO_NO_MEMORY;
    pqiso_word *node = POINT_AT(f, d.fractions, CSSI_PENDING), *spare = node_at(f, node, 1);
    pqiso_cssi_route routes[PQISO_LANES];
    uint64_t digits[PQISO_LANES];
    for (unsigned lane = 0; lane < d.lanes; lane++)
        routes[lane] = cssi_route(forest, work->first + first + lane);
    pqiso_cssi_load(f, node, digits, routes, d.lanes);
    for (unsigned level = 0; level < work->top; level++)
        follow(&d, node, spare, forest->height - level, digits);
    visit(&d, spare, node, forest->height - work->top, 0, 1);
    flush(&d);
    pqiso_free(d.fractions);
    return PQISO_OK;
}

int pqiso_cssi_descend_var(const pqiso_cssi_forest *forest, uint64_t *out, size_t stride,
                           unsigned top, unsigned bottom, uint64_t first, size_t count,
                           unsigned threads) {
    const unsigned lanes = forest->field->lanes;
    job work = {forest, out, stride, top, bottom, first, count};
    if (!forest->nodes || top > bottom || bottom > forest->height)
        return PQISO_BAD_ARGUMENT;
    return pqiso_parallel_for(threads, (count + lanes - 1) / lanes, descend_task, &work);
}
