/* A program's own routines: formulas that arrive as data, and are interpreted step by step. */
#pragma once

#include "executor/machine.h"

typedef struct pqiso_resolved_step pqiso_resolved_step;

typedef struct {
    pqiso_routine routine;
    const pqiso_machine *machine;
    packed_formula packed;
    pqiso_resolved_step *steps;
    size_t length, scratch_words;
    int may_fail;
    const pqiso_bundle *seen; /* its bundles, in elements of the program's field */
    void *tables;             /* the bundles twice, and the packed steps and terms */
} pqiso_own_routine;

/* Copies the routine, after proving that each step reads only what has been written, writes no
 * input, and gives no operation a value beyond its bounds. Returns a status. `own` starts zeroed,
 * and must be released in any case. Neither it nor `m` may move afterwards. */
int pqiso_own_routine_init(pqiso_own_routine *own, const pqiso_machine *m,
                           const pqiso_routine_spec *spec);
void pqiso_own_routine_release(pqiso_own_routine *own);

/* Runs it `count` times, with each round's outputs as the next one's first inputs. No output may be
 * an input. Returns the items that failed. It skips rounds once it is `interrupted`. */
pqiso_mask pqiso_own_routine_run(const pqiso_own_routine *own, pqiso_word *const out[],
                                 const pqiso_word *in[], uint32_t count, pqiso_word *scratch,
                                 const volatile int *interrupted);
