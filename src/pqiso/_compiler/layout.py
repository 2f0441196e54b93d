"""How a call uses the machine: its back end, its lanes and its cores."""

from __future__ import annotations

from typing import NamedTuple

from .._native.backends import backend_named
from .._native.engine import Engine, core_count
from .._native.field import NativeField, has_openmp, native_field
from .._native.lane_choice import Work, choose
from .._native.program import PACKED_HEADROOM
from .._util import tuning


class Layout(NamedTuple):
    """`cores` share one item, and a batch has one core an item. If the layout is `packed`, one
    item fills the lanes; otherwise each lane holds an item of its own."""

    backend: str
    packed: bool
    cores: int

    @classmethod
    def for_call(cls, engine: Engine, p: int, work: Work | None = "curve") -> Layout:
        """Packed, unless the lanes lose at this prime, or `work` is None."""
        # More threads than cores would only wait for each other.
        cores = min(engine.threads, core_count()) if engine.threads > 1 and has_openmp() else 1
        return cls(*choose(engine.backend, p, 1, work), cores)

    @classmethod
    def for_batch(cls, engine: Engine, p: int, count: int, work: Work | None = "curve") -> Layout:
        return cls(*choose(engine.backend, p, -(-count // engine.batch_threads), work), 1)

    def field(self, p: int, degree: int = 2) -> NativeField:
        """Fp or Fp[i], with the spare bits that packing needs."""
        return native_field(p, degree, self.backend, PACKED_HEADROOM * self.packed)

    def for_chain(self, p: int, steps: int, node: int = tuning.NARROW_NODE) -> Layout:
        """The same, with only as many cores as can shorten a chain of that many isogenies, whose
        generators take up `node` elements of Fp."""
        least = tuning.LEAST_THREADED_BITS
        if self.packed and node <= tuning.NARROW_NODE:
            # A step on half the width takes about as long as one at twice the size.
            about = backend_named(self.backend)
            least = tuning.LEAST_THREADED_PACKED_BITS * about.width // about.lanes
        work = p.bit_length() ** 2 * max(1, node / tuning.NARROW_NODE)
        pays = steps >= tuning.LEAST_THREADED_STEPS and work >= least**2
        return self._replace(cores=min(self.cores, tuning.MOST_THREADS_A_CHAIN) if pays else 1)
