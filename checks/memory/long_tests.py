"""For each folder of native tests, those that only the full check runs, in pytest's -k language.

Most spend their time in a Python model, or repeat at more sizes what a shorter test does.
"""

LONG_TESTS = {
    "native": ["every_size and not portable-2 and not emulated-2 and not test_native_large"],
    "compiler": [],
    "models": [],
    "own": [],
    "fields": [],
    "sidh": [
        "sets_without_outside_vectors",
        "test_sidh_bigmont and (group_law or prime_order or twist)",
        "test_sidh_vectors and not p434 and not (p751-cln and portable)",
        "test_sidh_vectors and emulated and (esidh or edwards or tampered)",
    ],
    "mike": [
        "named_sets or outside_file or all_pairs or conjugate_pair or test_mike_commands",
        "fast-1 and (emulated or portable or threads)",
    ],
    "csidh": [
        "published_counts or one_distribution or highctidh or known_digests",
        "named_set_agrees or against_pari or rival or ctrl_c or every_curve_at_tiny",
        "reference_actions or lane_emulation_at_full_size",
        "ctidh_exchanges and not (512 and portable)",
        "every_key_on_every_curve and not ctidh",
        "dummy_steps or emulated and (reference_validation or from_pari)",
    ],
    "ecc": ["openssl and emulated and not 256"],
    "curves": [
        "every_tiny_curve or every_kernel_of_tiny or dependent_points or exactly_where",
        "interrupts or same_kernels",
    ],
    "sqisign": [
        "test_sqisign_cli or known_answer or readable or rebuilt or responses",
        "any_byte or no_signing_code or test_verdicts and (alone or portable)",
    ],
    "varieties": ["known_answers and not emulated or kani_squares or random_kernels"],
    "deuring": ["not test_deuring_rings"],
    "cssi": ["test_cssi_cli or test_cssi_statistics or keeps_to_the_budget"],
}

# Never run: instrumented code needs more stack and memory, and Dask adds no native code.
UNSUITABLE = "little_memory or leak_no_memory or 256_kib_stack or test_cssi_cluster"
