/* Running a checked program. */
#include <limits.h>

#include "executor/lateness.h"
#include "executor/program.h"
#include "executor/secret_integers.h"
#include "support/stop.h"
#include "support/threads.h"
#include "tuning.h"

/* What a core publishes in place of its progress when it gives up. It ends every wait for it. */
#define STOPPED UINT_MAX

/* Two lines apart, because processors fetch lines in pairs. */
typedef struct {
    atomic_uint finished;
    uint32_t next; /* the instruction at which the team left this core */
    char padding[128 - sizeof(atomic_uint) - sizeof(uint32_t)];
} progress;

typedef struct {
    const pqiso_program *program;
    const pqiso_items *items;
    pqiso_word *slots, *scratch; /* scratch is by core */
    progress *cores;
    atomic_uint failed, stopped;
    pqiso_stopwatch stopwatch;
    const volatile int *interrupted; /* by Ctrl-C: what is left of the program is then skipped */
} run_state;

static pqiso_word *slot(const run_state *run, uint32_t index) {
    const pqiso_program *program = run->program;
    const size_t words = program->machine.bundle_words;
    return index < program->constant_slots ? program->constants + index * words
                                           : run->slots + (index - program->constant_slots) * words;
}

static pqiso_word *scratch_of(const run_state *run, const pqiso_operation *op) {
    const size_t core = op->is.core == PQISO_SETUP_CORE ? 0 : op->is.core;
    return run->scratch + core * run->program->scratch_words;
}

/* Spare lanes repeat the first item. */
static __attribute__((noinline)) void with_scalar(const run_state *run, const pqiso_operation *op,
                                                  pqiso_word *const out[],
                                                  const pqiso_word *const in[]) {
    const pqiso_program *program = run->program;
    const pqiso_machine *m = &program->machine;
    const pqiso_scalar_spec *spec = &program->scalars[op->is.argument];
    const size_t limbs = m->f->limbs;
    pqiso_word words[m->f->lanes * limbs];
    for (unsigned lane = 0; lane < m->f->lanes; lane++)
        pqiso_secret_scalar(
            words + lane * limbs, limbs, spec, program->numbers + 4 * limbs * op->is.argument,
            run->items->key + (lane < run->items->count ? lane : 0) * run->items->key_stride);
    const pqiso_scalars k = {words, limbs, spec->bits};
    pqiso_word *scratch = scratch_of(run, op);
    if (op->is.kind == PQISO_LADDER)
        pqiso_ladder3(m, op->routine, out[0], in, &k, scratch);
    else if (op->is.kind == PQISO_FIXED_LADDER)
        pqiso_fixed_ladder(m, op->table, out[0], in, &k, scratch);
    else if (op->is.kind == PQISO_COMB)
        pqiso_comb(m, op->comb, out[0], &k, scratch);
    else
        machine_call(m, op->routine, out, in, &k);
}

static __attribute__((noinline)) void transfer(run_state *run, const pqiso_operation *op) {
    const pqiso_instruction *is = &op->is;
    const pqiso_machine *m = &run->program->machine;
    const pqiso_field *f = m->f;
    const pqiso_items *items = run->items;
    const size_t size = f->degree * f->bytes;
    FE_LOCALS(f, elements, m->bundle_size);
    if (is->kind == PQISO_LOAD) {
        for (size_t i = 0; i < is->count; i++)
            pqiso_fe_decode(f, FE_AT(f, elements, i), items->input + is->argument + i * size,
                            items->input_stride, items->count);
        pqiso_machine_put(m, slot(run, op->out[0]), elements, is->count);
    } else {
        pqiso_machine_get(m, elements, slot(run, op->in[0]), is->count);
        for (size_t i = 0; i < is->count; i++)
            pqiso_fe_encode(f, items->output + is->argument + i * size, items->output_stride,
                            items->count, FE_AT(f, elements, i));
    }
}

static void select_by_key(const run_state *run, const pqiso_operation *op) {
    const pqiso_items *items = run->items;
    const uint8_t *byte = items->key + op->is.argument / 8;
    pqiso_mask mask = 0;
    for (unsigned item = 0; item < items->count; item++, byte += items->key_stride)
        mask |= (pqiso_mask)(*byte >> op->is.argument % 8 & 1) << item;
    pqiso_machine_select(&run->program->machine, slot(run, op->out[0]), mask, slot(run, op->in[0]),
                         slot(run, op->in[1]), op->is.count);
}

