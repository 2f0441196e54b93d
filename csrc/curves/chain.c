/* A chain of isogenies of any degrees, following a strategy's splits on one thread.
 *
 * It drives the executor's machine itself, rather than running a program, because it must stop as
 * soon as a kernel turns out unfit, and because large degrees have no routines. */
#include <stdio.h>

#include "curves/step.h"
#include "executor/machine.h"

enum { LARGEST_ROUTINE_DEGREE = 5, SIDE_BY_SIDE = 2 };

typedef struct {
    const pqiso_routine *multiply, *construct, *evaluate[SIDE_BY_SIDE];
} routines;

typedef struct {
    pqiso_machine m;
    routines small[LARGEST_ROUTINE_DEGREE + 1];
    pqiso_step large;
    /* Bundles. An operation writes to spare ones, which then change places with its inputs. */
    pqiso_word *curve, *constants, *spare[SIDE_BY_SIDE];
    pqiso_word **stack; /* the extra points, then the saved multiples of the generator */
    size_t *ends;       /* a saved multiple's order is the product of the degrees before its end */
    pqiso_word *pairs;  /* elements of m.f */
} chain;

static void find_routines(routines *found, uint32_t degree) {
    static const char *const multipliers[] = {"montgomery.xdbl", "montgomery.xtpl",
                                              "montgomery.times4", "montgomery.xqpl"};
    char name[64];
    found->multiply = pqiso_routine_named(multipliers[degree - 2]);
    snprintf(name, sizeof name, "montgomery.isogeny%u", degree);
    found->construct = pqiso_routine_named(name);
    snprintf(name, sizeof name, "montgomery.eval%u+montgomery.eval%u", degree, degree);
    found->evaluate[1] = pqiso_routine_named(name);
    *strchr(name, '+') = 0;
    found->evaluate[0] = pqiso_routine_named(name);
}

static void exchange(pqiso_word **a, pqiso_word **b) {
    pqiso_word *kept = *a;
    *a = *b;
    *b = kept;
}

/* Infinity and (0, 0), which only a wrong order brings to the ladder, give (0 : 0). */
static void ladder(const pqiso_field *f, pqiso_word *out, const pqiso_word *point,
                   const pqiso_word *curve, pqiso_word k) {
    pqiso_ladder(f, out, point, curve, &k, 0, word_bit_length_var(k));
}

static void multiply(chain *c, pqiso_word *out, const pqiso_word *point, uint32_t degree) {
    if (degree > LARGEST_ROUTINE_DEGREE) {
        ladder(c->m.f, out, point, c->curve, degree);
        return;
    }
    const pqiso_routine *routine = c->small[degree].multiply;
    machine_call(&c->m, routine, &out, (const pqiso_word *[]){point, c->curve}, NULL);
}

/* PQISO_OK if the point has exactly this order, and the formulas can take it. Once the first kernel
 * of each prime has passed, the generator has the right order, and every other kernel would pass.
 */
static int check_kernel(chain *c, const pqiso_word *kernel, uint32_t degree) {
    const pqiso_field *f = c->m.f;
    pqiso_word *curve = c->pairs, *point = POINT_AT(f, curve, 1);
    pqiso_machine_get(&c->m, curve, c->curve, 2);
    pqiso_machine_get(&c->m, point, kernel, 2);
    if (degree == 4)
        pqiso_xdbl(f, point, point, curve);
    if (fe_is_zero(f, SECOND(f, point)))
        return PQISO_CURVES_WRONG_ORDER;
    if (fe_is_zero(f, point))
        return degree % 2 ? PQISO_CURVES_WRONG_ORDER : PQISO_CURVES_ABOVE_ORIGIN;
    ladder(f, point, point, curve, degree == 4 ? 2 : degree);
    const int vanishes = fe_is_zero(f, SECOND(f, point)) && !fe_is_zero(f, point);
    return vanishes ? PQISO_OK : PQISO_CURVES_WRONG_ORDER;
}

