/* Generic searches for an isogeny path (thesis, chapter 6). Nothing here is secret, and all of it
 * takes variable time. A "print" is a 64-bit hash of a j-invariant, the same on every back end. */
#pragma once

#include "field/api.h"
#include "support/api.h"

/* `count` subtrees of one ell-isogeny tree, each with `height` levels under its top node. Node i
 * of any level has the children i + c * (nodes in that level), for each digit c below ell.
 *
 * A top node is four plain elements of Fp2: (A + 2)/4, x(P), x(Q) and x(P - Q), where P and Q
 * generate the ell^height-torsion and Q points back up the tree. For ell = 2, Q is above (0, 0). */
typedef struct {
    const pqiso_field *field;
    unsigned ell, height;
    uint64_t count;
    const uint64_t *nodes;
    const uint64_t *prints; /* at height 0, these may stand in for the nodes */
    const uint8_t *splits;  /* a strategy: multiply a point of order ell^n by ell^splits[n] */
} pqiso_cssi_forest;

uint64_t pqiso_cssi_print(const uint64_t *plain, size_t words);

/* The prints of any leaves, with one isogeny of degree ell^height for each. */
int pqiso_cssi_walk_var(const pqiso_cssi_forest *forest, uint64_t *prints, const uint64_t *leaves,
                        size_t count, unsigned threads);

/* Depth-first search under the nodes first .. first + count - 1 of level `top`, down to level
 * `bottom`. Descendant s of the i-th of them goes to entry s * stride + i of `out`: a print if it
 * is a leaf, and otherwise a node. */
int pqiso_cssi_descend_var(const pqiso_cssi_forest *forest, uint64_t *out, size_t stride,
                           unsigned top, unsigned bottom, uint64_t first, size_t count,
                           unsigned threads);

/* A hash table from prints to leaves, zeroed at first. It must never be full. */
typedef struct {
    uint64_t *cells;
    uint64_t size;
    unsigned leaf_bits; /* enough for any leaf's number plus one */
} pqiso_cssi_table;

void pqiso_cssi_insert_var(const pqiso_cssi_table *table, const uint64_t *prints,
                           const uint64_t *leaves, size_t count, unsigned threads);

/* Writes (stored leaf, given leaf) for the first `room` likely matches, and counts them all. */
size_t pqiso_cssi_find_var(const pqiso_cssi_table *table, uint64_t *pairs, size_t room,
                           const uint64_t *prints, const uint64_t *leaves, size_t count,
                           unsigned threads);

/* A golden collision search. Its points are the leaves of one forest and then of another, of the
 * same height; with no forests it walks a random function. */
typedef struct {
    const pqiso_cssi_forest *near, *far;
    uint64_t *table;
    uint64_t size;      /* of the set of points */
    uint64_t cells;     /* in the table: w */
    uint64_t threshold; /* theta (2^64 - 1) */
    uint64_t trails;    /* in a function version */
    uint64_t longest;   /* a trail is abandoned after this many steps */
    unsigned threads;
} pqiso_cssi_settings;

typedef struct {
    uint64_t steps, collisions, distinct;
} pqiso_cssi_counts;

typedef struct pqiso_cssi_search pqiso_cssi_search;

enum { PQISO_CSSI_PAIRS_A_THREAD = 1024 };

/* NULL if memory runs out. The forests and the table must outlive the search. */
pqiso_cssi_search *pqiso_cssi_search_new(const pqiso_cssi_settings *settings);
void pqiso_cssi_search_free(pqiso_cssi_search *search);

/* Starts the function version with this key. The caller zeroes the table. */
void pqiso_cssi_search_begin(pqiso_cssi_search *search, uint64_t key);

/* Takes about `steps` more steps on each thread, and returns whether the version is over. `counts`
 * covers the version so far. The new collisions of a near and a far leaf with equal prints go to
 * `pairs`, which has room for PQISO_CSSI_PAIRS_A_THREAD a thread. */
int pqiso_cssi_search_advance_var(pqiso_cssi_search *search, pqiso_cssi_counts *counts,
                                  uint64_t *pairs, size_t *pair_count, uint64_t steps);
