"""What the build and the commands use of MIKE, beyond its public names."""

from ._plans import chain
from ._programs import named_programs

__all__ = ["chain", "named_programs"]
