"""The Deuring correspondence: quaternions, their ideals, and the isogenies that they stand for.

Everything here takes variable time, so it leaks any secret that it is given to anyone who can
time it.
"""

from .._util.public import publish as _publish
from ._correspondence import Correspondence
from ._isogenies.maps import IdealIsogeny
from ._quaternions.algebra import QuaternionAlgebra, from_sage
from ._quaternions.elements import Quaternion
from ._quaternions.ideals import LeftIdeal, Order
from ._quaternions.special import SpecialOrder
from ._rings import curve_from_order, endomorphism_ring

__all__ = [
    "Correspondence",
    "IdealIsogeny",
    "LeftIdeal",
    "Order",
    "Quaternion",
    "QuaternionAlgebra",
    "SpecialOrder",
    "curve_from_order",
    "endomorphism_ring",
    "from_sage",
]

_publish(globals())
