"""Let Ctrl-C through while a long native call runs.

Python handles a signal only in the main thread, and only between bytecodes. So the main thread
waits, while a helper thread makes the call without the interpreter's lock.
"""

from collections.abc import Callable
from typing import TypeVar

from .._util import tuning
from .._util.batch import ticker
from .core import ffi, lib

T = TypeVar("T")

_POLL_SECONDS = 0.05


def on_thread(
    call: Callable[[], T],
    stop: Callable[[], object] = lambda: None,
    meanwhile: Callable[[], object] = lambda: None,
) -> T:
    """The result of `call()`. If the wait is interrupted, `stop` should make the call end soon.

    `meanwhile` is called now and then during the wait, to report progress.
    """
    import threading

    if threading.current_thread() is not threading.main_thread():
        return call()
    results: list[T] = []
    errors: list[BaseException] = []
    finished = threading.Event()

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    try:
        try:
            # The thread keeps the call's buffers alive, so it is safe to leave it behind.
            threading.Thread(target=work, name="pqiso", daemon=True).start()
        except RuntimeError:  # the process may start no more threads
            work()
        while not finished.wait(_POLL_SECONDS):
            meanwhile()
    finally:
        stop()
    if errors:
        raise errors[0]
    return results[0]


def with_stop_flag(call: Callable[[], T]) -> T:
    """Run a native call on a helper thread while we await signals. Ctrl-C sets the flag that its
    loops watch, and the helper holds on to the call's arguments until they have ended."""
    flag = ffi.new("int *")

    def watched() -> T:
        lib.pqiso_stop_on(flag)
        try:
            return call()
        finally:
            lib.pqiso_stop_on(ffi.NULL)

    with ticker("computing") as tick:
        return on_thread(watched, lambda: flag.__setitem__(0, 1), tick)


def interruptibly(work: int, function: Callable[..., int], *arguments: object, keep: object) -> int:
    """The status of a native call. `keep` is whatever else owns memory that the call uses."""
    if work < tuning.LONG_WORK:
        return function(*arguments)

    def call(_kept: object = keep) -> int:
        return function(*arguments)

    return with_stop_flag(call)
