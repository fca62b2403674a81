"""The index is a cache, outside the project, of every mention and its status."""

from __future__ import annotations

import logging
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

from wsd_desk.paths import home, path_key, sqlite_uri
from wsd_desk.progress import Progress
from wsd_desk.project.answers import curator_key, decision_fields, mention_value
from wsd_desk.project.entries import DocumentLog, encode, spans_subject
from wsd_desk.project.gold import Status
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.store import AMONG, Project
from wsd_desk.records import Answer, ConceptId, Document, Mention
from wsd_desk.text.short_forms import long_form

P = ParamSpec("P")
T = TypeVar("T")
_FORMAT = 6
# An inventory is a corpus's list of a term's senses. The empty one stands for the vocabulary's.
_INVENTORY = "CASE WHEN {0}.origin = 'imported' AND NOT {0}.defined THEN {0}.candidates ELSE '' END"
_TABLES = f"""
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stale (document INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY, hash TEXT, id TEXT, title TEXT, mentions INT, open INT, disputed INT, flagged INT,
    gold INT, finished INT
);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(text, content='', columnsize=0);
CREATE TABLE IF NOT EXISTS searchable (document INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS mentions (
    document INT, start INT, spans TEXT, term TEXT, candidates TEXT, origin TEXT, status TEXT, gold TEXT,
    flagged INT, random_key INT, outcome TEXT, entity_type TEXT, defined INT,
    PRIMARY KEY (document, start, spans)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_term ON mentions (status, term);
CREATE INDEX IF NOT EXISTS by_status ON mentions (status);
CREATE INDEX IF NOT EXISTS by_random_key ON mentions (status, random_key) WHERE status = 'open';
CREATE INDEX IF NOT EXISTS by_flag ON mentions (flagged) WHERE flagged = 1;
CREATE INDEX IF NOT EXISTS by_gold ON mentions (gold, outcome, term, status) WHERE status = 'gold';
CREATE TABLE IF NOT EXISTS said (
    document INT, start INT, spans TEXT, term TEXT, curator TEXT, concepts TEXT, note TEXT, readers TEXT
);
CREATE INDEX IF NOT EXISTS said_by_place ON said (document, start);
CREATE TABLE IF NOT EXISTS audited (
    document INT, start INT, spans TEXT, PRIMARY KEY (document, start, spans)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS golds (
    document INT, start INT, spans TEXT, answer TEXT, PRIMARY KEY (document, start, spans)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tallies (
    term TEXT, status TEXT, count INT, version INT, PRIMARY KEY (term, status)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS inventories (term TEXT, candidates TEXT, count INT, UNIQUE (term, candidates));
CREATE TABLE IF NOT EXISTS gold_senses (term TEXT, gold TEXT, count INT, UNIQUE (term, gold));
CREATE TABLE IF NOT EXISTS taught (document INTEGER PRIMARY KEY, hash TEXT, complete INT, removed TEXT, version INT);
CREATE INDEX IF NOT EXISTS by_version ON taught (version);
CREATE TRIGGER IF NOT EXISTS counted AFTER INSERT ON mentions BEGIN
    INSERT INTO inventories VALUES (new.term, {_INVENTORY.format("new")}, 1)
    ON CONFLICT (term, candidates) DO UPDATE SET count = count + 1;
    INSERT INTO gold_senses SELECT new.term, new.gold, 1 WHERE new.outcome = 'any' AND NOT new.defined
    ON CONFLICT (term, gold) DO UPDATE SET count = count + 1;
    INSERT INTO tallies VALUES (new.term, new.status, 1, 1)
    ON CONFLICT (term, status) DO UPDATE SET count = count + 1, version = version + 1;
END;
CREATE TRIGGER IF NOT EXISTS uncounted AFTER DELETE ON mentions BEGIN
    UPDATE inventories SET count = count - 1 WHERE term = old.term AND candidates = {_INVENTORY.format("old")};
    UPDATE gold_senses SET count = count - 1
    WHERE term = old.term AND gold = old.gold AND old.outcome = 'any' AND NOT old.defined;
    UPDATE tallies SET count = count - 1, version = version + 1 WHERE term = old.term AND status = old.status;
END;
"""
_BATCH_SECONDS = 0.012  # how long indexing may keep a key press waiting
_TITLE_LENGTH = 160
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY")
ANY_STATUS = f"status IN {get_args(Status)}"
"""Beside a condition on the term, this lets SQLite use the index on both."""

