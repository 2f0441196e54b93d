/* Noticing that the machine is too busy for a team, whose members must all run at once.
 *
 * A member that the system has put aside holds up the others at every hand-over. It learns of that
 * when it runs again, from the time that passed beyond its own CPU time. The team then stops, the
 * caller finishes alone, and later calls stay on one thread for a while. */
#pragma once

#include <stdint.h>

/* Times are in microseconds. A member is late once it has lost more than `patience`, and a quarter
 * of all its time. A patience of 0 never ends. */
typedef struct {
    int64_t patience, opened, cpu_at_start, checked;
} pqiso_stopwatch;

/* For the caller, just before the team opens. Returns whether a team is worth trying. */
int pqiso_stopwatch_open(pqiso_stopwatch *stopwatch, unsigned patience);

/* For each member, on a copy of the caller's stopwatch. */
void pqiso_stopwatch_join(pqiso_stopwatch *stopwatch);
int pqiso_stopwatch_is_late(pqiso_stopwatch *stopwatch);

/* For the caller, after the team has closed. */
void pqiso_stopwatch_close(const pqiso_stopwatch *stopwatch, int was_late);
