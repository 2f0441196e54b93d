/* Van Oorschot and Wiener's collision search (thesis 6.4), with one table for all threads.
 *
 * Each thread has a crew of walkers. Whether it extends a trail or retraces two, a walker needs
 * exactly one value of the function in each round, so a round fills the lanes and shares one
 * inversion. */
#include "cssi/hash.h"
#include "cssi/walk.h"
#include "support/threads.h"
#include "tuning.h"

/* Past this many cells, distinct collisions are counted on a sample. */
enum { MAX_SEEN_BITS = 20 };

typedef enum {
    IDLE,
    EXTENDING, /* x is `length` steps along trail number `other` */
    ALIGNING,  /* x is `lead` steps behind `other`, which is `length` from their common end */
    LEADING,   /* both are `length` from the end, and x goes first */
    FOLLOWING  /* `other` has just gone to `image`, by way of `print` */
} activity;

typedef struct {
    activity doing;
    uint64_t x, other, length, lead, image, print;
} walker;

typedef struct {
    _Alignas(64) walker walkers[CSSI_BATCH];
    unsigned busy; /* the first so many walkers */
    uint64_t next_trail, last_trail;
    pqiso_cssi_counts counts;
    uint64_t pairs[PQISO_CSSI_PAIRS_A_THREAD][2];
    size_t pair_count;
    pqiso_word *scratch;
} crew;

struct pqiso_cssi_search {
    pqiso_cssi_settings settings;
    uint64_t near_leaves, steps_a_turn;
    uint64_t step_key, end_key, start_key;
    unsigned crew_size, length_bits, trail_bits, seen_bits, sample_bits;
    _Atomic uint32_t *seen;
    crew *crews;
    _Alignas(64) _Atomic uint64_t claimed_trails;
};

static uint64_t low_bits(uint64_t value, unsigned bits) {
    return value & (((uint64_t)1 << bits) - 1);
}

static uint64_t trail_start(const pqiso_cssi_search *search, uint64_t trail) {
    return hash_below(hash_mix(trail + search->start_key), search->settings.size);
}

static uint64_t end_hash(const pqiso_cssi_search *search, uint64_t x) {
    return hash_mix(x + search->end_key);
}

/* Puts the walker on a new trail, if the version has one left. */
static int start_trail(pqiso_cssi_search *search, crew *team, walker *w) {
    if (team->next_trail == team->last_trail) {
        uint64_t trails = search->settings.trails;
        uint64_t first = atomic_fetch_add(&search->claimed_trails, TRAILS_A_CLAIM);
        if (first >= trails)
            return 0;
        team->next_trail = first;
        team->last_trail = first + TRAILS_A_CLAIM < trails ? first + TRAILS_A_CLAIM : trails;
    }
    w->doing = EXTENDING;
    w->other = team->next_trail++;
    w->x = trail_start(search, w->other);
    w->length = 0;
    return 1;
}

/* Two trails that meet before they are aligned are one trail, and hold no collision. */
static activity after_alignment(const walker *w) {
    return w->lead ? ALIGNING : w->x == w->other ? IDLE : LEADING;
}

/* Stores a finished trail. If the one that it replaces has the same end, retraces the two.
 * From its top bit down, a cell holds a hash of the end, the trail's number, and its length. */
static void store_trail(const pqiso_cssi_search *search, walker *w, uint64_t hash) {
    unsigned length_bits = search->length_bits, tag_shift = length_bits + search->trail_bits;
    uint64_t *cell = search->settings.table + hash_below(hash, search->settings.cells);
    uint64_t entry = hash << tag_shift | w->other << length_bits | w->length;
    /* Not an exchange: a race loses one trail, which the table does all the time anyway. */
    uint64_t old = __atomic_load_n(cell, __ATOMIC_RELAXED);
    __atomic_store_n(cell, entry, __ATOMIC_RELAXED);
    w->doing = IDLE;
    if (!old || (old ^ entry) >> tag_shift)
        return;
    uint64_t starts[2] = {trail_start(search, w->other),
                          trail_start(search, low_bits(old >> length_bits, search->trail_bits))};
    uint64_t lengths[2] = {w->length, low_bits(old, length_bits)};
    int longer = lengths[1] > lengths[0];
    w->x = starts[longer];
    w->other = starts[!longer];
    w->length = lengths[!longer];
    w->lead = lengths[longer] - w->length;
    w->doing = after_alignment(w);
}

