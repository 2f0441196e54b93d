"""SIDH and eSIDH key exchange. Broken in 2022: for research, teaching and benchmarks only."""

from .._util.errors import NoAuxiliaryIsogeny
from .._util.public import publish as _publish
from ..params import _sidh
from ..params._sidh import NAMES, Parameters
from ._batches import exchange_many, generate_many, public_key_many
from ._bigmont import BigMontPrivateKey, BigMontPublicKey
from ._keys import PrivateKey, PublicKey
from ._recover import recover_key

__all__ = [
    "NAMES",
    "BigMontPrivateKey",
    "BigMontPublicKey",
    "NoAuxiliaryIsogeny",
    "Parameters",
    "PrivateKey",
    "PublicKey",
    "exchange_many",
    "generate_many",
    "public_key_many",
    "recover_key",
]

_publish(globals(), named_parameters=_sidh.named_set, parameters=_sidh.from_record)
