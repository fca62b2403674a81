"""A cache, outside the project, of every mention and its state: for lists, counts, search and queues."""

from __future__ import annotations

import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from wsd_desk.errors import DeskError
from wsd_desk.paths import home
from wsd_desk.project.backups import path_key
from wsd_desk.project.entries import encode, spans_subject
from wsd_desk.project.state import DocumentState, MentionState, Status
from wsd_desk.project.store import DocumentLog, Project
from wsd_desk.records import ConceptId, Mention

_FORMAT = 1
_TABLES = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stale (document INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY, hash TEXT, id TEXT, title TEXT, mentions INT, open INT, disputed INT, flagged INT
);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(text, content='', columnsize=0);
CREATE TABLE IF NOT EXISTS searchable (document INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS mentions (
    document INT, start INT, spans TEXT, term TEXT, candidates TEXT, origin TEXT, state TEXT, gold TEXT,
    flagged INT, lot INT, PRIMARY KEY (document, start, spans)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_term ON mentions (state, term);
CREATE INDEX IF NOT EXISTS by_state ON mentions (state);
CREATE INDEX IF NOT EXISTS by_lot ON mentions (state, lot) WHERE state = 'open';
CREATE INDEX IF NOT EXISTS by_flag ON mentions (flagged) WHERE flagged = 1;
CREATE TABLE IF NOT EXISTS tallies (
    term TEXT, state TEXT, count INT, version INT, PRIMARY KEY (term, state)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS inventories (term TEXT, candidates TEXT, count INT, UNIQUE (term, candidates));
CREATE TRIGGER IF NOT EXISTS counted AFTER INSERT ON mentions BEGIN
    INSERT INTO inventories VALUES (new.term, new.candidates, 1) ON CONFLICT DO UPDATE SET count = count + 1;
    INSERT INTO tallies VALUES (new.term, new.state, 1, 1)
    ON CONFLICT DO UPDATE SET count = count + 1, version = version + 1;
END;
CREATE TRIGGER IF NOT EXISTS uncounted AFTER DELETE ON mentions BEGIN
    UPDATE inventories SET count = count - 1 WHERE term = old.term AND candidates = old.candidates;
    UPDATE tallies SET count = count - 1, version = version + 1 WHERE term = old.term AND state = old.state;
END;
"""
_TITLE_LENGTH = 160
ANSWERED = f"state IN {tuple(state for state in get_args(Status) if state != 'open')}"
ANY_STATE = f"state IN {get_args(Status)}"
"""Beside a condition on the term, this lets SQLite use the index on both."""


def lot(mention: Mention) -> int:
    """A fixed random number below 2**32, the same for a mention in every project."""
    return zlib.crc32(f"{mention.spans}{mention.document.hash}".encode())


def joined(ids: Iterable[ConceptId]) -> str:
    return "\x1f".join(ids)


@lru_cache(maxsize=1 << 14)
def split_ids(cell: str) -> tuple[ConceptId, ...]:
    """The ids in a cell of the index."""
    return tuple(cell.split("\x1f")) if cell else ()


class Index:
    """Follows a project's log. Deleting its file loses nothing but time."""

    def __init__(self, project: Project, variant: str = "") -> None:
        self.project = project
        name = f"{path_key(project.path)}-{zlib.crc32(variant.encode()):x}-{_FORMAT}.sqlite"
        self.path = home("cache/projects") / name
        self._lock = threading.RLock()
        self._readers: list[sqlite3.Connection] = []
        try:
            self._connect()
        except sqlite3.DatabaseError:  # damaged, by a power cut for example
            self._connection.close()
            _delete(self.path)
            with self._explained():
                self._connect()

    def _open(self, mode: str) -> sqlite3.Connection:
        uri = f"{self.path.resolve().as_uri()}?mode={mode}"
        return sqlite3.connect(uri, uri=True, timeout=10, isolation_level=None, check_same_thread=False)

    def _connect(self) -> None:
        self._connection = self._open("rwc")
        self._connection.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; {_TABLES}"
        )
        if self._fact("project") is None:
            self._note("project", str(self.project.path.resolve()))

    def close(self) -> None:
        with self._lock:
            while self._readers:
                self._readers.pop().close()
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise DeskError(
                f"The cache {self.path} cannot be used: {error}. It is safe to delete."
            ) from error

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run a query. It has a connection to itself, so a long one holds up no other, and no write."""
        with self._explained():
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = self._open("ro")
            try:
                return reader.execute(sql, parameters).fetchall()
            finally:
                self._readers.append(reader)

    def _fact(self, name: str) -> Any:
        rows = self._connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchall()
        return rows[0][0] if rows else None

    def _note(self, name: str, value: Any) -> None:
        self._connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, value])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def follow(self, finder: str) -> None:
        """Mark the documents that the log has touched since last time; all, if terms are now found another way."""
        file = self.project.file
        with self._transaction() as db:
            seen, seen_id = self._fact("seq") or 0, self._fact("id")
            if (
                file.one("SELECT id FROM entries WHERE seq = ?", [seen]) != seen_id
            ):  # another file took its place
                for table in ("documents", "mentions", "searchable", "stale"):
                    db.execute(f"DELETE FROM {table}")
                db.execute("INSERT INTO texts (texts) VALUES ('delete-all')")
                seen = 0
            last = file.rows("SELECT seq, id FROM entries WHERE batch = '' ORDER BY seq DESC LIMIT 1")
            if self._fact("finder") != finder or not seen:
                self._mark(self.project.numbers())
                self._note("finder", finder)
            elif last[0][0] != seen:
                self._mark(self._touched(seen))
            for name, value in zip(("seq", "id"), last[0] if last else (0, None), strict=True):
                self._note(name, value)

    def _touched(self, seen: int) -> Iterable[int]:
        file = self.project.file
        rows = file.rows(
            "SELECT DISTINCT document, kind, subject FROM entries WHERE batch = '' AND seq > ?", [seen]
        )
        touched = {document for document, _, _ in rows if document}
        for _, kind, subject in rows:
            if kind in ("import", "merge"):
                written = file.one(
                    "SELECT json_group_array(DISTINCT document) FROM entries WHERE batch = ?", [subject]
                )
                if written == "[]":  # an import that came with a merge
                    return self.project.numbers()
                self._connection.execute(
                    "INSERT OR IGNORE INTO stale SELECT value FROM json_each(?) WHERE value", [written]
                )
        return touched

    def _mark(self, numbers: Iterable[int]) -> None:
        self._connection.execute(
            "INSERT OR IGNORE INTO stale SELECT value FROM json_each(?)", [encode(list(numbers))]
        )

    def mark_term(self, term: str, finder: str) -> None:
        """Take on a way of finding terms that differs from the last one only in dropping or changing one term."""
        with self._transaction() as db:
            db.execute(
                f"INSERT OR IGNORE INTO stale SELECT document FROM mentions WHERE {ANY_STATE} AND term = ?",
                [term],
            )
            self._note("finder", finder)

    def stale(self, limit: int, start: int = 0) -> list[int]:
        rows = self.rows("SELECT document FROM stale WHERE document >= ? LIMIT ?", [start, limit])
        return [number for (number,) in rows]

    def stale_count(self) -> int:
        return self.rows("SELECT count(*) FROM stale")[0][0]

    def update(self, numbers: Sequence[int], read: Callable[[DocumentLog], DocumentState]) -> None:
        """Bring some documents up to date. They are read inside the transaction, so no older state wins."""
        with self._transaction() as db:
            document_states = {
                page.number: read(page) for page in self.project.pages(numbers) if page.present
            }
            among = "IN (SELECT value FROM json_each(?))"
            listed = [encode(list(numbers))]
            old = set(db.execute(f"SELECT * FROM mentions WHERE document {among}", listed))
            new = {
                _row(n, state)
                for n, document_state in document_states.items()
                for state in document_state.states.values()
            }
            db.executemany(
                "DELETE FROM mentions WHERE document = ? AND start = ? AND spans = ?",
                [r[:3] for r in old - new],
            )
            db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", sorted(new - old))
            db.execute(f"DELETE FROM documents WHERE number {among}", listed)
            db.executemany(
                "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                map(_summary, document_states.values()),
            )
            for number, document_state in document_states.items():
                if db.execute("INSERT OR IGNORE INTO searchable VALUES (?)", [number]).rowcount:
                    text = f"{document_state.document.id} {document_state.document.text}"
                    db.execute("INSERT INTO texts (rowid, text) VALUES (?, ?)", [number, text])
            db.execute(f"DELETE FROM stale WHERE document {among}", listed)


def _row(number: int, state: MentionState) -> tuple[Any, ...]:
    mention, gold = state.mention, state.gold
    return (
        number,
        mention.start,
        spans_subject(mention.spans),
        mention.term,
        joined(mention.candidates),
        mention.origin,
        state.status,
        joined(gold.concepts) if gold else "",
        int(bool(state.flag)),
        lot(mention),
    )


def _summary(document_state: DocumentState) -> tuple[Any, ...]:
    document, states = document_state.document, document_state.states.values()
    statuses = [state.status for state in states]
    title = " ".join(document.text[: min(document.title_end or _TITLE_LENGTH, _TITLE_LENGTH)].split())
    flagged = sum(bool(state.flag) for state in states)
    counts = len(states), statuses.count("open"), statuses.count("disputed"), flagged
    return document_state.number, document.hash, document.id, title, *counts


def forget_vanished() -> None:
    """Delete the indexes of projects that are no longer where they were."""
    for path in home("cache/projects").glob("*.sqlite"):
        with suppress(sqlite3.Error, OSError):
            with closing(sqlite3.connect(path, timeout=0)) as connection:
                rows = connection.execute("SELECT value FROM facts WHERE name = 'project'").fetchall()
            if rows and not Path(rows[0][0]).exists():
                _delete(path)


def _delete(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