/* Whether this collision is in the sample, and new in this version. */
static int first_sighting(const pqiso_cssi_search *search, uint64_t low, uint64_t high) {
    uint64_t hash = hash_mix(hash_mix(low + search->step_key) + high);
    if (search->sample_bits && low_bits(hash_mix(hash), search->sample_bits))
        return 0;
    uint32_t tag = (uint32_t)hash | 1;
    for (uint64_t probe = 0; !(probe >> search->seen_bits); probe++) {
        uint64_t slot = low_bits((hash >> 32) + probe, search->seen_bits);
        uint32_t old = 0;
        if (atomic_compare_exchange_strong(search->seen + slot, &old, tag))
            break;
        if (old == tag)
            return 0;
    }
    return 1;
}

static void record_collision(const pqiso_cssi_search *search, crew *team, const walker *w,
                             uint64_t print) {
    uint64_t low = w->x < w->other ? w->x : w->other, high = w->x ^ w->other ^ low;
    team->counts.collisions++;
    team->counts.distinct += (uint64_t)first_sighting(search, low, high) << search->sample_bits;
    if (print == w->print && low < search->near_leaves && high >= search->near_leaves) {
        team->pairs[team->pair_count][0] = low;
        team->pairs[team->pair_count++][1] = high - search->near_leaves;
    }
}

/* One step of a walker that is retracing two trails. */
static void retrace(const pqiso_cssi_search *search, crew *team, walker *w, uint64_t print,
                    uint64_t image) {
    uint64_t x = w->x;
    if (w->doing == ALIGNING) {
        w->x = image;
        w->lead--;
        w->doing = after_alignment(w);
    } else if (w->doing == LEADING) {
        w->x = w->other;
        w->other = x;
        w->image = image;
        w->print = print;
        w->doing = FOLLOWING;
    } else if (image == w->image) {
        record_collision(search, team, w, print);
        w->doing = IDLE;
    } else {
        w->x = image;
        w->other = w->image;
        w->doing = --w->length ? LEADING : IDLE; /* the ends may only have hashed alike */
    }
}

static void compute_prints(const pqiso_cssi_search *search, crew *team, uint64_t *prints) {
    const pqiso_cssi_forest *sides[2] = {search->settings.near, search->settings.far};
    pqiso_cssi_route routes[CSSI_BATCH];
    for (unsigned i = 0; i < team->busy; i++) {
        uint64_t x = team->walkers[i].x;
        int side = x >= search->near_leaves;
        uint64_t leaf = x - side * search->near_leaves;
        if (!sides[0])
            prints[i] = hash_mix(x);
        else if (team->scratch)
            routes[i] = cssi_route(sides[side], leaf);
        else
            prints[i] = sides[side]->prints[leaf];
    }
    if (team->scratch)
        pqiso_cssi_walk_batch_var(sides[0], prints, routes, team->busy, team->scratch);
}

static void run_round(pqiso_cssi_search *search, crew *team) {
    const pqiso_cssi_settings settings = search->settings;
    uint64_t prints[CSSI_BATCH], hashes[CSSI_BATCH];
    unsigned arrivals[CSSI_BATCH], arrived = 0, busy = team->busy;
    compute_prints(search, team, prints);
    team->counts.steps += busy;
    for (unsigned i = 0; i < busy; i++) {
        walker *w = team->walkers + i;
        uint64_t image = hash_below(hash_mix(prints[i] ^ search->step_key), settings.size);
        if (w->doing != EXTENDING) {
            retrace(search, team, w, prints[i], image);
            continue;
        }
        w->x = image;
        if (++w->length == settings.longest)
            w->doing = IDLE;
        arrivals[arrived] = i;
        arrived += end_hash(search, image) <= settings.threshold;
    }
    for (unsigned i = 0; i < arrived; i++) {
        hashes[i] = hash_mix(end_hash(search, team->walkers[arrivals[i]].x));
        __builtin_prefetch(settings.table + hash_below(hashes[i], settings.cells), 1);
    }
    for (unsigned i = 0; i < arrived; i++)
        store_trail(search, team->walkers + arrivals[i], hashes[i]);
    for (unsigned i = busy; i--;)
        if (team->walkers[i].doing == IDLE && !start_trail(search, team, team->walkers + i))
            team->walkers[i] = team->walkers[--team->busy];
}

