"""A vocabulary's indexes are made from its stored names, so they can be made again when the rules change.

A file holds the indexes of the version that built it. Any other version makes its own, once, and keeps them in the
cache. The vocabulary's file is never changed, so it keeps its fingerprint and may be read-only or in use.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.paths import home, scratch
from wsd_desk.progress import Progress, silent
from wsd_desk.vocabulary.arrays import ArrayFile
from wsd_desk.vocabulary.terms import RULES, key_of

_LAYOUT = 1
VERSION = f"{_LAYOUT}.{RULES}"
"""Add one to `_LAYOUT` when the indexes' arrays change, and to `terms.RULES` when a name's term does."""

_FOLDER = "indexes"
_POLL_SECONDS = 0.2

watcher: Callable[[], AbstractContextManager[Progress]] = lambda: nullcontext(silent)  # noqa: E731
"""This shows the progress of indexing that nobody asked for. A face may replace it."""


def existing(arrays: ArrayFile) -> ArrayFile | None:
    """Return the file with a vocabulary's indexes of this version, if there is one."""
    if arrays.header.get("indexes") == VERSION:
        return arrays
    for folder in (home, scratch):  # they differ if the data folder has become read-only
        with suppress(DeskError):
            return ArrayFile(folder(_FOLDER) / f"{_stem(arrays)}-{VERSION}")
    return None


def made(arrays: ArrayFile, write: Callable[[Path], None], progress: Progress) -> ArrayFile:
    """Have `write` make a vocabulary's indexes, unless another thread or program does so first."""
    from filelock import FileLock, Timeout

    lock = FileLock(scratch("locks") / f"{_stem(arrays)}.indexes")
    while True:
        with suppress(Timeout), lock.acquire(timeout=_POLL_SECONDS):
            if found := existing(arrays):
                return found
            forget(arrays)
            write(path := scratch(_FOLDER) / f"{_stem(arrays)}-{VERSION}")
            return ArrayFile(path)
        progress("Waiting for the vocabulary to be indexed", 0, 0)


def forget(arrays: ArrayFile) -> None:
    """Delete a vocabulary's indexes from the cache."""
    for path in scratch(_FOLDER).glob(f"{_stem(arrays)}-*"):
        with suppress(OSError):  # on Windows, another program may have them open
            path.unlink()


def _stem(arrays: ArrayFile) -> str:
    return f"{key_of(str(arrays.header['info'].get('fingerprint'))):016x}"  # the header may be anyone's text
