"""SIKE key encapsulation, on any SIDH or eSIDH parameter set.

Broken in 2022: for research, teaching and benchmarks only. `method` chooses the form of Bob's eSIDH
chain, as in `pqiso.sidh`.
"""

from ._util.public import publish as _publish
from .sidh._sike import PrivateKey, PublicKey, decapsulate_many, encapsulate_many, generate_many
from .sidh._sike import unpickled as _unpickled

__all__ = ["PrivateKey", "PublicKey", "decapsulate_many", "encapsulate_many", "generate_many"]

_unpickled.__module__, _unpickled.__qualname__ = __name__, "_unpickled"  # as pickles name it
_publish(globals())
