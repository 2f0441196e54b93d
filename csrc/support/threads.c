#include "support/threads.h"
#include "tuning.h"

#include <sched.h>

#include "support/api.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>

#include "support/pool.h"
#endif

int pqiso_has_openmp(void) {
#ifdef _OPENMP
    return 1;
#else
    return 0;
#endif
}

unsigned pqiso_bound_processors(void) {
#ifdef _OPENMP
    if (omp_get_proc_bind() != omp_proc_bind_false)
        return (unsigned)omp_get_num_procs();
#endif
    return 0;
}

#ifdef _OPENMP
typedef struct {
    unsigned threads;
    void (*work)(void *context, unsigned member, unsigned size);
    void *context;
} region;

static void *open_region(void *argument) {
    const region *r = argument;
    const unsigned threads = pqiso_pool_room(r->threads);
#pragma omp parallel num_threads(threads)
    r->work(r->context, (unsigned)omp_get_thread_num(), (unsigned)omp_get_num_threads());
    return NULL;
}
#endif

void pqiso_team(unsigned threads, void (*work)(void *context, unsigned member, unsigned size),
                void *context) {
#ifdef _OPENMP
    if (threads > 1) {
        region r = {threads, work, context};
        pthread_t fresh; /* a new thread has a new pool */
        if (!pqiso_pool_is_stale()) {
            open_region(&r);
            return;
        }
        if (!pthread_create(&fresh, NULL, open_region, &r)) {
            pthread_join(fresh, NULL);
            return;
        }
    }
#endif
    (void)threads;
    work(context, 0, 1);
}

typedef struct {
    int (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int status;
} task_queue;

static void drain(void *context, unsigned member, unsigned size) {
    (void)member, (void)size;
    task_queue *queue = context;
    size_t index;
    while (!queue->status && (index = queue->next++) < queue->count) {
        int status = queue->task(queue->context, index);
        if (status)
            queue->status = status;
    }
}

int pqiso_parallel_for(unsigned threads, size_t count, int (*task)(void *context, size_t index),
                       void *context) {
    task_queue queue = {task, context, count, 0, PQISO_OK};
    pqiso_team(count < threads ? (unsigned)count : threads, drain, &queue);
    return queue.status;
}

static inline void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

unsigned pqiso_await(const atomic_uint *counter, unsigned target) {
    unsigned value, spins = 0;
    while ((value = atomic_load_explicit(counter, memory_order_acquire)) < target) {
        if (spins++ < SPINS_BEFORE_YIELD)
            relax();
        else
            sched_yield();
    }
    return value;
}
