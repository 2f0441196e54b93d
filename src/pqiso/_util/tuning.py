"""The constants that steer planning and the choice of methods, each with the measurement behind it.

They change how fast a program is, and never what it computes. Costs are in products of Fp2.
"""

# A square, a sum and an inversion, in products of the same field. They were measured on `adx` and
# in `ifma` batches: Fp2 at p434 and p751, and Fp at 318 and 764 bits. Tables are by the degree.
FIELD_COSTS = {1: (0.85, 0.12, 130.0), 2: (0.67, 0.07, 45.0)}
PRODUCTS_IN_ONE_OF_FP2 = {1: 3.0, 2: 1.0}

# The next three are in products of Fp2 on `adx`. The first is for taking one bundle out of the
# lanes, or putting one back, around a routine that has no packed form.
UNPACKING_COST = 5.0
# A packed step on `ifma`, and each further term of its operands.
PACKED_STEP_COSTS = {
    "GATHER": 0.04,
    "SQUARE4": 0.72,
    "MUL2": 0.72,
    "MUL4": 1.08,
    "REDUCE": 0.72,
    "SQUARE8": 0.6,
    "MUL8": 0.72,
}
PACKED_TERM_COST = 0.03

# Over Fp2, the packer groups this many products at once, exactly. Our largest fused routine has 26.
PACKING_WINDOW = 28
# A longer routine is not packed, since packing it would take a good part of a second.
MOST_PACKED_PRODUCTS = {1: 4000, 2: 600}
MOST_PACKED_SUMS = 12_000
# An evaluation of this size gains nothing from the lanes that another routine leaves idle.
PRODUCTS_THAT_FILL_THE_LANES = 32
# With a prime of one word, a scalar product is as quick as a packed step.
LEAST_PACKED_BITS = 65
# The costs of packed steps are for a field with this `lanes_cost`, which is that of `ifma`.
PACKED_COSTS_LANES_COST = 2.0

# A user's chain carries this many points along. More fill the lanes in a batch afterwards.
MOST_CARRIED_POINTS = 8
# A theta chain carries this many, which is six points with their signs. Recording its steps for
# more takes about as long as running it THETA_RERUNS times, at 5 * 2^248 - 1 on `ifma`.
MOST_CARRIED_THETA_POINTS, THETA_RERUNS = 13, 30
# A chain that meets products is examined this many steps ahead, and again once fewer than the
# second number are left. That is cheap beside a chain of 126 steps, and a start is seldom longer.
THETA_LOOKAHEAD, LEAST_THETA_LOOKAHEAD = 14, 4
# Up to this many steps after the last product get a program of their own, which takes a few
# milliseconds to lower. The other steps then share a program with those of other kernels.
THETA_OPENING = 16
# A chain of this length or more keeps those steps' generators, at a cost of about one per cent.
LEAST_STEPS_TO_LOOK_AHEAD = 200

# In a packed program, an evaluation may wait this many isogenies for idle lanes to run in. On
# several cores, waiting undoes the balance that the schedule found.
PATIENCE, SHARED_PATIENCE = 32, 2

# A hand-over takes about 0.4 us, and an Fp2 product 1.5 ns for each pair of limbs. A packed
# point spans more cache lines; its factor is the one that gave the fastest plans on two cores.
SYNC_LIMB_PRODUCTS = 260
PACKED_SYNC_FACTOR = 4
# A slot that another core has read is reused only after this many others, so that its writer
# seldom has to wait for that reader.
REUSE_DISTANCE = 24

# Below these sizes, the hand-overs of one chain cost more than a second thread saves. SIDH's
# ladders run beside its chains, so it gains from LEAST_THREADED_BITS on, even when it is packed.
LEAST_THREADED_STEPS = 32
LEAST_THREADED_BITS = 320
LEAST_THREADED_PACKED_BITS = 1024
MOST_THREADS_A_CHAIN = 8
# Those sizes hold while the generators take up this many elements of Fp, as in dimension two. Wider
# ones go to cores of their own, and then only kernels and constants are handed over. That gains at
# smaller primes, packed too (1.3 times at 318 bits), and needs no PACKED_SYNC_FACTOR.
NARROW_NODE = 16
# A thread that the system has put aside for longer than this stops its team (executor/lateness.h).
# Waking a thread takes up to 0.2 ms, and the system's time slices last 3 ms or more.
LATE_MICROSECONDS = 1000
# The planner's `effort` for a schedule that a call waits for: a few hundredths of a second.
EFFORT_ON_DEMAND = 0.01

# Reducing the key and copying points before a ladder, and one constant-time look-up in a comb.
LADDER_START_COST = 3.0
TABLE_LOOKUP_COST = 0.6

# A native call should end within a tenth of a second, so that Ctrl-C gets through. This many
# products of one pair of limbs take about that long in portable C.
LIMB_PRODUCTS_A_CALL = 20_000_000

# `Curve.isogeny` plans a run of steps at a time: in quadratic time if they are alike, else cubic.
LONGEST_UNIFORM_RUN, LONGEST_MIXED_RUN, SHORTEST_UNIFORM_RUN = 2048, 200, 16
# A packed evaluation fills the lanes with two points. Packing pays from this many steps on.
PACKED_POINTS, SHORTEST_PACKED_RUN = 2, 4
# Larger values fill the lanes alone, so ladders do not share them.
MOST_BITS_FOR_LADDER_LANES = 1024
# For a logarithm of an order below this size, the curve's own group is quicker than pairings.
LEAST_PAIRED_BITS = 24
# Pairings with this many points cost about as much as the search on the curve.
MOST_PAIRING_HELPERS = 10
# A Jacobian doubling takes about this share of the products of a sum.
DOUBLING_SHARE = 0.7
# So many x-only points ride along with `Curve.isogeny`; more go faster in a push of their own.
MOST_CARRIED_X_POINTS = 4
# From so many points on, a push is a batch: it takes every core, and reports its progress.
LEAST_BATCHED_POINTS = 64
# Finding a Montgomery form costs about as much as it saves in this many long native calls, or in
# one isogeny of this degree.
CALLS_WORTH_A_MONTGOMERY_FORM, DEGREE_WORTH_A_MONTGOMERY_FORM = 24, 1 << 16
# From here on, three products and their sums cost gmpy2 less than four products.
KARATSUBA_BITS = 1024

# In a chain from four curves, fewer generic steps are not worth a program of their own.
SHORTEST_GENERIC_STRETCH = 6
# Its points pass so many recorded steps in one call, and so many singular ones between widenings.
LONGEST_THETA_PUSH, SINGULAR_STEPS_A_WIDENING = 32, 4
# A doubling on the curves of the class group action, beside one on a variety: direct, and packed.
FIRST_COLUMN_SHARES = 0.4, 0.55
