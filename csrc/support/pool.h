/* Guards around OpenMP's pool of threads, which we share with every library in the process. Each
 * thread that opens a parallel region has a pool of its own. */
#pragma once

/* The largest team, of at most `threads`, that the calling thread can open now. OpenMP ends the
 * process when it fails to start a thread, so ask before every region. */
unsigned pqiso_pool_room(unsigned threads);

/* Whether the calling thread may hold a pool whose threads were lost in a fork. A region that it
 * opened would wait for them for ever. */
int pqiso_pool_is_stale(void);