static void execute(run_state *run, const pqiso_operation *op) {
    const pqiso_instruction *is = &op->is;
    const pqiso_machine *m = &run->program->machine;
    if (*run->interrupted)
        return;
    if (is->kind == PQISO_REQUIRE) {
        atomic_fetch_or(&run->failed, pqiso_machine_breaks(m, slot(run, op->in[0]), is->count,
                                                           is->argument & PQISO_ALL_ZERO));
        return;
    }
    if (is->kind == PQISO_SELECT) {
        select_by_key(run, op);
        return;
    }
    if (is->kind == PQISO_LOAD || is->kind == PQISO_STORE) {
        transfer(run, op);
        return;
    }
    const pqiso_word *in[PQISO_MAX_OPERANDS];
    pqiso_word *out[PQISO_MAX_OPERANDS];
    in[0] = slot(run, op->in[0]);
    out[0] = slot(run, op->out[0]);
    for (unsigned i = 1; i < op->inputs; i++)
        in[i] = slot(run, op->in[i]);
    for (unsigned i = 1; i < op->outputs; i++)
        out[i] = slot(run, op->out[i]);
    if (is->kind != PQISO_APPLY || op->routine->info.takes_scalar) {
        with_scalar(run, op, out, in);
    } else if (op->own) {
        const pqiso_mask failed = pqiso_own_routine_run(op->own, out, in, is->count,
                                                        scratch_of(run, op), run->interrupted);
        if (op->own->may_fail)
            atomic_fetch_or(&run->failed, failed);
    } else {
        for (uint32_t left = is->count; left--; in[0] = out[0])
            machine_call(m, op->routine, out, in, NULL);
    }
}

static int make_table(const run_state *run, pqiso_operation *op) {
    const pqiso_machine *m = &run->program->machine;
    const size_t bits = run->program->scalars[op->is.argument].bits;
    const pqiso_word *in[4];
    for (unsigned i = 0; i < 4; i++)
        in[i] = slot(run, op->in[i]);
    if (op->is.kind == PQISO_COMB)
        return pqiso_comb_table_new(&op->comb, m, in, bits);
    op->table = pqiso_ladder_table_new(m, in[1], in[3], bits);
    return op->table ? PQISO_OK : PQISO_NO_MEMORY;
}

int pqiso_program_set_up(pqiso_program *program, const uint8_t *constants) {
    const pqiso_items items = {.count = 1, .input = constants};
    run_state run = {.program = program,
                     .items = &items,
                     .scratch = pqiso_alloc(program->scratch_words, sizeof(pqiso_word)),
                     .interrupted = pqiso_stop_flag()};
    int status = run.scratch ? PQISO_OK : PQISO_NO_MEMORY;
    for (size_t i = 0; !status && i < program->length; i++) {
        pqiso_operation *op = &program->operations[i];
        if (op->is.core == PQISO_SETUP_CORE)
            execute(&run, op);
        else if (op->is.kind == PQISO_FIXED_LADDER || op->is.kind == PQISO_COMB)
            status = make_table(&run, op);
    }
    pqiso_free(run.scratch);
    return !status && run.failed ? PQISO_BAD_ARGUMENT : status;
}

/* Returns whether the instruction can run, or else that the team is to stop. */
static int wait_for_inputs(run_state *run, const pqiso_operation *op, unsigned *seen,
                           pqiso_stopwatch *stopwatch) {
    for (uint32_t w = 0; w < op->wait_count; w++) {
        const pqiso_wait wait = run->program->waits[op->first_wait + w];
        if (seen[wait.core] >= wait.progress)
            continue;
        seen[wait.core] = pqiso_await(&run->cores[wait.core].finished, wait.progress);
        if (seen[wait.core] == STOPPED || pqiso_stopwatch_is_late(stopwatch))
            return 0;
    }
    return 1;
}

/* A member of a small team stands in for several cores. */
static __attribute__((noinline)) void run_share(run_state *run, unsigned member, unsigned size) {
    const pqiso_program *program = run->program;
    pqiso_stopwatch stopwatch = run->stopwatch;
    uint64_t mine = 0;
    unsigned seen[PQISO_MAX_THREADS] = {0}, done = 0;
    for (unsigned core = member; core < program->cores; core += size)
        mine |= UINT64_C(1) << core;
    pqiso_stopwatch_join(&stopwatch);
    uint32_t i = 0;
    for (; i < program->length; i++) {
        const pqiso_operation *op = &program->operations[i];
        if (op->is.core == PQISO_SETUP_CORE || !(mine >> op->is.core & 1))
            continue;
        if ((done++ % INSTRUCTIONS_A_LOOK == 0 && pqiso_stopwatch_is_late(&stopwatch)) ||
            !wait_for_inputs(run, op, seen, &stopwatch))
            break;
        execute(run, op);
        if (op->awaited)
            atomic_store_explicit(&run->cores[op->is.core].finished, i + 1, memory_order_release);
    }
    for (unsigned core = member; core < program->cores; core += size) {
        run->cores[core].next = i;
        if (i < program->length)
            run->cores[core].finished = run->stopped = STOPPED;
    }
}

