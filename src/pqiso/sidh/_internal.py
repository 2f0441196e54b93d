"""What the build and the commands use of SIDH, beyond its public names."""

from .._compiler.builder import Builder
from .._compiler.layout import Layout
from ..params._sidh import Parameters
from ._computation import EXCHANGE, PUBLIC_KEY, Computation
from ._plans import Task, search
from ._programs import encapsulation, named_programs
from ._recover import MAX_GUESSES
from ._writing import write

__all__ = ["MAX_GUESSES", "Task", "named_programs", "search", "write_sike"]


def write_sike(parameters: Parameters, layout: Layout) -> list[Builder]:
    """The programs of one key generation, one decapsulation and one encapsulation."""
    steps = ("bob", PUBLIC_KEY), ("bob", EXCHANGE), ("alice", PUBLIC_KEY)
    jobs = *(Computation(parameters, *step) for step in steps), *encapsulation(parameters, layout)
    return [write(job, layout) for job in jobs]
