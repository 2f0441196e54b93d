#include "cssi/nodes.h"

uint64_t pqiso_cssi_print(const uint64_t *plain, size_t words) {
    uint64_t state = words;
    for (size_t i = 0; i < words; i++)
        state = hash_mix(state + plain[i]);
    return state;
}

void pqiso_cssi_load(const pqiso_field *f, pqiso_word *node, uint64_t *digits,
                     const pqiso_cssi_route *routes, unsigned count) {
    const size_t words = cssi_plain_words(f), node_words = NODE_PAIRS * words;
    uint64_t plain[f->lanes * node_words];
    for (unsigned lane = 0; lane < f->lanes; lane++) {
        const pqiso_cssi_route *route = routes + (lane < count ? lane : 0);
        memcpy(plain + lane * node_words, route->top, node_words * sizeof *plain);
        digits[lane] = route->digits;
    }
    for (unsigned i = 0; i < NODE_PAIRS; i++) {
        fe_import(f, POINT_AT(f, node, i), plain + i * words, node_words);
        fe_copy(f, SECOND(f, POINT_AT(f, node, i)), f->one);
    }
}

void pqiso_cssi_scale(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                      unsigned ell, unsigned times) {
    while (times--)
        (ell == 2 ? pqiso_xdbl : pqiso_xtpl)(f, point, point, curve);
}

/* Montgomery's trick. The numerators carry the partial products, so it needs no scratch. */
void pqiso_cssi_divide(const pqiso_field *f, pqiso_word *pairs, size_t count) {
    FE_LOCAL(f, product);
    fe_copy(f, product, SECOND(f, pairs));
    for (size_t i = 1; i < count; i++) {
        pqiso_word *pair = POINT_AT(f, pairs, i);
        fe_mul(f, pair, pair, product);
        fe_mul(f, product, product, SECOND(f, pair));
    }
    pqiso_fe_invert(f, product, product);
    for (size_t i = count; --i;) {
        pqiso_word *pair = POINT_AT(f, pairs, i);
        fe_mul(f, pair, pair, product);
        fe_mul(f, product, product, SECOND(f, pair));
    }
    fe_mul(f, pairs, pairs, product);
}

void pqiso_cssi_store_prints(const pqiso_field *f, uint64_t *prints, const pqiso_word *j,
                             unsigned count) {
    const size_t words = cssi_plain_words(f);
    uint64_t plain[f->lanes * words];
    fe_export(f, plain, words, j);
    for (unsigned lane = 0; lane < count; lane++)
        prints[lane] = pqiso_cssi_print(plain + lane * words, words);
}
