"""Opening the project's SQLite file safely, and saying plainly what is wrong with it."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.project import schema

WAIT_SECONDS = 3.0
"""How long to wait for another program's transaction."""

_DAMAGED = "is damaged, and was left untouched. Restore a backup of it"
_CAUSES = {
    "SQLITE_BUSY": "is locked by another program. Close that program and try again",
    "SQLITE_FULL": "cannot grow: the disk is full. Free some space and try again",
    "SQLITE_READONLY": "is read-only, or its folder is. Use Save As to work on a copy",
    "SQLITE_CANTOPEN": "cannot be opened: check that you may read it and write in its folder",
    "SQLITE_IOERR": "cannot be read or written: the disk is full, failing or disconnected",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": "is not a WSD Desk project, or " + _DAMAGED,
}


class ProjectError(DeskError):
    """The project file could not be read or written. The change at hand was not saved."""


def is_project(path: Path) -> bool:
    """Whether a path is meant as a project, by its name or its first bytes."""
    if path.suffix.lower() == ".wsd":
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(72)[68:] == schema.APPLICATION_ID.to_bytes(4)


def create(path: Path) -> None:
    """Make an empty project. Callers do so aside, and move it into place when it is complete."""
    with explained(path), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        schema.migrate(connection)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about a file into messages for its user."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]))
        if cause is None:
            raise
        raise ProjectError(f"{path} {cause}.") from error


class ProjectFile:
    """One connection, shared by threads. Every use of it is short, so a key press never waits long."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ProjectError(f"{path}: there is no such project file.")
        self.path = path
        self._identity = path.stat()
        self._lock = threading.RLock()
        self._copying = threading.Lock()
        with explained(path):
            self._connection = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw",
                uri=True,
                timeout=WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            self.rows("PRAGMA trusted_schema = OFF")
            self.rows("PRAGMA synchronous = EXTRA")
            self.version = self._checked_version()
        except BaseException:
            self._connection.close()
            raise

    def _checked_version(self) -> int:
        if self.one("PRAGMA application_id") != schema.APPLICATION_ID:
            raise ProjectError(f"{self.path} is not a WSD Desk project.")
        version: int = self.one("PRAGMA user_version")
        if version > schema.version():
            raise ProjectError(
                f"{self.path} was saved by a newer WSD Desk (format {version}; this one reads up to "
                f"{schema.version()}). Upgrade WSD Desk to open it."
            )
        objects = self.rows("SELECT type, name, rootpage FROM sqlite_schema WHERE type != 'index'")
        tables = {name for kind, name, page in objects if kind == "table" and page}
        if any(kind == "trigger" for kind, _, _ in objects) or (
            version == schema.version() and not tables >= schema.TABLES
        ):
            raise ProjectError(
                f"{self.path} has had its tables changed by another program, so it {_DAMAGED}."
            )
        return version

    def migrate(self) -> None:
        with self._lock, explained(self.path):
            schema.migrate(self._connection)
        self.version = schema.version()

    def close(self) -> None:
        with self._copying, self._lock:
            self._connection.close()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._lock, explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def one(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block is on disk when it ends, or none of it is."""
        with self._lock, explained(self.path):
            self._refuse_if_moved()
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def _refuse_if_moved(self) -> None:
        try:
            same = os.path.samestat(self._identity, self.path.stat())
        except OSError:
            same = False
        if not same:
            raise ProjectError(
                f"{self.path} was moved, deleted or replaced while it was open. "
                "Open it again, or use Save As to keep what this window holds."
            )

    def copy_to(self, target: Path, *, overwrite: bool = False) -> None:
        """Write a consistent copy, a few pages at a time so that decisions can be saved meanwhile."""
        if target.exists() and os.path.samestat(self._identity, target.stat()):
            raise DeskError(f"{target} is the open project itself. Choose another name.")
        with (
            self._copying,
            atomic_write(target, overwrite=overwrite) as made,
            explained(target),
            closing(sqlite3.connect(made)) as copy,
        ):
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            self._connection.backup(copy, pages=256, sleep=0.01)
