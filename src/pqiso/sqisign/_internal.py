"""What the build and the commands use of SQIsign, beyond its public names."""

from ._formats import VERSION_2_HINT, VERSION_2_PUBLIC_KEYS, VERSION_2_SIGNATURES
from ._programs import named_programs

__all__ = ["VERSION_2_HINT", "VERSION_2_PUBLIC_KEYS", "VERSION_2_SIGNATURES", "named_programs"]
