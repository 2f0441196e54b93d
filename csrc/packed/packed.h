/* Lane-packed formulas: one call's independent products, side by side in eight lanes.
 *
 * A register is an element of the eight-lane Fp. It holds eight values of Fp, or four of Fp2 with
 * their real parts in the even lanes. A formula is a list of steps, which pqiso/_compiler/packing
 * derives from the Python formula and proves the bounds of. The steps are the same for every back
 * end, and an engine runs them on one kind of digits. */
#pragma once

#include "field/field.h"

enum { PACKED_MAX_TEMPORARIES = 6, PACKED_MAX_REGISTERS = 250, PACKED_LARGEST_BIAS = 6 };

/* In multiples of p: what has just been loaded, the points of a ladder, and anything that can be
 * unpacked. */
enum { PACKED_LOADED_BOUND = 2, PACKED_POINT_BOUND = 8, PACKED_LARGEST_BOUND = 32 };

/* Eight lanes picked from two registers, and added or subtracted where the masks say. In an
 * operand's only term, `second` may instead be one of the next two values. The operand is then the
 * first register as it is, or the Hadamard transform of its elements. Over Fp, an operand may also
 * be two such transforms, of which the second is added or subtracted in every lane. */
enum { PACKED_HADAMARD = 254, PACKED_WHOLE = 255 };
typedef struct {
    uint8_t from[PQISO_LANES], first, second, add, subtract;
} packed_term;

enum {
    PACKED_GATHER,  /* the first operand itself */
    PACKED_SQUARE4, /* four squares in Fp2 of the first operand: one lane product */
    PACKED_MUL2,    /* two products, as eight in Fp: one lane product */
    PACKED_MUL4,    /* four products: two lane products and one reduction */
    PACKED_REDUCE,  /* the first operand, brought below 2p: one lane product */
    PACKED_SQUARE8, /* eight squares in Fp */
    PACKED_MUL8     /* eight products in Fp */
};

/* An operand is a sum of terms, plus 2^bias p to make it positive. The second operand is read a
 * digit at a time, so it should be the one that is ready later. */
typedef struct {
    uint8_t kind, target, terms[2], bias[2];
} packed_step;

/* Added to the kind of a step of four squares or products. It says that the next step has the same
 * kind and biases, and does not read this one's target, so that the two may run as one. */
enum { PACKED_PAIRED = 8 };

/* Added to the kind of a step of which only the first four lanes matter. An engine may then fill
 * the others with any reduced values. */
enum { PACKED_HALF = 16 };

static inline unsigned packed_kind(const packed_step *step) {
    return step->kind & ~(unsigned)(PACKED_PAIRED | PACKED_HALF);
}

/* Registers are numbered inputs first, then outputs, then temporaries. Only built-in formulas,
 * which are over Fp2, have temporaries of their own. */
typedef struct {
    unsigned inputs, outputs, temporaries, length;
    const packed_step *steps;
    const packed_term *terms;
} packed_formula;

typedef void packed_runner(const pqiso_field *fp, const packed_formula *formula,
                           pqiso_word *const out[], const pqiso_word *const in[]);

typedef struct {
    packed_runner *run;
    /* Makes a register that a formula wrote fit for fe_export. */
    pqiso_unary *settle;
    /* The lanes of such a register that hold a multiple of p. */
    pqiso_mask (*zero_lanes)(const pqiso_field *fp, const pqiso_word *a);
} packed_engine;

/* Whether a formula from outside reads only what has been written, writes every output and no
 * input, and keeps every product below `room` times p^2. `bounds` has one for each input and
 * output. The temporaries count as outputs of the formula, after the `outputs` true ones. */
int pqiso_packed_is_valid(const packed_formula *formula, size_t term_count, unsigned outputs,
                          const uint8_t bounds[], unsigned degree, unsigned room);

/* For formulas over the field of that degree. R must be at least PQISO_PACKED_LEAST_ROOM times p.
 * The digits of a register are signed, and far below 2^63 though not below 2^52. */
packed_engine pqiso_ifma_packed(const pqiso_field *fp, unsigned degree);
packed_engine pqiso_ifma_emulated_packed(const pqiso_field *fp, unsigned degree);

/* For any field on digits in doubles. */
packed_engine pqiso_quads_packed(const pqiso_field *fp, unsigned degree);