Reader = Callable[[DocumentLog, list[Mention] | None], DocumentState]
"""A reader lays a log over the mentions that are given, or else over those that it finds."""

_Written = tuple[tuple[int, int], DocumentState]
"""This is the one document that the last update wrote, with the index's generation and SQLite's data version."""

logger = logging.getLogger(__name__)


def random_key(mention: Mention) -> int:
    """Give a fixed random number below 2**32, which is the same for a mention in every project."""
    return zlib.crc32(f"{mention.spans}{mention.document.hash}".encode())


@lru_cache(maxsize=1 << 14)
def split_ids(cell: str) -> tuple[ConceptId, ...]:
    return tuple(cell.split("\x1f")) if cell else ()


def _recovering(method: Callable[Concatenate[Index, P], T]) -> Callable[Concatenate[Index, P], T]:
    """Make a method try once more on a new index. A fault that is ours then happens again, and is raised."""

    @wraps(method)
    def call(index: Index, /, *args: P.args, **kwargs: P.kwargs) -> T:
        used = index._connection
        try:
            return method(index, *args, **kwargs)
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            with index._lock:
                if index._connection is used:
                    index.reset(error)
            return method(index, *args, **kwargs)

    return call


class Index:
    """The index follows a project's log. If its file is damaged it is rebuilt, in memory if the disk has no room.

    `rebuild` is called to index the stale documents before a query is answered from a new index.
    """

    def __init__(self, project: Project, rebuild: Callable[[], object], variant: str = "") -> None:
        self.project = project
        self.path: Path | None = None
        self.generation = 0
        """This counts the times that the index was started afresh."""
        self._rebuild, self._incomplete, self._finder = rebuild, False, ""
        self._written: _Written | None = None
        self._lock = threading.RLock()
        self._readers: list[sqlite3.Connection] = []
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            name = f"{path_key(project.path)}-{zlib.crc32(variant.encode()):x}-{_FORMAT}.sqlite"
            self._connect(home("cache/projects") / name)
        except (sqlite3.DatabaseError, OSError) as error:
            self.reset(error)

    def _open(self) -> sqlite3.Connection:
        return sqlite3.connect(self._uri, uri=True, timeout=10, isolation_level=None, check_same_thread=False)

    def _connect(self, path: Path | None) -> None:
        self.path = path
        self._uri = sqlite_uri(path.resolve()) if path else ":memory:"
        self._connection, self._readers = self._open(), []
        self._connection.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; {_TABLES}"
        )
        if self._fact("project") is None:
            self._note("project", str(self.project.path.resolve()))

    def reset(self, error: Exception | None = None) -> None:
        """Delete the index and start a new one, which is filled before the next query is answered."""
        with self._lock:
            if error:
                logger.warning("The index %s is being rebuilt: %r", self.path, error)
            self.close()
            no_room = getattr(error, "sqlite_errorname", "").startswith(_NO_ROOM)
            try:
                if self.path and not no_room:
                    _delete(self.path)
                self._connect(None if no_room else self.path)
            except (sqlite3.DatabaseError, OSError):
                self._connect(None)
            self.generation += 1
            self._incomplete = True
            self._follow()

    def close(self) -> None:
        with self._lock:
            readers, self._readers = self._readers, []
            _close_all(readers)
            self._connection.close()

    @_recovering
    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run a query on a connection of its own, so that a long one holds up no other, and no write."""
        if self._incomplete:
            self._incomplete = False
            self._rebuild()
        if self.path is None:  # SQLite before 3.36 cannot share a database in memory
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        readers = self._readers
        try:
            reader = readers.pop()
        except IndexError:
            reader = self._open()
        try:
            return reader.execute(sql, parameters).fetchall()
        finally:
            readers.append(reader)
            if readers is not self._readers:  # the index was closed meanwhile
                _close_all(readers)

    def _fact(self, name: str) -> Any:
        rows = self._connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchall()
        return rows[0][0] if rows else None

    def _note(self, name: str, value: Any) -> None:
        self._connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, value])

    @_recovering
    def note(self, name: str, value: Any) -> None:
        """Remember a fact for as long as the index lasts."""
        with self._transaction():
            self._note(name, value)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @_recovering
    def follow(self, finder: str, terms: Sequence[str] = ()) -> None:
        """Mark as stale the documents that the log has touched, or all if `finder`, the way of finding terms, is new.

        With `terms`, the new finder differs from the last one only in dropping or changing those terms.
        """
        with self._lock:
            if (seen := self._fact("seq")) is None:  # new, or erased by another window
                self.generation += 1
            elif self.project.purged_since(seen):
                self.generation += 1
                _erase(self._connection)
        if terms:
            with self._transaction() as db:
                if self._fact("finder") == self._finder:
                    of_terms = f"SELECT document FROM mentions WHERE {ANY_STATUS} AND term {AMONG}"
                    db.execute(f"INSERT OR IGNORE INTO stale {of_terms}", [encode(terms)])
                    self._note("finder", finder)
        self._finder = finder
        self._follow()

    def _follow(self) -> None:
        project = self.project
        with self._transaction() as db:
            seen, (last, last_id) = self._fact("seq") or 0, project.last_entry()
            if project.entry_id(seen) != (self._fact("id") or ""):  # another file took the project's place
                _empty(db)
                self.generation += 1
                seen = 0
            anew = self._fact("finder") != self._finder or not seen
            stale = project.numbers() if anew else project.touched_since(seen)
            db.execute("INSERT OR IGNORE INTO stale SELECT value FROM json_each(?)", [encode(list(stale))])
            for name, value in (("finder", self._finder), ("seq", last), ("id", last_id)):
                self._note(name, value)

    def stale(self, limit: int, start: int = 0) -> list[int]:
        rows = self.rows("SELECT document FROM stale WHERE document >= ? LIMIT ?", [start, limit])
        return [number for (number,) in rows]

    def stale_count(self) -> int:
        return self.rows("SELECT count(*) FROM stale")[0][0]

    def refresh(self, find: Callable[[Document], list[Mention]], read: Reader, progress: Progress) -> bool:
        """Index the stale documents in short batches, and tell if there were any. Terms are found with no lock."""
        # A window refreshes on a worker, and its key presses wait for each batch. A script's batches can be long.
        budget = _BATCH_SECONDS * (10 if threading.current_thread() is threading.main_thread() else 1)
        total, done, size = self.stale_count(), 0, 8
        while numbers := self.stale(size):
            progress("Finding terms", min(done, total), total)
            found = {(self._finder, n): find(document) for n, document in self.project.documents(numbers)}
            started = time.thread_time()
            self.update(numbers, read, found)
            done += len(numbers)
            size = max(4, min(2 * size, int(size * budget / (time.thread_time() - started + 1e-6))))
        return done > 0

    @_recovering
    def update(
        self, numbers: Sequence[int], read: Reader, found: Mapping[tuple[str, int], list[Mention]] = {}
    ) -> None:
        """Bring some documents up to date. They are read inside the transaction, so no older state wins.

        `found` has mentions that need not be found again, by their finder and their document.
        """
        with self._lock:
            self._written = self._update(numbers, read, found)

    def _update(
        self, numbers: Sequence[int], read: Reader, found: Mapping[tuple[str, int], list[Mention]]
    ) -> _Written | None:
        with self._transaction() as db:
            documents = [
                read(log, found.get((self._finder, log.number)))
                for log in self.project.logs(numbers)
                if log.present
            ]
            listed: list[Any] = [encode(list(numbers))]
            stamp = self.generation, db.execute("PRAGMA data_version").fetchone()[0]
            written, self._written = self._written, None
            where, which = "document = ?", list[tuple[Any, ...]](zip(numbers))
            states = [(each.number, each.states) for each in documents]
            if written and written[0] == stamp and [written[1].number] == list(numbers) and documents:
                # Nothing else has written since, so only the rows of states that are new can differ.
                now, places = documents[0].states, documents[0].changed_since(written[1])
                if len(places) < len(now) // 2:
                    where = "document = ? AND start = ? AND spans = ?"
                    which = [(numbers[0], at[0][0], spans_subject(at)) for at in places]
                    states = [(numbers[0], {at: now[at] for at in places if at in now})]
            sql = f"SELECT * FROM mentions WHERE {where}"
            old = {row for each in which for row in db.execute(sql, each)}
            new = {_row(number, state) for number, each in states for state in each.values()}
            gone = [row[:3] for row in old - new]
            db.executemany("DELETE FROM mentions WHERE document = ? AND start = ? AND spans = ?", gone)
            # With OR FAIL, SQLite keeps no journal for each row. A failure still undoes the whole transaction.
            db.executemany(f"INSERT OR FAIL INTO mentions VALUES (?{', ?' * 12})", sorted(new - old))
            _note_teaching(db, numbers, documents, {row[0] for row in old ^ new if row[6] == "gold"})
            _note_remarks(db, where, which, states)
            db.execute(f"DELETE FROM documents WHERE number {AMONG}", listed)
            db.executemany(
                "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_summary, documents)
            )
            for each in documents:
                if db.execute("INSERT OR IGNORE INTO searchable VALUES (?)", [each.number]).rowcount:
                    text = f"{each.document.id} {each.document.text}"
                    db.execute("INSERT INTO texts (rowid, text) VALUES (?, ?)", [each.number, text])
            db.execute(f"DELETE FROM stale WHERE document {AMONG}", listed)
        return (stamp, documents[0]) if len(numbers) == len(documents) == 1 else None


def _row(number: int, state: MentionState) -> tuple[Any, ...]:
    mention = state.mention
    place = number, mention.start, spans_subject(mention.spans)
    candidates, gold = "\x1f".join(mention.candidates), "\x1f".join(state.gold.concepts if state.gold else ())
    row = *place, mention.term, candidates, mention.origin, state.status, gold, int(bool(state.flag))
    # The search for short forms is slow, and the triggers read `defined` only for these mentions.
    is_counted = state.gold or mention.origin == "imported"
    defined = int(bool(is_counted and long_form(mention.document.text, mention.spans[0])))
    return *row, random_key(mention), state.gold.outcome if state.gold else "", mention.entity_type, defined


def _note_remarks(
    db: sqlite3.Connection,
    where: str,
    which: list[Any],
    documents: Sequence[tuple[int, Mapping[Any, MentionState]]],
) -> None:
    """Keep what the rows of mentions lack: notes, whole answers, and what an audit has checked."""
    states = [(number, s) for number, each in documents for s in each.values() if s.stored or s.notes]
    audited = ((number, s.mention.start, spans_subject(s.mention.spans)) for number, s in states if s.audited)
    for table in ("said", "audited", "golds"):
        db.executemany(f"DELETE FROM {table} WHERE {where}", which)
    db.executemany("INSERT INTO audited VALUES (?, ?, ?)", audited)
    db.executemany(
        "INSERT INTO golds VALUES (?, ?, ?, ?)", (_gold(n, s.as_answer(s.gold)) for n, s in states if s.gold)
    )
    db.executemany(f"INSERT INTO said VALUES (?{', ?' * 7})", (r for each in states for r in _said(*each)))


def _gold(number: int, answer: Answer) -> tuple[Any, ...]:
    mention = answer.mention
    value = mention_value(mention) | {"decision": decision_fields(answer.decision)}
    return number, mention.start, spans_subject(mention.spans), encode(value)


def _said(number: int, state: MentionState) -> Iterator[tuple[Any, ...]]:
    """Yield a mention's notes and unsettled answers. While it waits, its `readers` are those who have answered."""
    answers = () if state.gold else (*state.answers, *state.adjudications)
    said = [(each.curator, "\x1f".join(each.concepts), "") for each in answers if each.concepts]
    said += [(curator, "", note) for curator, note in state.written]
    for curator, concepts, note in said:
        readers = "\x1f".join(["", *(curator_key(each.curator) for each in state.answers), ""])
        place = number, state.mention.start, spans_subject(state.mention.spans), state.mention.term
        yield *place, curator_key(curator), concepts, note, readers if state.awaited else ""


