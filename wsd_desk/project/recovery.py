"""A recovery file holds what was saved to a project since it was opened, in case the project is then lost.

It is itself a small project, with the documents that were changed and all their entries, so `merge` reads it.
It has other programs' changes once they have been seen, and merges, but only small imports.
It is not synced, since the project is what survives a power cut.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wsd_desk.paths import home, path_key
from wsd_desk.project.entries import Kind, new_id

PROJECT_KINDS: tuple[Kind, ...] = ("guideline", "concept", "sense", "hidden", "term", "renamed")
"""Of the entries that are about the project itself, these are a curator's work."""
MAX_IMPORT_ENTRIES = 5000
"""A larger import would take too long to copy, so only its name is kept."""


def recovery_files(project: Path) -> list[Path]:
    """Return the recovery files of the project at a path, whether or not it is still there."""
    return sorted(home("recovery").glob(f"{path_key(project)}-*.wsd"))


def new_recovery_path(project: Path) -> Path:
    return home("recovery") / f"{path_key(project)}-{new_id()[:8]}.wsd"


def _documents_of(source: sqlite3.Connection, kind: Kind, batch: str) -> set[int]:
    """Return the documents that a merge or a small import wrote to. Predictions cannot be merged back."""
    if kind not in ("import", "merge"):
        return set()
    sql = "SELECT document, kind FROM entries WHERE batch = ? LIMIT ?"
    rows = source.execute(sql, [batch, MAX_IMPORT_ENTRIES + 1 if kind == "import" else -1]).fetchall()
    if kind == "import" and (len(rows) > MAX_IMPORT_ENTRIES or all(each != "document" for _, each in rows)):
        return set()
    return {number for number, _ in rows}


class Recovery:
    """This writes one connection's recovery file, which is made at the first change."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self.after = 0
        """The entries up to this one were there at the opening, or have been copied."""
        self.path: Path | None = None
        self._copy: sqlite3.Connection | None = None
        self._copied: dict[int, int] = {}  # the last entry copied, by document

    @contextmanager
    def recording(self, source: sqlite3.Connection) -> Iterator[None]:
        """Copy the new entries that an open transaction sees, and keep them if the block ends well.

        This never fails a save.
        """
        new = source.execute(
            "SELECT seq, document, kind, subject FROM entries WHERE batch = '' AND seq > ? "
            f"AND (document != 0 OR kind IN {(*PROJECT_KINDS, 'import', 'merge')}) ORDER BY seq",
            [self.after],
        ).fetchall()
        numbers, copy = {0, *(number for _, number, _, _ in new)}, None
        if new:
            with self._tolerated():
                whole = {id_: found for _, _, kind, id_ in new if (found := _documents_of(source, kind, id_))}
                numbers.update(*whole.values())
                copy = self._stage(source, numbers, whole)
        try:
            yield
            if copy:
                with self._tolerated():
                    copy.commit()
                    self.after = new[-1][0]
                    self._copied |= dict.fromkeys(numbers, self.after)
        finally:
            if self._copy:
                self._copy.rollback()

    @contextmanager
    def _tolerated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError):
            logging.getLogger(__name__).warning("The recovery file was not written", exc_info=True)

    def _stage(
        self, source: sqlite3.Connection, numbers: Iterable[int], whole: Iterable[str]
    ) -> sqlite3.Connection:
        if not (self._copy and self.path and self.path.exists()):
            self.close(keep=False)
            self.path = new_recovery_path(self._project)
            self._copy = sqlite3.connect(self.path, timeout=0.5, check_same_thread=False)
            self._copy.execute("PRAGMA synchronous = OFF")
        copy = self._copy
        copy.execute("BEGIN")

        def copy_rows(table: str, where: str = "true", *parameters: object) -> None:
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
            copy.execute("CREATE TABLE whole_batches (id TEXT)")
        copy.executemany("INSERT INTO whole_batches VALUES (?)", [[id_] for id_ in whole])
        for number in numbers:
            (held,) = copy.execute("SELECT max(hash) FROM documents WHERE number = ?", [number]).fetchone()
            copy_rows("documents", "number = ? AND hash IS NOT ?", number, held)
            copy_rows("entries", "document = ? AND seq > ?", number, self._copied.get(number, 0))
        return copy

    def close(self, *, keep: bool) -> None:
        if self._copy:
            self._copy.close()
        if self.path and not (keep and self._copied):
            with suppress(OSError):
                self.path.unlink()
        self.path, self._copy, self._copied = None, None, {}
