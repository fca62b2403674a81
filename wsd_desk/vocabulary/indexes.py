"""A vocabulary's indexes are made from its stored names, so they can be made again when the rules change.

A file holds the indexes of the version that built it. Any other version makes its own, once, and keeps them in the
cache. The vocabulary's file is never changed, so it keeps its fingerprint and may be read-only or in use.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.paths import home, scratch
from wsd_desk.progress import Progress
from wsd_desk.vocabulary.arrays import ArrayFile
from wsd_desk.vocabulary.terms import RULES, key_of

_LAYOUT = 2
VERSION = f"{_LAYOUT}.{RULES}"
"""Add one to `_LAYOUT` when the indexes' arrays change, and to `terms.RULES` when a name's term does."""

_FOLDER = "cache/indexes"
_POLL_SECONDS = 0.2


def existing(arrays: ArrayFile, fingerprint: str) -> ArrayFile | None:
    """Return the file with a vocabulary's indexes of this version, if there is one."""
    if arrays.header.get("indexes") == VERSION:
        return arrays
    for folder in (home, scratch):  # they differ if the data folder is read-only
        with suppress(DeskError):
            return ArrayFile(folder(_FOLDER) / _name(fingerprint))
    return None


def made(arrays: ArrayFile, fingerprint: str, write: Callable[[Path], None], progress: Progress) -> ArrayFile:
    """Have `write` make a vocabulary's indexes, unless another thread or program does so first."""
    from filelock import FileLock, Timeout

    path = scratch(_FOLDER) / _name(fingerprint)
    lock = FileLock(scratch("locks") / f"{path.name}.indexes")
    while True:
        with suppress(Timeout), lock.acquire(timeout=_POLL_SECONDS):
            if not (found := existing(arrays, fingerprint)):
                write(path)
                _delete(set(path.parent.glob(_name(fingerprint, "*"))) - {path})
            return found or ArrayFile(path)
        progress("Waiting for another program to index the vocabulary", 0, 0)


def sweep(kept: Iterable[str]) -> None:
    """Delete all indexes from the cache but those of the vocabularies with these fingerprints."""
    _delete(set(home(_FOLDER).glob("[!.]*")) - {home(_FOLDER) / _name(fingerprint) for fingerprint in kept})


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # on Windows, another program may have it open
            path.unlink()


def _name(fingerprint: str, version: str = "") -> str:
    return f"{key_of(str(fingerprint)):016x}-{version or VERSION}"  # a foreign file's fingerprint may be any text
