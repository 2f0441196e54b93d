"""The constants that steer planning and the choice of methods, each with the measurement behind it.

They change how long a result takes, or which of several right plans is found. Costs are in products
of Fp2, unless a comment gives another unit.
"""

# ---- Routines and programs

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

# ---- Native calls and batches

# Spread over the lanes, one item reaches this share of a batch's speed. The keys are the back end's
# width. Formulas on one curve leave more lanes idle than theta chains and CSIDH do, which matters
# where lanes gain little. These were measured on SIKE, (2,2)-chains and CTIDH.
SPREAD_SHARES = {8: {"curve": 0.5, "wide": 0.5}, 4: {"curve": 0.72, "wide": 0.8}}
# Below this size, one item on four lanes spends half of its time waiting or moving digits.
LEAST_BUSY_BITS = 200
# What a field step counts for, beside a typical instruction of about ten products.
STEP_WORK = {"MUL": 0.1, "SQR": 0.07, "INV": 4.5, "SQRT": 50, "RESIDUE_SQRT": 50, "ROOT": 200}
SUM_WORK = 0.01
# In products times squared limbs. Below it a call takes at most about half a second in portable C.
# A helper thread has to start an OpenMP team of its own, which costs a shorter call all its gain.
LONG_WORK = 50_000_000
# The system may take some time slices to spread that team out, so it may be this much later.
LONG_PATIENCE = 12
# A call that is expected to end sooner than this simply runs.
SHORT_SECONDS = 0.3
# The chunks of a batch grow until they take this long, or have this many items.
CHUNK_SECONDS, LARGEST_CHUNK = 0.1, 4096
# A native call should end within a tenth of a second, so that Ctrl-C gets through. This many
# products of one pair of limbs take about that long in portable C.
LIMB_PRODUCTS_A_CALL = 20_000_000
# A call of CSIDH's batch takes this many steps of each degree, for the same reason.
CSIDH_STEPS_A_CALL = 16
RICHELOT_STEPS_A_CALL = 1024

# ---- Curves and their isogenies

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
# On a curve that only PARI could count, we take roots of polynomials of up to this degree instead.
LARGEST_SOLVED_DEGREE = 4096
# Elkies's formulas fail on an uncounted curve only if it has endomorphisms of small degree, and
# PARI counts such curves quickly. From this degree on, that beats factoring.
DEGREE_WORTH_COUNTING = 17
# A composition of sums of maps is multiplied out while it has at most so many terms.
MOST_SUM_TERMS = 16
# The edges of an isogeny graph are found for so many vertices with one product of matrices.
GRAPH_ROWS_AT_ONCE = 128

# ---- Higher dimensions and ideals

# In a chain from four curves, fewer generic steps are not worth a program of their own.
SHORTEST_GENERIC_STRETCH = 6
# Its points pass so many recorded steps in one call, and so many singular ones between widenings.
LONGEST_THETA_PUSH, SINGULAR_STEPS_A_WIDENING = 32, 4
# A doubling on the curves of the class group action, beside one on a variety: direct, and packed.
FIRST_COLUMN_SHARES = 0.4, 0.55
# So many 2-isogenies, each of which takes a square root, cost less than one of its chains.
MOST_RADICAL_STEPS = 64
# It splits a class into one more part after so many failed attempts.
FAILURES_WORTH_A_CHAIN = 12
# In microseconds: the longest time for which Velu's formulas are preferred to a chain in dimension
# two, the time to sieve one value, and that of the prime powers which the sieve always admits.
LONGEST_VELU_TIME, SIEVE_TIME, ADMITTED_TIME = 2000, 0.004, 4000
# An ideal's own isogeny can be evaluated everywhere. Any other may need a second one for that.
OWN_ISOGENY_ADVANTAGE = 4
# The search for a path between two curves extends this many nodes in one call.
PATH_NODES_AT_ONCE = 1 << 15

# ---- The attacks on CSSI

PRODUCTS_A_SLICE = 2**21  # on each thread, in a field of two limbs
CELLS_A_SLICE = 2**21
PRODUCTS_A_SEARCHED_LEAF = 40
PRODUCTS_A_THREAD = 2**15  # less work than this does not repay waking a thread
CLUSTER_TASK_SECONDS = 0.5  # long beside the scheduler's delay, short beside a lost worker's cost

# ---- The planners. A step is one comparison of a dynamic programme.

PLAIN_PROGRAMME_STEPS = 1_500_000  # so many run in plain Python, and more are worth loading numpy
LONGEST_HEAD, MOST_HEADED_STEPS = 8, 60_000_000  # of a chain's unlike first steps: a few seconds
AFFORDABLE_STEPS = 200_000_000  # for the lock-step plan that starts and bounds a schedule
MOST_WEIGHED_LEAVES = 500  # the bound that weighs work against path takes about two seconds there
TRADEOFF_WEIGHTS = ((0.87, 6), (0.77, 2), (0.7, 3), (0.6, 2))  # of the work, each with its passes
TRADEOFF_BISECTIONS = 5
PRICE_BISECTIONS = 16  # on the price of a bit of key space, for CTIDH's batches
# A free core prefers a point that it holds to one whose path is longer by up to this many
# synchronisation costs. Moving a point costs a real core a cache miss, even after the delay.
STICKINESS = 4

