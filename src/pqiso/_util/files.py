"""Write output so that nothing is ever lost.

Everything that pqiso writes to a path goes through `write_outputs`. Unless it is forced, that
replaces only an empty file, a file that already has the new content, or a plan, table or picture
that pqiso wrote. It never replaces an input.
"""

import errno
import fcntl
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from .errors import InvalidParameters
from .own_files import written_by_pqiso

FilePath = str | os.PathLike[str]

_MAX_OWN_BYTES = 1 << 28  # a larger file is not read to see whether it is ours
_MAX_LINKS = 40  # the number of symbolic links that Linux follows


class Output(NamedTuple):
    """The bytes for one path. Only its owner can read a private file, from its first byte on."""

    path: FilePath
    data: bytes
    private: bool = False


@contextmanager
def _blamed_on(path: FilePath) -> Iterator[None]:
    """Make errors name the path that the user gave, and not a draft or a link's target."""
    try:
        yield
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None


def descriptor_of(path: FilePath) -> int | None:
    """The descriptor of this process that a path such as /dev/stdout or /dev/fd/3 stands for."""
    link = os.fspath(path)
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(link)
        link = os.path.join(os.path.realpath(folder), name)
        if found := re.fullmatch(
            rf"(?:/dev|/proc/{os.getpid()}(?:/task/\d+)?)/fd/(\d{{1,9}})", link
        ):
            return int(found[1])
        if not os.path.islink(link):
            break
        link = os.path.join(os.path.dirname(link), os.readlink(link))
    return None


def output_descriptor(path: FilePath) -> int | None:
    """The same for an output, where "-" is standard output."""
    return 1 if path == "-" else descriptor_of(path)


def same_file(path: FilePath, other: FilePath) -> bool:
    """Whether two paths name one regular file, or would once it was made."""
    if os.path.exists(path) and os.path.exists(other):
        return os.path.isfile(path) and os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)


def _status(path: FilePath) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _is_stream(path: FilePath) -> bool:
    """Whether we write into the path, rather than put a new file in its place."""
    status = _status(path)
    special = bool(status and not stat.S_ISREG(status.st_mode))
    return special or output_descriptor(path) is not None


def _hidden_beside(target: str) -> str:
    """A fresh name of fixed length, since the target's own name may be as long as names can be."""
    return os.path.join(os.path.dirname(target), f".pqiso-{os.urandom(6).hex()}.tmp")


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def _replaceable(path: FilePath, status: os.stat_result, data: bytes | None) -> bool:
    if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_OWN_BYTES:
        return False
    with open(path, "rb") as stream:
        old = stream.read(_MAX_OWN_BYTES)
    return old in (b"", data) or written_by_pqiso(old)


def check_output(
    path: FilePath, force: bool = False, inputs: Iterable[FilePath] = (), data: bytes | None = None
) -> None:
    """Raise the error that writing `data` to `path` would raise. Call it before long work.

    Among the `inputs`, "-" is standard input.
    """
    if not isinstance(path, str | os.PathLike):
        raise InvalidParameters(f"a path must be a string or a Path, not {type(path).__name__}")
    if not (name := os.fspath(path)) or "\0" in name:
        raise InvalidParameters(f"{name!r} cannot be the name of a file")
    with _blamed_on(path):
        if (descriptor := output_descriptor(path)) is not None:
            if path == "-":
                return
            if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                raise OSError(errno.EBADF, "it is not open for writing")
            return
        status = _status(path)
        if name.endswith(os.sep) or (status and stat.S_ISDIR(status.st_mode)):
            raise OSError(errno.EISDIR, "it is a directory")
        if status and any(same_file(path, "/dev/stdin" if i == "-" else i) for i in inputs):
            raise InvalidParameters(f"{name} is also an input, so write to another file")
        stored = status and (stat.S_ISREG(status.st_mode) or stat.S_ISBLK(status.st_mode))
        if status and stored and not force and not _replaceable(path, status, data):
            raise InvalidParameters(
                f"{name}: already exists; --force (in Python, force=True) overwrites it"
            )
        if _is_stream(path):
            if not os.access(path, os.W_OK):  # opening a named pipe would wait for its reader
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            return
        probe = _hidden_beside(os.path.realpath(path))
        if not os.path.isdir(os.path.dirname(probe)):
            raise OSError(errno.ENOENT, "its directory is missing")
        try:
            os.close(os.open(probe, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        finally:
            _remove(probe)


def _keep_private(descriptor: int) -> None:
    """A shell makes the file of `> key` readable by everyone."""
    mode = os.fstat(descriptor).st_mode
    if stat.S_ISREG(mode) and mode & 0o077:
        os.fchmod(descriptor, mode & 0o700)


def _write_into(output: Output) -> None:
    descriptor = output_descriptor(output.path)
    if descriptor in (1, 2) and (printed := (sys.stdout, sys.stderr)[descriptor - 1]):
        printed.flush()
    if output.private and descriptor is not None:
        _keep_private(descriptor)
    if output.path == "-":
        sys.stdout.buffer.write(output.data)
        sys.stdout.buffer.flush()
        return
    # Opening /dev/stdout anew would lose the position, and the append mode, that the shell gave it.
    opened = os.open(output.path, os.O_WRONLY) if descriptor is None else os.dup(descriptor)
    with open(opened, "wb") as stream:
        stream.write(output.data)


def _write_draft(draft: str, output: Output) -> None:
    """Write a new file with the mode and the owner of the one that it will replace."""
    old = _status(output.path)
    mode = 0o600 if output.private or old else 0o666
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
        if old:
            for owner, group in (-1, old.st_gid), (old.st_uid, -1):
                with suppress(OSError):  # only root may give a file away
                    os.fchown(stream.fileno(), owner, group)
            os.fchmod(stream.fileno(), old.st_mode & (0o600 if output.private else 0o777))
        stream.write(output.data)
        stream.flush()
        os.fsync(stream.fileno())


def write_outputs(outputs: Sequence[Output], force: bool = False) -> None:
    """Write all of the files, or leave all of them as they were.

    A regular file is replaced in one step, so a crash never leaves a part of one, and it keeps its
    mode. Pipes, devices and inherited descriptors are written into, before any file changes.
    """
    for output in outputs:
        check_output(output.path, force, data=output.data)
    streams = [output for output in outputs if _is_stream(output.path)]
    files = {os.path.realpath(output.path): output for output in outputs if output not in streams}
    drafts = {target: _hidden_beside(target) for target in files}
    new = {target for target in files if not os.path.exists(target)}
    with ExitStack() as tidy, ExitStack() as undo:
        for target, output in files.items():
            tidy.callback(_remove, drafts[target])
            with _blamed_on(output.path):
                _write_draft(drafts[target], output)
        for output in streams:
            with _blamed_on(output.path):
                _write_into(output)
        backups = []
        for target, output in files.items():
            with _blamed_on(output.path):
                if target in new and (not force or len(files) > 1):
                    # This fails if another process has made the file since we checked.
                    os.close(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
                    undo.callback(_remove, target)
                elif len(files) > 1:
                    backups.append(_hidden_beside(target))
                    os.replace(target, backups[-1])
                    undo.callback(os.replace, backups[-1], target)
                os.replace(drafts[target], target)
        undo.pop_all()
        for backup in backups:
            _remove(backup)


def write_output(
    path: FilePath, data: bytes, *, private: bool = False, force: bool = False
) -> None:
    """Write one file, as `write_outputs` does."""
    write_outputs([Output(path, data, private)], force)