/* The order of the list needs no waits. Whatever a team has done came after all that it needed. */
static __attribute__((noinline)) void finish_alone(run_state *run) {
    const pqiso_program *program = run->program;
    for (uint32_t i = 0; i < program->length; i++) {
        const pqiso_operation *op = &program->operations[i];
        if (op->is.core == PQISO_SETUP_CORE || i < run->cores[op->is.core].next)
            continue;
        execute(run, op);
        if (op->is.kind == PQISO_REQUIRE && op->is.argument & PQISO_STOP_EARLY &&
            program->cores == 1 && !(~run->failed & ((1u << run->items->count) - 1)))
            return;
    }
}

static void wipe_stack(const pqiso_program *program) {
    /* A built-in formula has at most twelve temporaries, and a lane product four more. Lane kernels
     * also have frames that do not shrink with the prime. On one lane, a transform keeps three
     * rounds of a coordinate. */
    const pqiso_machine *m = program->extension ? &program->pairs : &program->machine;
    const size_t frames = m->registers || m->f->lanes > 1 ? 28672 : 8192;
    const size_t words = m->registers ? 16 * m->bundle_words + 40 * m->f->words : 24 * m->f->words;
    const size_t rounds = 3 * PQISO_LARGEST_TRANSFORM * m->f->limbs;
    pqiso_burn_stack(frames + (words + rounds) * sizeof(pqiso_word));
}

static void team_member(void *context, unsigned member, unsigned size) {
    run_state *run = context;
    run_share(run, member, size);
    wipe_stack(run->program);
}

int pqiso_program_run_items(const pqiso_program *program, unsigned threads, pqiso_items *items) {
    const size_t cores = program->cores, scratch_words = cores * program->scratch_words;
    const size_t words =
        scratch_words + (program->slots - program->constant_slots) * program->machine.bundle_words;
    progress *memory = pqiso_alloc(1, cores * sizeof *memory + words * sizeof(pqiso_word));
    if (!memory)
        return PQISO_NO_MEMORY;
    pqiso_word *scratch = (pqiso_word *)(memory + cores);
    run_state run = {program, items, scratch + scratch_words, scratch, memory, 0,
                     0,       {0},   pqiso_stop_flag()};
    const unsigned size = threads < cores ? threads : program->cores;
    const int as_team = size > 1 && pqiso_stopwatch_open(&run.stopwatch, program->patience);
    if (as_team) {
        pqiso_team(size, team_member, &run);
        pqiso_stopwatch_close(&run.stopwatch, run.stopped != 0);
    }
    if (!as_team || run.stopped) {
        finish_alone(&run);
        wipe_stack(program);
    }
    items->failed = run.failed;
    pqiso_wipe(&run, sizeof run); /* its clock readings would look like secrets to our check */
    pqiso_free(memory);
    return PQISO_OK;
}

typedef struct {
    pqiso_group_task *task;
    void *context;
    size_t count;
    unsigned lanes, threads;
    const volatile int *interrupted;
} grouping;

static int run_group(void *context, size_t index) {
    const grouping *g = context;
    const size_t first = index * g->lanes, left = g->count - first;
    const volatile int *own_flag = pqiso_stop_flag();
    pqiso_stop_on(g->interrupted);
    const int status =
        g->task(g->context, first, left < g->lanes ? (unsigned)left : g->lanes, g->threads);
    pqiso_stop_on(own_flag);
    return status;
}

int pqiso_for_each_group(const pqiso_program *program, unsigned threads, size_t count,
                         pqiso_group_task *task, void *context) {
    const int shared_out = program->cores == 1;
    grouping g = {
        task, context, count, program_lanes(program), shared_out ? 1 : threads, pqiso_stop_flag()};
    return pqiso_parallel_for(shared_out ? threads : 1, (count + g.lanes - 1) / g.lanes, run_group,
                              &g);
}

typedef struct {
    const pqiso_program *program;
    uint8_t *outputs, *failed;
    const uint8_t *inputs, *keys;
} batch;

static int run_from_batch(void *context, size_t first, unsigned count, unsigned threads) {
    const batch *b = context;
    const pqiso_program *program = b->program;
    pqiso_items items = {.count = count,
                         .output = b->outputs + first * program->output_bytes,
                         .input = b->inputs + first * program->input_bytes,
                         .key = b->keys + first * program->key_bytes,
                         .output_stride = program->output_bytes,
                         .input_stride = program->input_bytes,
                         .key_stride = program->key_bytes};
    const int status = pqiso_program_run_items(program, threads, &items);
    /* No honest public key fails, whatever the secret, and the caller must be told of the rest. */
    PQISO_DECLASSIFY(&items.failed, sizeof items.failed);
    for (unsigned i = 0; i < count; i++)
        b->failed[first + i] = items.failed >> i & 1;
    return status;
}

int pqiso_program_run(const pqiso_program *program, unsigned threads, size_t count,
                      uint8_t *outputs, uint8_t *failed, const uint8_t *inputs,
                      const uint8_t *keys) {
    batch b = {program, outputs, failed, inputs, keys};
    return pqiso_for_each_group(program, threads, count, run_from_batch, &b);
}
