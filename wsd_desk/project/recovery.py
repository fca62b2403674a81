"""A recovery file holds what was saved to a project since it was opened, in case the project is then lost.

It is itself a small project, with the documents that were changed and all their entries, so `merge` reads it.
It is not synced, since the project is what survives a power cut.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wsd_desk.paths import home, path_key
from wsd_desk.project.entries import Kind, new_id

PROJECT_KINDS: tuple[Kind, ...] = ("guideline", "concept", "sense")
"""Of the entries that are about the project itself, these are a curator's work."""


def recovery_files(project: Path) -> list[Path]:
    """Return the recovery files of the project at a path, whether or not it is still there."""
    return sorted(home("recovery").glob(f"{path_key(project)}-*.wsd"))


def new_recovery_path(project: Path) -> Path:
    return home("recovery") / f"{path_key(project)}-{new_id()[:8]}.wsd"


class Recovery:
    """This writes one connection's recovery file, which is made at the first change."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self.path: Path | None = None
        self._copy: sqlite3.Connection | None = None
        self._copied: dict[int, int] = {}  # the last entry copied, by document

    @contextmanager
    def recording(self, source: sqlite3.Connection, after: int) -> Iterator[None]:
        """Copy an open transaction's entries, and keep them if the block commits it. This never fails a save."""
        new = source.execute(
            "SELECT document, seq FROM entries WHERE batch = '' AND seq > ? "
            f"AND (document != 0 OR kind IN {PROJECT_KINDS}) ORDER BY seq",
            [after],
        ).fetchall()
        copy, reached = None, {number: new[-1][1] for number, _ in [(0, 0), *new]} if new else {}
        if new:
            with self._tolerated():
                copy = self._stage(source, list(reached))
        try:
            yield
            if copy:
                with self._tolerated():
                    copy.commit()
                    self._copied |= reached
        finally:
            if self._copy:
                self._copy.rollback()

    @contextmanager
    def _tolerated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError):
            logging.getLogger(__name__).warning("The recovery file was not written", exc_info=True)

    def _stage(self, source: sqlite3.Connection, numbers: list[int]) -> sqlite3.Connection:
        if not (self._copy and self.path and self.path.exists()):
            self.close(keep=False)
            self.path = new_recovery_path(self._project)
            self._copy = sqlite3.connect(self.path, timeout=0.5, check_same_thread=False)
            self._copy.execute("PRAGMA synchronous = OFF")
        copy = self._copy
        copy.execute("BEGIN")

        def copy_rows(table: str, where: str = "true", *parameters: int) -> None:
            if rows := source.execute(f"SELECT * FROM {table} WHERE {where}", parameters).fetchall():
                copy.executemany(
                    f"INSERT OR REPLACE INTO {table} VALUES (?{', ?' * (len(rows[0]) - 1)})", rows
                )

        if not self._copied:
            for (statement,) in source.execute(
                "SELECT sql FROM sqlite_schema WHERE rootpage AND sql NOT NULL AND name NOT GLOB 'sqlite_*' "
                "ORDER BY type DESC"
            ):
                copy.execute(statement)
            for pragma in ("application_id", "user_version"):
                copy.execute(f"PRAGMA {pragma} = {source.execute(f'PRAGMA {pragma}').fetchone()[0]}")
            copy_rows("_sqlite_migrations")
        for number in numbers:
            copy_rows("documents", "number = ?", number)
            copy_rows("entries", "document = ? AND seq > ?", number, self._copied.get(number, 0))
        return copy

    def close(self, *, keep: bool) -> None:
        if self._copy:
            self._copy.close()
        if self.path and not (keep and self._copied):
            with suppress(OSError):
                self.path.unlink()
        self.path, self._copy, self._copied = None, None, {}
