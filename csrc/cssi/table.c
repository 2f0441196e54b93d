/* The table of meet-in-the-middle. A cell holds a leaf's number plus one, under as many low bits of
 * its print as still fit. The print's high bits choose the cell, with linear probing. */
#include "cssi/api.h"
#include "cssi/hash.h"
#include "support/threads.h"
#include "tuning.h"

typedef struct {
    const pqiso_cssi_table *table;
    const uint64_t *prints, *leaves;
    size_t count;
    uint64_t *pairs;
    size_t room;
    atomic_size_t matches;
} job;

static size_t task_count(size_t count) {
    return (count + PRINTS_A_TASK - 1) / PRINTS_A_TASK;
}

static size_t task_end(const job *work, size_t task) {
    return (task + 1) * PRINTS_A_TASK < work->count ? (task + 1) * PRINTS_A_TASK : work->count;
}

/* The first cell to try for entry i. Each is a cache miss, so fetch a later one meanwhile. */
static uint64_t first_slot(const job *work, size_t i) {
    const pqiso_cssi_table *table = work->table;
    if (i + PREFETCH_AHEAD < work->count)
        __builtin_prefetch(table->cells +
                           hash_below(work->prints[i + PREFETCH_AHEAD], table->size));
    return hash_below(work->prints[i], table->size);
}

static uint64_t next_slot(const pqiso_cssi_table *table, uint64_t slot) {
    return slot + 1 < table->size ? slot + 1 : 0;
}

static int claim(uint64_t *cell, uint64_t entry) {
    uint64_t empty = 0;
    return !__atomic_load_n(cell, __ATOMIC_RELAXED) &&
           __atomic_compare_exchange_n(cell, &empty, entry, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static int insert_task(void *context, size_t task) {
    const job *work = context;
    const pqiso_cssi_table *table = work->table;
    for (size_t i = task * PRINTS_A_TASK, end = task_end(work, task); i < end; i++) {
        uint64_t entry = work->prints[i] << table->leaf_bits | (work->leaves[i] + 1);
        for (uint64_t slot = first_slot(work, i); !claim(table->cells + slot, entry);)
            slot = next_slot(table, slot);
    }
    return PQISO_OK;
}

static int find_task(void *context, size_t task) {
    job *work = context;
    const pqiso_cssi_table *table = work->table;
    for (size_t i = task * PRINTS_A_TASK, end = task_end(work, task); i < end; i++) {
        uint64_t tag = work->prints[i] << table->leaf_bits;
        for (uint64_t at = first_slot(work, i); table->cells[at]; at = next_slot(table, at)) {
            uint64_t leaf = table->cells[at] ^ tag;
            if (leaf >> table->leaf_bits)
                continue;
            size_t match = atomic_fetch_add(&work->matches, 1);
            if (match < work->room) {
                work->pairs[2 * match] = leaf - 1;
                work->pairs[2 * match + 1] = work->leaves[i];
            }
        }
    }
    return PQISO_OK;
}

void pqiso_cssi_insert_var(const pqiso_cssi_table *table, const uint64_t *prints,
                           const uint64_t *leaves, size_t count, unsigned threads) {
    job work = {.table = table, .prints = prints, .leaves = leaves, .count = count};
    pqiso_parallel_for(threads, task_count(count), insert_task, &work);
}

size_t pqiso_cssi_find_var(const pqiso_cssi_table *table, uint64_t *pairs, size_t room,
                           const uint64_t *prints, const uint64_t *leaves, size_t count,
                           unsigned threads) {
    job work = {table, prints, leaves, count, pairs, room, 0};
    pqiso_parallel_for(threads, task_count(count), find_task, &work);
    return atomic_load(&work.matches);
}
