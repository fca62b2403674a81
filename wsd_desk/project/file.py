"""This module opens the project's SQLite file safely, and says plainly what is wrong with it."""

import os
import sqlite3
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.paths import sqlite_uri
from wsd_desk.project import schema
from wsd_desk.project.recovery import Recovery, recovery_files

OLDEST_SQLITE = (3, 34)
"""RHEL 9 has this version, so every statement must run on it."""

WAIT_SECONDS = 3.0
"""A connection waits this long for another program's transaction."""

_DAMAGED = "is damaged, and was left untouched. Restore a backup of it"
READ_ONLY = "is read-only, or its folder is. Use Save As to work on a copy"
_CAUSES = {
    "SQLITE_BUSY": "is locked by another program. Close that program and try again",
    "SQLITE_FULL": "cannot grow: the disk is full. Free some space and try again",
    "SQLITE_READONLY": READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened: check that you may read it and write in its folder",
    "SQLITE_IOERR": "cannot be read or written: the disk is full, failing or disconnected",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": "is not a WSD Desk project, or " + _DAMAGED,
}

LAST_CHECKPOINT = "SELECT seq, id FROM entries WHERE batch = '' ORDER BY seq DESC LIMIT 1"
Checkpoint = tuple[int, str]
"""The number and id of an entry that is never deleted name a state of a project. Every later state has it."""


class ProjectError(DeskError):
    """The project file could not be read or written. The change at hand was not saved."""


class ProjectLost(ProjectError):
    """The file at an open project's path is no longer that project: it was overwritten, moved or deleted."""


class ProjectWarning(UserWarning):
    """Opening or closing a project found something that its user must be told."""


def is_project(path: Path) -> bool:
    """Tell whether a path is meant as a project, by its name or its first bytes."""
    if path.suffix.lower() == ".wsd":
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(72)[68:] == schema.APPLICATION_ID.to_bytes(4)


