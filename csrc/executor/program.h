#pragma once

#include "executor/comb.h"
#include "executor/interpreter.h"
#include "executor/ladder.h"

/* Wait until `core` has finished the instruction before number `progress`. */
typedef struct {
    uint32_t core, progress;
} pqiso_wait;

typedef struct {
    pqiso_instruction is;
    const pqiso_routine *routine;
    const pqiso_own_routine *own; /* if that is where `routine` lies */
    const uint32_t *out, *in;     /* slots */
    unsigned inputs, outputs;
    uint32_t first_wait, wait_count;
    int awaited; /* by another core */
    pqiso_ladder_table *table;
    pqiso_comb_table *comb;
} pqiso_operation;

struct pqiso_program {
    pqiso_machine machine;
    /* For routines that take the elements of Fp in pairs, or else unused. */
    pqiso_field *extension;
    pqiso_machine pairs;
    pqiso_operation *operations;
    size_t length;
    uint32_t *operands;
    pqiso_own_routine *routines;
    size_t routine_count;
    size_t scratch_words; /* of each core */
    pqiso_wait *waits;
    unsigned cores, patience;
    size_t constant_slots, slots, input_bytes, output_bytes, key_bytes;
    pqiso_word *constants;
    pqiso_scalar_spec *scalars;
    pqiso_word *numbers;
};

/* The data of up to `lanes` items, each `stride` bytes after the last. */
typedef struct {
    unsigned count;
    uint8_t *output;
    const uint8_t *input, *key;
    size_t output_stride, input_stride, key_stride;
    pqiso_mask failed; /* a result, and as secret as the key */
} pqiso_items;

static inline unsigned program_lanes(const pqiso_program *program) {
    return program->machine.f->lanes;
}

/* Runs the set-up instructions. Returns a status. */
int pqiso_program_set_up(pqiso_program *program, const uint8_t *constants);

/* Runs one group of items on up to `threads` threads. Returns a status. */
int pqiso_program_run_items(const pqiso_program *program, unsigned threads, pqiso_items *items);

/* Calls `task` for each group of up to `lanes` of `count` items. If the program has several cores
 * the groups take turns, with all the threads each; otherwise they share the threads out. */
typedef int pqiso_group_task(void *context, size_t first, unsigned count, unsigned threads);
int pqiso_for_each_group(const pqiso_program *program, unsigned threads, size_t count,
                         pqiso_group_task *task, void *context);
