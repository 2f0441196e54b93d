import pickle
import subprocess
import sys

import pytest

from pqiso import InvalidParameters, formulas
from pqiso.formulas import Cost
from pqiso.formulas._scalars import naf_digits
from pqiso.testing._oracle.fields import Fp2

COSTS = {
    "montgomery.xdbl": "4M+2S+4a",
    "montgomery.xadd": "4M+2S+6a",
    "montgomery.xdbladd": "7M+4S+8a",
    "montgomery.xadd_fixed": "3M+2S+4a",
    "montgomery.xtpl": "7M+5S+10a",
    "montgomery.xqpl": "10M+7S+13a",
    "montgomery.isogeny2": "2S+3a",
    "montgomery.eval2": "4M+4a",
    "montgomery.isogeny3": "2M+3S+11a",
    "montgomery.eval3": "4M+2S+4a",
    "montgomery.isogeny4": "4S+4a",
    "montgomery.eval4": "6M+2S+6a",
    "paired.eval4": "6M+2S+8a",
    "montgomery.isogeny5": "10M+8S+8a",
    "montgomery.eval5": "8M+2S+6a",
    "montgomery.shared_inversion": "1I+6M",
    "edwards.ydbl": "5M+2S+5a",
    "edwards.ydbladd": "13M+4S+7a",
    "edwards.ytpl": "7M+5S+10a",
    "edwards.isogeny4_and_eval": "6M+6S+11a",
    "hybrid.eval3": "4M+2S+4a",
    "hybrid.eval4": "6M+2S+5a",
    "edwards_w.wdbl": "4M+2S+4a",
    "edwards_w.wtpl": "7M+5S+10a",
    "edwards_w.sample": "3M+1S+2a",
    "cln.xdbladd": "6M+4S+8a",
    "cln.xtpl": "8M+4S+8a",
    "cln.isogeny3": "3M+3S+8a",
    "cln.eval3": "6M+2S+2a",
    "cln.isogeny4": "5S+7a",
}


@pytest.mark.parametrize("name", COSTS)
def test_cost(name):
    assert str(formulas.get(name).cost) == COSTS[name]


@pytest.mark.parametrize("ell", [9, 11, 13, 15, 31, 353, 587])
def test_odd_degree_costs_are_those_of_the_thesis(ell):
    def counted(name):
        cost = formulas.cost(name, ell=ell)
        return cost.M, cost.S

    def shape(digits):
        return sum(map(abs, digits)), len(digits)

    s, k, extra = ell // 2, ell // 8, ell % 8 != 1
    assert counted("montgomery.kernel_points") == (4 * (s - 1), 2 * (s - 1))
    assert counted("edwards.eval_odd") == counted("edwards_w.eval_odd") == (4 * s, 2)
    assert counted("montgomery.codomain_onuki_takagi") == (5 * s - 1, 2)
    for method, (weight, length), offset in [
        ("binary", (ell.bit_count(), ell.bit_length()), -1),
        ("naf", shape(naf_digits(ell)), -1),
        ("div8", (k.bit_count(), k.bit_length()), extra),
        ("div8naf", shape(naf_digits(k)), extra),
    ]:
        assert counted(f"edwards.codomain_{method}") == (2 * (s + weight + offset), 2 * length + 4)


def test_naf_of_the_thesis():
    assert naf_digits(353) == [1, 0, -1, 0, -1, 0, 0, 0, 0, 1]


def test_every_entry_is_described_counted_and_picklable():
    for name in formulas.names():
        formula = formulas.get(name)
        assert formula.source and formula.description, name
        assert formula.cost != Cost(), name
        assert pickle.loads(pickle.dumps(formula)) is formula


def test_signs_are_those_of_sike():
    F = Fp2(2**61 - 1)
    X, Z, XK, ZK = F(3, 14), F(15, 9), F(26, 5), F(35, 8)
    u, v, s, t = X * XK - Z * ZK, X * ZK - Z * XK, XK**2 + ZK**2, 2 * XK * ZK
    for degree, curve, image in [
        (2, (ZK**2 - XK**2) / ZK**2, X * u / (Z * v)),
        (4, (XK / ZK) ** 4, X * (s * X - t * Z) * u**2 / (Z * (s * Z - t * X) * v**2)),
    ]:
        A24p, C24, *constants = formulas.get(f"montgomery.isogeny{degree}")(XK, ZK)
        top, bottom = formulas.get(f"montgomery.eval{degree}")(X, Z, *constants)
        assert (A24p / C24, top / bottom) == (curve, image)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: formulas.get("montgomery.xdbI"), "did you mean montgomery.xdbl"),
        (lambda: formulas.get("xqpl"), "did you mean montgomery.xqpl"),
        (lambda: formulas.get(3), "must be a string"),
        (lambda: formulas.cost("montgomery.xdbl", ell=3), "no size 'ell'"),
        (lambda: formulas.cost("edwards.eval_odd", ell=4), "must be odd"),
        (lambda: formulas.cost("edwards.kernel_points", ell=10**9 + 1), "at most 100001"),
        (lambda: formulas.cost("montgomery.ladder3", k=-1), "at least 0"),
        (lambda: formulas.cost(lambda x: x if x == 0 else -x), "straight-line"),
        (lambda: formulas.cost(lambda x: x, n=2), "no argument 'n'"),
        (lambda: formulas.cost(lambda x: x, like="montgomery.xdbl"), r"must take \(X, Z, A24p"),
        (lambda: formulas.cost(7), "expected a formula"),
        (lambda: formulas.trace("montgomery.xdbl").depth(0), "at least 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InvalidParameters, match=message):
        call()


def test_the_catalogue_needs_only_the_standard_library():
    script = (
        "import sys; from pqiso import formulas\n"
        "[formulas.get(name).cost for name in formulas.names()]\n"
        "print([m for m in ('numpy', 'networkx', 'hypothesis', 'cffi', 'pqiso._native._core') "
        "if m in sys.modules])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.mark.parametrize("name", [name for name in formulas.names() if formulas.get(name).sizes])
def test_sizes_take_any_integer_and_no_huge_one(name):
    formula = formulas.get(name)
    assert formulas.cost(name, **{k: Index(v) for k, v in formula.sizes.items()}) == formula.cost
    for size in formula.sizes.keys() - {"a"}:
        with pytest.raises(InvalidParameters, match="at most"):
            formulas.cost(name, **{size: 3**20000})
        with pytest.raises(InvalidParameters, match="must be an integer"):
            formulas.cost(name, **{size: 7.0})


def test_a_call_takes_any_integer_for_its_scalar():
    ladder = formulas.get("montgomery.ladder")
    assert ladder(3, 1, 8, 4, Index(5)) == ladder(3, 1, 8, 4, k=Index(5)) == ladder(3, 1, 8, 4, 5)
    with pytest.raises(InvalidParameters, match="from 3 to"):
        formulas.get("chains.multiply")(3, 1, 8, 4, 10**12 + 1)


@pytest.mark.parametrize(
    ("name", "constants", "counts"),
    [
        ("twisted_double", ["root"], (2, 5, 2)),
        ("twisted_add", [], (9, 2, 0)),
        ("semisplit_double", ["s_inverse"], (2, 5, 2)),
        ("semisplit_add", [], (7, 2, 0)),
        ("ladder_step", ["t", "e"], (4, 4, 3)),
    ],
)
def test_the_mu4_law_has_the_costs_of_table_2_1(name, constants, counts):
    cost = formulas.cost(f"mu4.{name}", curve_constants=constants)
    assert counts == (cost.M, cost.S, cost.C)
