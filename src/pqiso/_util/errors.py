"""The exceptions and warnings that the whole package shares."""

import sys
import warnings

_issued: set[str] = set()


class PqisoError(Exception):
    """Base class of every error that pqiso raises on purpose."""


class InvalidKey(PqisoError, ValueError):
    """A key, ciphertext or message is malformed, or belongs to something else."""


class InvalidSignature(PqisoError, ValueError):
    """A signature is not valid for the public key and the message."""


class InvalidParameters(PqisoError, ValueError):
    """A parameter set, name or option is unknown or unusable."""


class InvalidStrategy(PqisoError, ValueError):
    """A strategy, or the costs that should produce one, is malformed."""


class BrokenSchemeWarning(UserWarning):
    """The scheme in use has a practical key-recovery attack."""


class WeakKeyWarning(UserWarning):
    """A key was generated for a set of your own that is smaller than every named one."""


class NoAuxiliaryIsogeny(InvalidParameters):
    """The attack on SIDH has no auxiliary isogeny for a parameter set, within its limit."""


def warn_once(message: str, category: type[Warning]) -> None:
    """A process hears each message once, blamed on the user's own line."""
    if message in _issued:
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("pqiso."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
    _issued.add(message)  # afterwards, so that a warning which is an error is raised every time