# The exact search for the schedules of short chains.
VISITS_PER_EFFORT = 3_600_000  # divided by the cores, since more of them make each visit slower
TAIL_SHARE = 0.6  # of the budget, for the shorter chains that give bounds
FIRST_BEAM_WIDTH, BEAM_WIDENING = 8, 5

# The local search for other schedules.
OPERATIONS_PER_EFFORT = 1_200_000
PASSES_PER_LEAF = 25  # a small problem has few plans worth trying
# A quick search only nudges rows. Effort beyond it also reshapes subtrees, and counts for more.
QUICK_EFFORT, RESHAPING_BUDGET, RESHAPING_SHARE = 0.1, 1.6, 0.9
LARGEST_CANDIDATE, LARGEST_CAPPED_TABLE = 400_000, 50_000_000
SHAPE_PASSES, SHAPE_SHARE = 60, 0.7  # the shape gets no more passes, and no more of the budget
# A subtree is regrown for the true ratio of the costs times one of these. Dearer multiplications
# give shorter paths.
RATIO_FACTORS = (0.75, 0.87, 1, 1.15, 1.3, 1.5, 1.75, 2, 2.3)
# Tuned on chains of 186 and 239 leaves, for 2 to 8 cores. TOLERANCE and HEAT are in units of
# (multiplication + evaluation) / cores.
PATH_WEIGHT = 0.5  # of the critical path in an estimate, against the work per core
TOLERANCE = 0.15  # by how much an estimate may rise for a move to be tried
PROPOSALS = 30  # moves screened for each one tried, at most
RESHAPING_TOLERANCE, RESHAPING_PROPOSALS = 1, 6
HEAT, RESHAPING_HEAT = 0.2, 0.05  # the largest setback accepted, at the start

# ---- The C core, for which the build writes these into tuning.h

CORE = {
    # Below this many limbs, Karatsuba's additions cost more than the products that they save.
    "KARATSUBA_LIMBS": 40,
    # Up to 1,024 bits, the conversions and carries of one striped product cost more than it gains.
    "STRIPED_LEAST_LIMBS": 17,
    # Below this size, a square that is reduced afterwards takes longer than an interleaved product.
    "LEAST_SQUARED_DIGITS": 6,
    # With fewer limbs, a Hadamard transform of four elements goes by ordinary sums, and has no
    # assembly. At four limbs, its estimates slowed a theta chain in dimension two by 8%.
    "LEAST_SMALL_TRANSFORM_LIMBS": 8,
    # With more products of digits, a kernel of `avx2` outgrows the cache of decoded instructions.
    "MOST_CACHED_QUAD_PRODUCTS": 500,
    # Up to this size, a non-residue multiplies by at most four sums, which beat a product.
    "LARGEST_SMALL_NON_RESIDUE": 8,
    # The sliding window of a power, whose table is on the stack.
    "WIDEST_POWER_WINDOW": 5,
    "POWER_TABLE_BYTES": 32768,
    # For the power in an odd isogeny, a wider window seldom repays its table at any degree.
    "NARROWEST_ODD_WINDOW": 2,
    "WIDEST_ODD_WINDOW": 4,
    # From this degree on, y comes from square-root Velu over the tangent ring. Its elements are
    # twice as large and stay on the stack, so lanes serve it only up to half their usual size.
    "LEAST_TANGENT_DEGREE": 500,
    # The points of a push's task stay in the cache while it rebuilds each isogeny once for all.
    "MOST_GROUPS_A_TASK": 64,
    # A larger digit of a logarithm takes baby and giant steps, so many to one inversion.
    "LARGEST_SCANNED_RADIX": 64,
    "LOG_BATCH": 64,
    # With fewer CSIDH keys than this, spreading each over the lanes beats giving each a lane.
    "FEWEST_SIDE_BY_SIDE": 5,
    "FEWEST_ON_QUADS": 7,
    # From this many on, doublings on lanes repay the inversion that lets them leave the ladder.
    "FEWEST_SEPARATE_DOUBLINGS": 128,
    # CSIDH's strategy pushes about this many points through an isogeny.
    "TYPICAL_POINTS": 3,
    # In an attack, so many leaves of walks, or fractions of a descent, share one inversion.
    "CSSI_BATCH": 64,
    "CSSI_PENDING": 128,
    # How much of an attack a thread takes at once, and how far ahead it fetches the table's cells.
    "BATCHES_A_TASK": 4,
    "TRAILS_A_CLAIM": 32,
    "PRINTS_A_TASK": 8192,
    "PREFETCH_AHEAD": 16,
    # About ten microseconds: longer than any one curve operation that is worth waiting for.
    "SPINS_BEFORE_YIELD": 500,
    # A thread asks whether it is late after this many instructions, and after each wait.
    "INSTRUCTIONS_A_LOOK": 32,
    # A rest from teams lasts this many times the patience: four times as long after each late team,
    # and half as long after each that kept time. So one mishap costs little, and on a machine that
    # stays busy a team is tried once a second, for a few of the system's time slices.
    "SHORTEST_REST": 1,
    "LONGEST_REST": 1024,
}
