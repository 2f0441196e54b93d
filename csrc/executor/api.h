/* Programs: flat lists of instructions on slots. A slot holds a bundle of up to four elements of
 * Fp2 or eight of Fp, such as a point, a curve or an isogeny's constants. */
#pragma once

#include "field/api.h"

enum {
    PQISO_MAX_OPERANDS = 256, /* bundles that a routine reads, and bundles that it writes */
    PQISO_BUNDLE_SIZE = 8,    /* over Fp; half as many over a larger field */
    PQISO_COMB_WINDOW = 3,
    /* A packed program needs this many spare bits in its field for built-in routines. With its own
     * routines alone, R / p may be as little as the next number, if they were packed for that. */
    PQISO_PACKED_HEADROOM = 13,
    PQISO_PACKED_LEAST_ROOM = 768,
    PQISO_SETUP_CORE = 255,         /* an instruction that runs once, when the program is made */
    PQISO_FIRST_OWN_ROUTINE = 65536 /* lower numbers are those of the built-in routines */
};

/* `size` elements. In a packed program, each is within `bound` times p of zero. */
typedef struct {
    uint8_t size, bound;
} pqiso_bundle;

/* `bundles` lists the inputs, then the outputs. Costs are in field multiplications: run directly,
 * and in a packed program. */
typedef struct {
    const char *name;
    unsigned inputs, outputs;
    const pqiso_bundle *bundles;
    int takes_scalar, needs_fp2;
    double cost, packed_cost;
} pqiso_routine_info;

/* A built-in routine, or NULL past the last one. */
const pqiso_routine_info *pqiso_routine_at(size_t index);

/* The item fails where PQISO_STEP_INV meets zero, and where a root is missing. The roots are those
 * of field/roots.h, and take variable time. In PQISO_STEP_ROOT, b is the root's index plus its
 * degree times PQISO_STEP_ROOT_DEGREES. */
enum { PQISO_STEP_ROOT_DEGREES = 1024 };
enum {
    PQISO_STEP_ADD,
    PQISO_STEP_SUB,
    PQISO_STEP_ADD_LOOSE,
    PQISO_STEP_SUB_LOOSE,
    PQISO_STEP_MUL,
    PQISO_STEP_SQR,
    PQISO_STEP_NEG,
    PQISO_STEP_COPY,
    PQISO_STEP_ROW,
    PQISO_STEP_ROW_LOOSE,
    PQISO_STEP_INV,
    PQISO_STEP_SQRT,
    PQISO_STEP_RESIDUE_SQRT,
    PQISO_STEP_ROOT
};

/* Register 8 b + i is element i of bundle b, and the temporaries follow the last bundle. A step
 * with one operand gives it twice. A Hadamard transform is b consecutive rows, each of which names
 * one input and one result. It reads all of its inputs before it writes. */
typedef struct {
    uint32_t operation, out, a, b;
} pqiso_field_step;

/* A routine that a program brings along. A packed program runs its packed steps if it has any;
 * those and their terms are the bytes of the structures in packed/packed.h. */
typedef struct {
    unsigned inputs, outputs;
    const pqiso_bundle *bundles;
    const pqiso_field_step *steps;
    size_t length, temporaries;
    const uint8_t *packed_steps, *packed_terms;
    size_t packed_step_bytes, packed_term_bytes, packed_temporaries;
    /* A routine over Fp[i] in a program over Fp, to which each of its elements is two. */
    int in_pairs;
} pqiso_routine_spec;

enum {
    /* out = routine(in), `count` times over with the outputs as the first inputs. `argument` names
     * its scalar. */
    PQISO_APPLY,
    /* out[0] = `count` elements at byte `argument` of the input or, in set-up, of the constants. */
    PQISO_LOAD,
    /* `count` elements of in[0] go to byte `argument` of the output. */
    PQISO_STORE,
    /* The item fails unless the elements of in[0] whose bits are set in `count` are all zero
     * (`argument` has PQISO_ALL_ZERO), or none of them is. */
    PQISO_REQUIRE,
    /* out[0] = `count` elements of in[0] if bit `argument` of the key is set, and else of in[1]. */
    PQISO_SELECT,
    /* out[0] = P + [k]Q from in = (P, Q, P - Q, curve), for scalar `argument`. `routine` is the
     * step, which doubles and adds. */
    PQISO_LADDER,
    /* The same from Montgomery points of set-up, through a table of the doublings of Q. */
    PQISO_FIXED_LADDER,
    /* The same again, PQISO_COMB_WINDOW bits a step, for a basis of a torsion beyond 4. */
    PQISO_COMB
};

/* With PQISO_STOP_EARLY, a program for one core skips what is left once all the items that run
 * together have failed. Its time then tells where they failed, so it is only for public data. */
enum { PQISO_ALL_ZERO = 1, PQISO_STOP_EARLY = 2 };

/* Its slots stand in the program's list of operands, after those of the instruction before it:
 * first the outputs, then the inputs. */
typedef struct {
    uint32_t kind, core, routine, count, argument;
} pqiso_instruction;

/* The low `bits` bits of (k0 c0 + k1 c1 mod m) + addend, or of k0 itself if m = 0, where ki is the
 * little-endian number in size[i] bytes at offset[i] of the key. m is odd, and ci comes multiplied
 * by 2^64 for each word of ki. */
typedef struct {
    uint32_t bits, offset[2], size[2];
} pqiso_scalar_spec;

typedef struct {
    const pqiso_field *field; /* must outlive the program */
    int packed;               /* one item across the lanes, rather than one a lane */
    unsigned patience;        /* with a late thread, in microseconds: see lateness.h */
    const pqiso_instruction *instructions;
    size_t length;
    const uint32_t *operands;
    size_t operand_count;
    const pqiso_routine_spec *routines;
    size_t routine_count;
    size_t constant_slots, slots; /* the first slots are written in set-up, and only then */
    const uint8_t *constants;
    size_t constant_bytes, input_bytes, output_bytes, key_bytes;
    const pqiso_scalar_spec *scalars;
    const uint64_t *numbers; /* for each scalar: m, c0, c1, addend, in as many words as p */
    size_t scalar_count;
} pqiso_program_spec;

typedef struct pqiso_program pqiso_program;

/* Checks every instruction, derives the waits between cores, and runs the set-up. Returns a
 * status. A program never changes once it is made, so any number of threads may run it. */
int pqiso_program_new(pqiso_program **program, const pqiso_program_spec *spec);
void pqiso_program_free(pqiso_program *program);

/* Runs `count` items, each with its own consecutive output, input and key. A program for one core
 * spreads the items over the threads; one for several runs each item on the threads. failed[i]
 * tells whether item i broke a requirement. Returns a status. */
int pqiso_program_run(const pqiso_program *program, unsigned threads, size_t count,
                      uint8_t *outputs, uint8_t *failed, const uint8_t *inputs,
                      const uint8_t *keys);

/* Secret integers of `size` little-endian bytes, in constant time; bound and step are public.
 * Sampling gives step * (first + r), with r uniform (to 2^-128) below a bound of size + 1 bytes.
 * Checking tells whether a key is at most `largest` and, for step > 1, a non-zero multiple of it.
 */
int pqiso_secret_sample(uint8_t *keys, size_t stride, size_t count, size_t size,
                        const uint8_t *bound, unsigned step, unsigned first);
int pqiso_secret_check(const uint8_t *key, size_t size, const uint8_t *largest, unsigned step);
