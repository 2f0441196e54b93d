"""Keep a long native CSIDH call open to Ctrl-C, and report its progress."""

from collections.abc import Callable

from .._util import tuning
from .._util.batch import reporter
from .core import Pointer, ffi, lib
from .waiting import on_thread

Report = Callable[[int, int], object]


def watched(
    call: Callable[[Pointer], int], seconds: float, total: int | None, progress: Report | str
) -> int:
    """The status of `call(watch)`, which takes at most about `seconds` and counts to `total`.

    `progress` receives (done, total), or is the label of a bar on a terminal.
    """
    if seconds < tuning.SHORT_SECONDS:
        return call(ffi.NULL)
    watch = ffi.new("pqiso_csidh_watch *")
    given, label = (None, progress) if isinstance(progress, str) else (progress, "")
    with reporter(given, label) as report:
        return on_thread(
            lambda: call(watch),
            stop=lambda: lib.pqiso_csidh_stop(watch),
            meanwhile=lambda: report(lib.pqiso_csidh_progress(watch), total),
        )