static void export_pair(const chain *c, uint64_t *plain, const pqiso_word *bundle) {
    const pqiso_field *f = c->m.f;
    const size_t words = f->degree * f->limbs;
    if (c->m.registers) {
        pqiso_word lanes[PQISO_LANES * f->limbs];
        c->m.engine.settle(c->m.registers, c->spare[0], bundle);
        fe_export(c->m.registers, lanes, f->limbs, c->spare[0]);
        memcpy(plain, lanes, 2 * words * sizeof *plain);
    } else {
        fe_export(f, plain, 0, bundle);
        fe_export(f, plain + words, 0, SECOND(f, bundle));
    }
}

/* Divides by the kernel on top of the stack, and maps the `count` points below it. */
static int take_step(chain *c, uint32_t degree, size_t count) {
    const pqiso_word *kernel = c->stack[count];
    if (degree > LARGEST_ROUTINE_DEGREE) {
        if (pqiso_step_construct(&c->large, c->curve, degree, kernel, c->curve, count))
            return PQISO_NO_MEMORY;
        for (size_t i = 0; i < count; i++)
            pqiso_step_evaluate(&c->large, c->stack[i]);
        return PQISO_OK;
    }
    const routines *small = &c->small[degree];
    machine_call(&c->m, small->construct, (pqiso_word *[]){c->spare[0], c->constants},
                 (const pqiso_word *[]){kernel, c->curve}, NULL);
    exchange(&c->curve, &c->spare[0]);
    while (count) {
        const size_t width = count < SIDE_BY_SIDE ? count : SIDE_BY_SIDE;
        count -= width;
        const pqiso_word *in[] = {c->stack[count], c->constants, c->stack[count + 1], c->constants};
        machine_call(&c->m, small->evaluate[width - 1], c->spare, in, NULL);
        for (size_t i = 0; i < width; i++)
            exchange(&c->stack[count + i], &c->spare[i]);
    }
    return PQISO_OK;
}

static int walk(chain *c, uint64_t *records, const uint32_t *degrees, const uint32_t *splits,
                size_t steps, size_t top, size_t depth) {
    const size_t words = record_words(c->m.f);
    c->ends[top] = steps;
    for (size_t i = 0; i < steps; i++, top--) {
        for (; c->ends[top] > i + 1; top++) {
            const size_t split = *splits++, end = c->ends[top] - split;
            if (!split || split >= c->ends[top] - i || top + 1 == depth)
                return PQISO_BAD_ARGUMENT;
            c->ends[top + 1] = end;
            for (size_t k = 0; k < split && !asked_to_stop(); k++)
                multiply(c, c->stack[top + 1], c->stack[top + (k > 0)], degrees[end + k]);
        }
        if (asked_to_stop())
            return PQISO_CURVES_NO_SOLUTION;
        const int is_first = !i || degrees[i] != degrees[i - 1];
        int status = is_first ? check_kernel(c, c->stack[top], degrees[i]) : PQISO_OK;
        if (status)
            return status;
        export_pair(c, records + i * words, c->stack[top]);
        if (recorded_elements(degrees[i]) > 2)
            export_pair(c, records + i * words + words / 2, c->curve);
        if ((status = take_step(c, degrees[i], top)))
            return status;
    }
    return PQISO_OK;
}

static void read_input(chain *c, const uint8_t *in, size_t points) {
    const pqiso_field *f = c->m.f;
    pqiso_word *pair = c->pairs;
    read_elements(f, pair, in, 1);
    pqiso_curve_from_coefficient(f, pair);
    pqiso_machine_put(&c->m, c->curve, pair, 2);
    for (size_t i = 0; i < points; i++) {
        read_elements(f, pair, in + (1 + 2 * i) * encoded_size(f), 2);
        pqiso_machine_put(&c->m, c->stack[i], pair, 2);
    }
}