static int run_crew(void *context, size_t index) {
    pqiso_cssi_search *search = context;
    crew *team = search->crews + index;
    uint64_t stop = team->counts.steps + search->steps_a_turn;
    team->pair_count = 0;
    while (team->busy < search->crew_size && start_trail(search, team, team->walkers + team->busy))
        team->busy++;
    while (team->busy && team->counts.steps < stop &&
           team->pair_count + CSSI_BATCH <= PQISO_CSSI_PAIRS_A_THREAD)
        run_round(search, team);
    return PQISO_OK;
}

int pqiso_cssi_search_advance_var(pqiso_cssi_search *search, pqiso_cssi_counts *counts,
                                  uint64_t *pairs, size_t *pair_count, uint64_t steps) {
    unsigned threads = search->settings.threads, busy = 0;
    search->steps_a_turn = steps;
    pqiso_parallel_for(threads, threads, run_crew, search);
    *counts = (pqiso_cssi_counts){0};
    *pair_count = 0;
    for (const crew *team = search->crews; team < search->crews + threads; team++) {
        counts->steps += team->counts.steps;
        counts->collisions += team->counts.collisions;
        counts->distinct += team->counts.distinct;
        memcpy(pairs + 2 * *pair_count, team->pairs, team->pair_count * sizeof *team->pairs);
        *pair_count += team->pair_count;
        busy += team->busy;
    }
    return !busy;
}

void pqiso_cssi_search_begin(pqiso_cssi_search *search, uint64_t key) {
    search->step_key = hash_mix(key);
    search->end_key = hash_mix(key + 1);
    search->start_key = hash_mix(key + 2);
    memset((void *)search->seen, 0, sizeof *search->seen << search->seen_bits);
    atomic_store(&search->claimed_trails, 0);
    for (crew *team = search->crews; team < search->crews + search->settings.threads; team++) {
        team->busy = 0;
        team->next_trail = team->last_trail = 0;
        team->counts = (pqiso_cssi_counts){0};
    }
}

pqiso_cssi_search *pqiso_cssi_search_new(const pqiso_cssi_settings *settings) {
    pqiso_cssi_search *search = pqiso_alloc(1, sizeof *search);
    if (!search)
        return NULL;
    const pqiso_cssi_forest *near = settings->near;
    search->settings = *settings;
    search->near_leaves = near ? near->count * cssi_power(near->ell, near->height) : 0;
    search->length_bits = word_bit_length_var(settings->longest);
    search->trail_bits = word_bit_length_var(settings->trails);
    /* A trail finds one collision at most. */
    search->seen_bits = search->trail_bits < MAX_SEEN_BITS ? search->trail_bits : MAX_SEEN_BITS;
    search->sample_bits = search->trail_bits - search->seen_bits;
    /* With many trails under way beside few cells, the short ones would be stored first. */
    search->crew_size = settings->cells < CSSI_BATCH ? PQISO_LANES : CSSI_BATCH;
    search->seen = pqiso_alloc((size_t)1 << search->seen_bits, sizeof *search->seen);
    search->crews = pqiso_alloc(settings->threads, sizeof *search->crews);
    int whole = search->seen && search->crews;
    for (unsigned i = 0; whole && near && !near->prints && i < settings->threads; i++)
        whole = (search->crews[i].scratch = pqiso_cssi_walk_scratch(near)) != NULL;
    if (whole)
        return search;
    pqiso_cssi_search_free(search);
    return NULL;
}

void pqiso_cssi_search_free(pqiso_cssi_search *search) {
    for (unsigned i = 0; search->crews && i < search->settings.threads; i++)
        pqiso_free(search->crews[i].scratch);
    pqiso_free(search->crews);
    pqiso_free((void *)search->seen);
    pqiso_free(search);
}
