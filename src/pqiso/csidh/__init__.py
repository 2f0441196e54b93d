"""CSIDH and CTIDH: non-interactive key exchange from a class-group action.

The quantum security of CSIDH-512 is disputed, and pqiso is unaudited.
"""

from .._util.public import publish as _publish
from ..params import _csidh
from ..params._csidh import NAMES, Parameters
from ._action import action
from ._action_many import action_many
from ._batches import blind_many, exchange_many, generate_many
from ._ctidh_batches import choose_batches
from ._keys import PrivateKey, PublicKey

__all__ = [
    "NAMES",
    "Parameters",
    "PrivateKey",
    "PublicKey",
    "action",
    "action_many",
    "blind_many",
    "choose_batches",
    "exchange_many",
    "generate_many",
]

_publish(globals(), parameters=_csidh.from_record)
