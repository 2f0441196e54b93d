/* With pool.c, the only code that touches OpenMP. Without it, everything runs on the calling
 * thread. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

enum { PQISO_MAX_THREADS = 64 };

/* Calls `work` on each member of a team. The team may be smaller than asked, down to one. */
void pqiso_team(unsigned threads, void (*work)(void *context, unsigned member, unsigned size),
                void *context);

/* Calls `task` for every index below `count`, in any order. Returns PQISO_OK, or the status of a
 * task that failed; the remaining tasks may then be skipped. */
int pqiso_parallel_for(unsigned threads, size_t count, int (*task)(void *context, size_t index),
                       void *context);

/* Waits until the counter reaches `target` and returns its value. Spins briefly, then yields. */
unsigned pqiso_await(const atomic_uint *counter, unsigned target);
