"""Fields, curves, isogenies, pairings and logarithms for any prime. All of it is variable-time."""

from .._fields import (
    GF,
    FieldElement,
    FieldMismatch,
    Fp,
    Fp2,
    NoMontgomeryForm,
    NoSolution,
    NotAKernel,
    NotOnCurve,
    WrongOrder,
)
from .._util.public import publish as _publish
from .cubic_curve import CubicCurve as CubicCurve
from .curve import Curve
from .elliptic_curve import EllipticCurve
from .graph import supersingular_graph as supersingular_graph
from .group.equation import Equation as Equation
from .group.equation import equation as equation
from .group.equation import montgomery_equation as montgomery_equation
from .group.lifting import lift_basis as lift_basis
from .group.lifting import lift_beside as lift_beside
from .group.lifting import samples as samples
from .group.point import Point, XPoint
from .group.point import any_point as any_point
from .group.point import full_point as full_point
from .group.point import height as height
from .group.point import infinity as infinity
from .group.point import make_point as make_point
from .group.point import make_x_point as make_x_point
from .group.point import moved as moved
from .group.point import x_or_zero as x_or_zero
from .maps.cyclic import Cyclic
from .maps.dual import Dual
from .maps.frobenius import Frobenius, Verschiebung
from .maps.from_polynomial import FromPolynomial as FromPolynomial
from .maps.isogeny import Isogeny
from .maps.isomorphism import Isomorphism as Isomorphism
from .maps.pushing import push_in_chunks as push_in_chunks
from .maps.stage import PointwiseStage as PointwiseStage
from .maps.stage import Stage as Stage
from .maps.stage import pullback_of as pullback_of
from .maps.stage import push_all as push_all
from .maps.stage import stages_of as stages_of
from .maps.sums import Sum
from .sage import from_sage

__all__ = [
    "GF",
    "Curve",
    "EllipticCurve",
    "FieldElement",
    "FieldMismatch",
    "Fp",
    "Fp2",
    "Isogeny",
    "NoMontgomeryForm",
    "NoSolution",
    "NotAKernel",
    "NotOnCurve",
    "Point",
    "WrongOrder",
    "XPoint",
    "from_sage",
]

_publish(
    globals(),
    "pqiso",
    cyclic=Cyclic,
    dual=Dual,
    frobenius=Frobenius,
    from_polynomial=FromPolynomial,
    isomorphism=Isomorphism,
    sum=Sum,
    verschiebung=Verschiebung,
)