def _note_teaching(
    db: sqlite3.Connection, numbers: Sequence[int], documents: list[DocumentState], changed: set[int]
) -> None:
    """Give a new version to each document that teaches otherwise than before. The gold of some has `changed`."""
    sql = f"SELECT document, hash, complete, removed FROM taught WHERE document {AMONG}"
    old = {number: tuple(rest) for number, *rest in db.execute(sql, [encode(list(numbers))])}
    new = {number: (hash_, 0, "") for number, (hash_, *_) in old.items()}
    for each in documents:
        complete = int(each.marks is not None and each.finished)
        if complete or each.removed or each.number in changed or each.number in old:
            new[each.number] = (
                each.document.hash,
                complete,
                " ".join(map(spans_subject, sorted(each.removed))),
            )
    db.executemany(
        "INSERT OR REPLACE INTO taught VALUES (?, ?, ?, ?, (SELECT coalesce(max(version), 0) + 1 FROM taught))",
        [(number, *row) for number, row in new.items() if number in changed or row != old.get(number)],
    )


def _summary(each: DocumentState) -> tuple[Any, ...]:
    document, tally = each.document, each.tally
    title = " ".join(document.text[: min(document.title_end or _TITLE_LENGTH, _TITLE_LENGTH)].split())
    counts = len(each.states), tally["open"], tally["disputed"], tally["flagged"], tally["gold"]
    return each.number, document.hash, document.id, title, *counts, each.finished