/* `pairs` is a curve, then points, then as much again of scratch. */
static void write_output(const pqiso_field *f, uint8_t *out, pqiso_word *pairs, size_t points) {
    pqiso_word *inverses = POINT_AT(f, pairs, 1 + points);
    invert_spaced(f, inverses, SECOND(f, pairs), 2, 1 + points);
    fe_add(f, pairs, pairs, pairs); /* A = (4 A24p - 2 C24) / C24 */
    fe_sub(f, pairs, pairs, SECOND(f, pairs));
    fe_add(f, pairs, pairs, pairs);
    for (size_t i = 0; i <= points; i++) {
        pqiso_word *pair = POINT_AT(f, pairs, i);
        fe_mul(f, pair, pair, FE_AT(f, inverses, i));
        fe_copy(f, SECOND(f, pair), fe_is_zero(f, SECOND(f, pair)) ? f->zero : f->one);
    }
    write_elements(f, out, pairs, 1);
    write_elements(f, out + encoded_size(f), POINT_AT(f, pairs, 1), 2 * points);
}

int pqiso_curves_chain_var(const pqiso_field *f, int packed, uint8_t *out, uint64_t *records,
                           const uint32_t *degrees, const uint32_t *splits, size_t steps,
                           size_t saved, const uint8_t *in, size_t extra) {
    chain c = {0};
    if (pqiso_machine_init(&c.m, packed ? f : f->scalar, packed))
        return PQISO_BAD_ARGUMENT;
    for (size_t i = 0; i < steps; i++) {
        if (degrees[i] < 2 || (packed && degrees[i] > LARGEST_ROUTINE_DEGREE))
            return PQISO_BAD_ARGUMENT;
        if (degrees[i] <= LARGEST_ROUTINE_DEGREE && !c.small[degrees[i]].multiply)
            find_routines(&c.small[degrees[i]], degrees[i]);
    }
    const size_t depth = extra + saved + 1;
    pqiso_word *bundles = pqiso_alloc(depth + 2 + SIDE_BY_SIDE, c.m.bundle_words * sizeof *bundles);
    c.large.f = c.m.f;
    c.stack = pqiso_alloc(depth, sizeof *c.stack);
    c.ends = pqiso_alloc(depth, sizeof *c.ends);
    c.pairs = new_elements(c.m.f, 4 * (1 + extra));
    int status = PQISO_NO_MEMORY;
    if (bundles && c.stack && c.ends && c.pairs) {
        c.curve = bundles;
        pqiso_word *next = c.constants = bundles + c.m.bundle_words;
        for (size_t i = 0; i < SIDE_BY_SIDE; i++)
            c.spare[i] = next += c.m.bundle_words;
        for (size_t i = 0; i < depth; i++)
            c.stack[i] = next += c.m.bundle_words;
        read_input(&c, in, extra + 1);
        status = walk(&c, records, degrees, splits, steps, extra, depth);
    }
    if (!status) {
        for (size_t i = 0; i <= extra; i++)
            pqiso_machine_get(&c.m, POINT_AT(c.m.f, c.pairs, i), i ? c.stack[i - 1] : c.curve, 2);
        write_output(c.m.f, out, c.pairs, extra);
    }
    pqiso_step_release(&c.large);
    pqiso_free(c.pairs);
    pqiso_free(c.ends);
    pqiso_free(c.stack);
    pqiso_free(bundles);
    return status;
}

int pqiso_curves_adopt_chain_var(const pqiso_field *f, uint8_t *out, uint64_t *records,
                                 const uint32_t *degrees, size_t steps, const uint8_t *in,
                                 size_t extra) {
    f = f->scalar;
    pqiso_word *pairs = new_elements(f, 4 * (1 + extra));
    if (!pairs)
        return PQISO_NO_MEMORY;
    for (size_t i = 0; i < steps; i++, records += record_words(f)) {
        for (size_t k = 0; k < recorded_elements(degrees[i]); k++, in += encoded_size(f)) {
            read_elements(f, pairs, in, 1);
            fe_export(f, records + k * f->degree * f->limbs, 0, pairs);
        }
    }
    read_elements(f, pairs, in, 2 * (1 + extra));
    write_output(f, out, pairs, extra);
    pqiso_free(pairs);
    return PQISO_OK;
}
