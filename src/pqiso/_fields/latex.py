"""LaTeX for Jupyter. Long numbers lose their middle digits there; `repr` keeps them all."""

from collections.abc import Iterable, Sequence

from gmpy2 import digits

from .._util.primes import valuation

_MOST_DIGITS, _KEPT_DIGITS = 20, 6


def latex_integer(n: int) -> str:
    """A non-negative integer."""
    if n >> 32 and n.bit_count() == 1:
        return f"2^{{{n.bit_length() - 1}}}"
    if n < 10**_MOST_DIGITS:
        return str(n)
    text = digits(n)  # Python refuses to print more than 4,300 digits
    return rf"{text[:_KEPT_DIGITS]}\ldots{text[-_KEPT_DIGITS:]}"


def _prime(p: int) -> str:
    twos = valuation(p + 1, 2)
    if twos < 32 or (cofactor := (p + 1) >> twos) >> 32:
        return latex_integer(p)
    return rf"{cofactor} \cdot " * (cofactor > 1) + f"2^{{{twos}}} - 1"


def _power(base: str, exponent: int) -> str:
    return base + ("" if exponent == 1 else f"^{exponent}" if exponent < 10 else f"^{{{exponent}}}")


def latex_field(p: int, degree: int) -> str:
    """The symbol of the field with p^degree elements."""
    base = _prime(p)
    size = _power(base if degree == 1 or base.isdigit() else f"({base})", degree)
    return rf"\mathbb{{F}}_{{{size}}}"


def latex_sum(terms: Iterable[tuple[str, str]]) -> str:
    """A sum of coefficients times monomials, without the zeros and ones."""
    written = []
    for coefficient, monomial in terms:
        if monomial and coefficient == "1":
            written.append(monomial)
        elif monomial and " + " in coefficient:
            written.append(f"({coefficient}){monomial}")
        elif coefficient != "0":
            written.append(coefficient + monomial)
    return " + ".join(written) or "0"


def latex_polynomial(coefficients: Sequence[int], letter: str) -> str:
    """A polynomial, from its constant term up."""
    return latex_sum(
        (latex_integer(c), _power(letter, k) if k else "") for k, c in enumerate(coefficients)
    )
