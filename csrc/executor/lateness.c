#include "executor/lateness.h"
#include "tuning.h"

#include <stdatomic.h>
#include <time.h>

enum { SECOND = 1000000 };

static _Atomic int64_t rest, resting_until;

static int64_t microseconds(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int pqiso_stopwatch_open(pqiso_stopwatch *stopwatch, unsigned patience) {
    const int64_t now = patience ? microseconds(CLOCK_MONOTONIC) : 0;
    *stopwatch = (pqiso_stopwatch){patience, now, 0, now};
    return !patience || now >= resting_until;
}

void pqiso_stopwatch_join(pqiso_stopwatch *stopwatch) {
    if (stopwatch->patience)
        stopwatch->cpu_at_start = microseconds(CLOCK_THREAD_CPUTIME_ID);
}

/* The CPU clock takes a system call, so it is read only once in each span of the patience. */
int pqiso_stopwatch_is_late(pqiso_stopwatch *stopwatch) {
    const int64_t now = stopwatch->patience ? microseconds(CLOCK_MONOTONIC) : 0;
    if (now - stopwatch->checked <= stopwatch->patience)
        return 0;
    stopwatch->checked = now;
    const int64_t passed = now - stopwatch->opened;
    const int64_t lost = passed - (microseconds(CLOCK_THREAD_CPUTIME_ID) - stopwatch->cpu_at_start);
    return lost > stopwatch->patience && lost > passed / 4;
}

void pqiso_stopwatch_close(const pqiso_stopwatch *stopwatch, int was_late) {
    const int64_t last = rest;
    if (!was_late) {
        rest = last / 2;
        return;
    }
    const int64_t next = last < SHORTEST_REST ? SHORTEST_REST : 4 * last;
    rest = next < LONGEST_REST ? next : LONGEST_REST;
    const int64_t span = rest * stopwatch->patience;
    resting_until = microseconds(CLOCK_MONOTONIC) + (span < SECOND ? span : SECOND);
}