def erase(project: Path) -> None:
    """Empty every index of a project, leaving nothing of it in their files. Open ones fill again."""
    for path in home("cache/projects").glob(f"{path_key(project)}-*.sqlite"):
        try:
            with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as connection:
                _erase(connection)
        except sqlite3.DatabaseError:
            _delete(path)


def _erase(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        _empty(db)
    db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def _empty(db: sqlite3.Connection) -> None:
    tables = "documents", "mentions", "searchable", "stale", "inventories", "gold_senses", "tallies", "taught"
    for table in (*tables, "said", "audited", "golds"):
        db.execute(f"DELETE FROM {table}")
    db.execute("DELETE FROM facts WHERE name != 'project'")
    db.execute("INSERT INTO texts (texts) VALUES ('delete-all')")


def forget_vanished() -> None:
    """Delete the indexes of projects that are no longer where they were, and those of older formats."""
    for path in home("cache/projects").glob("*-[0-9].sqlite"):
        with suppress(sqlite3.Error, OSError):
            with closing(sqlite3.connect(path, timeout=0)) as connection:
                rows = connection.execute("SELECT value FROM facts WHERE name = 'project'").fetchall()
            if (rows and not Path(rows[0][0]).exists()) or int(path.stem[-1]) < _FORMAT:
                _delete(path)


def _close_all(connections: list[sqlite3.Connection]) -> None:
    with suppress(IndexError):  # other threads take from the list too
        while True:
            connections.pop().close()


def _delete(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