@cache
def require_sqlite() -> None:
    """Refuse an SQLite that is too old or lacks a part, whose errors would read like damage to the project."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        lack = f"is {sqlite3.sqlite_version}"
    else:
        with closing(sqlite3.connect(":memory:")) as connection:
            try:
                connection.executescript("SELECT json_valid(1); CREATE VIRTUAL TABLE probe USING fts5(text)")
                return
            except sqlite3.OperationalError as error:
                lack = f"has {error}"
    raise DeskError(
        f"Projects need SQLite {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or later with FTS5 and JSON, and this Python's "
        f"{lack}. Install WSD Desk with a Python that brings its own: `uv tool install --managed-python .`"
    )


def create(path: Path) -> None:
    """Make an empty project. Callers do so aside, and move it into place when it is complete."""
    require_sqlite()
    with explained(path), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        schema.migrate(connection)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about a file into messages for its user. A mistake in the SQL stays a bug."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(_code(error))
        if cause is None:
            raise
        raise ProjectError(f"{path} {cause}.") from error


def _code(error: sqlite3.Error) -> str:
    if str(error).startswith("Could not decode to UTF-8"):  # Python's own complaint, which has no code
        return "SQLITE_CORRUPT"
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def _recovery_advice(files: Sequence[Path]) -> str:
    return "".join(
        f" The decisions saved while it was open are in {path}: merge that file into the project or a backup of it."
        for path in files
    )


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False)


class ProjectFile:
    """Threads share this one connection. Every use of it is short, so a key press never waits long.

    SQLite does not notice when another file is copied over its own. So whenever the file has changed, and before
    every write, the cached pages are dropped and the file must still have the last checkpoint that was seen.
    """

    def __init__(self, path: Path) -> None:
        require_sqlite()
        self.path = path
        self.migrated_from: int | None = None
        """This is the format that the file had when it was opened, if that was an older one."""
        self._lock = threading.RLock()
        self._copying = threading.Lock()
        self._recovery = Recovery(path)
        self._why_read_only = ""  # set when the connection is to a migrated copy
        self._closed = False
        try:
            self._open()
        except ProjectError as error:
            raise ProjectError(f"{error}{_recovery_advice(recovery_files(path))}") from error

    def _open(self) -> None:
        if not self.path.is_file():
            raise ProjectError(f"{self.path}: there is no such project file.")
        self._resolved = self.path.resolve()
        self._identity = self._resolved.stat()
        self.inode = self._identity.st_ino
        self._verified = self._stamp()
        with explained(self.path):
            self._connection = _connect(f"{sqlite_uri(self._resolved)}?mode=rw")
            try:
                # With no spill, nothing is written before COMMIT, so a transaction can be given up harmlessly.
                self._connection.executescript(
                    "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF;"
                    "PRAGMA secure_delete = ON"
                )
                self.version = self._checked_version()
                self._layout = self._read_layout()
                self._checkpoint = self._last_checkpoint()
                self._recovery.after = self._checkpoint[0]
            except BaseException:
                self._connection.close()
                raise

    def _pragma(self, name: str) -> int:
        return self._connection.execute(f"PRAGMA {name}").fetchone()[0]

    def _checked_version(self) -> int:
        if self._pragma("application_id") != schema.APPLICATION_ID:
            raise ProjectError(f"{self.path} is not a WSD Desk project.")
        version = self._pragma("user_version")
        if version > schema.version():
            raise ProjectError(
                f"{self.path} was saved by a newer WSD Desk (format {version}; this one reads up to "
                f"{schema.version()}). Upgrade WSD Desk to open it."
            )
        objects = self._connection.execute("SELECT type, name, rootpage FROM sqlite_schema").fetchall()
        tables = {name for kind, name, page in objects if kind == "table" and page}
        required = schema.TABLES if version == schema.version() else {"entries"}
        if any(kind == "trigger" for kind, _, _ in objects) or not tables >= required:
            raise ProjectError(
                f"{self.path} has had its tables changed by another program, so it {_DAMAGED}."
            )
        return version

    def migrate(self, why_read_only: str = "") -> None:
        """Bring the file to the current format or, given a reason not to write it, read a migrated copy."""
        with self._lock, explained(self.path):
            self._verify(always=True)
            if why_read_only:
                with closing(self._connection) as original:
                    self._connection = _connect("")  # SQLite deletes a database with no name when it closes
                    original.backup(self._connection)
                self._why_read_only = why_read_only
            schema.migrate(self._connection)
            self.migrated_from, self.version = self.version, schema.version()
            self._checkpoint = self._last_checkpoint()
            self._recovery.after = self._checkpoint[0]

    def close(self) -> None:
        """Close the file. The recovery file is deleted, unless the project has been lost."""
        with self._copying, self._lock:
            if self._closed:
                return
            problem = None
            try:
                if self._recovery.path:
                    self.verify()
            except ProjectError as error:
                problem = error
            self._recovery.close(keep=problem is not None)
            self._connection.close()
            self._closed = True
        if isinstance(problem, ProjectLost):
            warnings.warn(str(problem), ProjectWarning, stacklevel=2)

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._lock, explained(self.path):
            if not self._connection.in_transaction:
                self._verify()
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """Have all the reading in the block see one state of the file."""
        with self._lock, explained(self.path):
            if self._connection.in_transaction:
                yield
                return
            self._verify()
            self._connection.execute("BEGIN")
            try:
                yield
            finally:
                self._connection.rollback()

    def one(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """Return the first value of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block is on disk when it ends, or none of it is."""
        with self._lock, explained(self.path):
            self._require_writable()
            connection = self._connection
            connection.execute("BEGIN IMMEDIATE")
            try:
                self._verify()  # BEGIN may have waited for another program
                stamp = self._stamp()
                yield connection
                checkpoint = self._last_checkpoint()
                with self._recovery.recording(connection):
                    if self._stamp() != stamp:  # no user of SQLite can write while this one holds the lock
                        connection.execute("ROLLBACK")
                        self.verify()
                        raise ProjectError(f"Another program changed {self.path} during a save. Try again.")
                    connection.execute("COMMIT")
                    self._checkpoint = checkpoint
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def record_seen(self) -> None:
        """Add what other programs have saved to the recovery file, since theirs goes when they end."""
        with self._lock, explained(self.path):
            if self._connection.in_transaction:  # which records it all when it commits
                return
            self._verify()
            self._connection.execute("BEGIN")
            try:
                with self._recovery.recording(self._connection):
                    self._verify()  # the file may have been overwritten meanwhile
            finally:
                self._connection.rollback()

    def vacuum(self) -> None:
        """Rewrite the file, so that nothing that was ever deleted stays in its bytes."""
        with self._copying, self._lock, explained(self.path):
            self._require_writable()
            self._connection.executescript("PRAGMA cache_spill = ON; VACUUM; PRAGMA cache_spill = OFF")

    def _require_writable(self) -> None:
        if self._why_read_only:
            raise ProjectError(f"{self.path} {self._why_read_only}.")
        self.verify()

    def checkpoint(self) -> Checkpoint:
        """Return the checkpoint of the project as it is now."""
        with self._lock, explained(self.path):
            self._verify(always=True)
            return self._checkpoint

    def has(self, checkpoint: Checkpoint) -> bool:
        """Tell whether this project was once in that state, as opposed to being another or an earlier one."""
        return self.one("SELECT id FROM entries WHERE seq = ?", checkpoint[:1]) == checkpoint[1]

    def _last_checkpoint(self) -> Checkpoint:
        return self._connection.execute(LAST_CHECKPOINT).fetchone() or (0, "")

    def verify(self) -> None:
        """Raise `ProjectLost` unless the file at the path is still this project, with all that was saved to it."""
        with self._lock, explained(self.path):
            self._verify(always=True)
            if not self._why_read_only and self._stamp() is None:
                raise self._lost("moved, deleted or replaced")

    def _stamp(self) -> tuple[int, int] | None:
        """Return the file's size and time, or None if it is no longer at its path."""
        try:
            status = self._resolved.stat()
        except OSError:
            return None
        return (status.st_size, status.st_mtime_ns) if os.path.samestat(status, self._identity) else None

    def _verify(self, *, always: bool = False) -> None:
        stamp = self._stamp()
        if self._why_read_only or (stamp == self._verified and not always):
            return
        self._verified = (-1, -1)
        execute, (seq, id_) = self._connection.execute, self._checkpoint
        try:
            execute("PRAGMA shrink_memory")
            self._forget_schema()
            continues = not seq or execute("SELECT id FROM entries WHERE seq = ?", [seq]).fetchone() == (id_,)
            if not continues or self._pragma("user_version") != self.version:
                raise self._lost("overwritten by another version")
            self._checkpoint = self._last_checkpoint()
        except sqlite3.Error as error:
            if _code(error) in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"):
                raise self._lost("overwritten") from error
            raise
        self._verified = stamp

    def _forget_schema(self) -> None:
        """SQLite reads its schema again only if the file's count of changes to it differs, which a copy's need not."""
        if sqlite3.sqlite_version_info >= (3, 35):
            self._connection.execute("PRAGMA writable_schema = RESET")
            return
        (count, pages), self._layout = self._layout, self._read_layout()
        if count == self._layout[0] and pages != self._layout[1]:
            self._layout = count, pages
            raise self._lost("overwritten by another version")

    def _read_layout(self) -> tuple[int, list[Any]]:
        """One statement reads both, so that no other program's change falls between them."""
        sql = "SELECT schema_version, name, rootpage FROM pragma_schema_version, sqlite_schema"
        rows = self._connection.execute(sql).fetchall()
        return rows[0][0] if rows else 0, rows

    def _lost(self, how: str) -> ProjectLost:
        advice = _recovery_advice([path] if (path := self._recovery.path) and path.exists() else [])
        return ProjectLost(f"{self.path} was {how} while it was open.{advice or ' Open it again.'}")

    def copy_to(
        self, target: Path, *, overwrite: bool = False, finish: Callable[[Path], object] | None = None
    ) -> None:
        """Write a consistent copy, a few pages at a time so that decisions can be saved meanwhile.

        `finish` may check or change the copy before it appears at `target`. A deleted file can still be copied.
        """
        if target.exists() and os.path.samestat(self._identity, target.stat()):
            raise DeskError(f"{target} is the open project itself. Choose another name.")
        with self._copying, atomic_write(target, overwrite=overwrite) as made:
            self.checkpoint()
            with explained(target), closing(sqlite3.connect(made)) as copy:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                self._connection.backup(copy, pages=256, sleep=0.01)
            self.checkpoint()  # refuses if the file was overwritten meanwhile
            if finish:
                finish(made)
