"""A file or folder is written aside, synced to disk, and then moved into place."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from wsd_desk.errors import DeskError
from wsd_desk.mapped import close_stores

_PREFIX = ".wsd-desk-partial-"
_PERHAPS_OPEN = (5, 32, 1224)  # Windows: access denied, sharing violation, mapped file


@contextmanager
def atomic_write(target: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Give a path at which to make a file or folder, and move it to `target` if the block ends well.

    A failure leaves `target` as it was. What a killed process left is swept by the next write beside it.
    """
    try:
        _sweep(target.parent)
        _refuse_existing(target, overwrite)
        scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=target.parent))
        try:
            with FileLock(scratch / "lock"):
                made = scratch / "new" / target.name
                made.parent.mkdir()
                yield made
                _flush(made)
                _refuse_existing(target, overwrite)
                close_stores(target)
                _move(made, target, scratch / "old" / target.name)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise DeskError(f"{target}: cannot be written: {cause_of(error)}.") from error


def cause_of(error: OSError) -> str:
    """Say why a file cannot be replaced or removed. Windows says only "Access is denied" of one that is open."""
    cause = str(error.strerror or error).rstrip(".")
    if getattr(error, "winerror", None) in _PERHAPS_OPEN:
        return f"{cause}. If a program or an open project uses it, close that first"
    return cause


def _refuse_existing(target: Path, overwrite: bool) -> None:
    if not overwrite and target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise DeskError(f"{target} already exists. Choose another name, or ask to overwrite it.")


def _move(made: Path, target: Path, old: Path) -> None:
    if not (target.is_dir() or (made.is_dir() and target.exists())):
        made.replace(target)
        return
    old.parent.mkdir()
    target.rename(old)  # a folder cannot be replaced in one step
    try:
        made.rename(target)
    except OSError:
        old.rename(target)
        raise


def _flush(made: Path) -> None:
    if made.is_dir():
        with ThreadPoolExecutor(32) as pool:  # files synced together share the file system's commits
            list(pool.map(_flush, filter(Path.is_file, made.rglob("*"))))
    else:
        with made.open("r+b") as file:
            os.fsync(file.fileno())


def _sweep(folder: Path) -> None:
    for scratch in folder.glob(f"{_PREFIX}*"):
        if (scratch / "new").is_dir():
            with suppress(Timeout, OSError):
                with FileLock(scratch / "lock", timeout=0):
                    pass  # its writer is gone
                for old in scratch.glob("old/*"):
                    if not (folder / old.name).exists():  # killed between the two renames
                        old.rename(folder / old.name)
                shutil.rmtree(scratch)
