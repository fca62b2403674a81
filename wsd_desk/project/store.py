"""Reading the log, and the one path by which it is written."""

from __future__ import annotations

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks, grouped
from wsd_desk.project import backups
from wsd_desk.project.answers import curator_key
from wsd_desk.project.curators import present_names
from wsd_desk.project.entries import (
    MALFORMED,
    DocumentLog,
    Entry,
    Kind,
    Slot,
    encode,
    heads,
    is_well_formed,
    live_imports,
    new_id,
    now,
    standing,
    visible,
    with_withdrawn,
)
from wsd_desk.project.file import LAST_CHECKPOINT, Checkpoint, ProjectError, ProjectFile
from wsd_desk.project.recent import Recent
from wsd_desk.records import Document

COLUMNS = ", ".join(Entry._fields)
INSERT = f"INSERT INTO entries (document, {COLUMNS}) VALUES (?{', ?' * len(Entry._fields)})"
AMONG = "IN (SELECT value FROM json_each(?))"
_DOCUMENTS_AT_ONCE = 100


class Project:
    """A project is an open project file, read as a log."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.file = ProjectFile(path)
        self.on_commit: Callable[[], object] = lambda: None
        """This is called after each action, undo and redo."""
        self._own_actions: set[str] = set()
        self._thread = threading.local()
        self._live: tuple[Any, frozenset[str]] = (None, frozenset())
        self._texts: Recent[tuple[list[Any], Document]] = Recent()
        self._logs: Recent[tuple[Checkpoint, frozenset[str], DocumentLog]] = Recent()
        try:
            backups.upgrade(self.file, in_place=not read_only)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.file.close()

    def live(self) -> frozenset[str]:
        """Give the ids of the imports and merges that count, and the empty id of what came with neither."""
        where = "FROM entries WHERE document = 0 AND kind IN ('import', 'merge')"
        state = self.file.rows(f"SELECT count(*), max(seq || id) {where}")
        known, live = self._live
        if state != known:
            live = live_imports(list(map(Entry._make, self.file.rows(f"SELECT {COLUMNS} {where}"))))
            self._live = state, live
        return live

    def number(self, document: str) -> int | None:
        """Give the number of the document with this hash; 0 for the project itself."""
        return self.file.one("SELECT number FROM documents WHERE hash = ?", [document]) if document else 0

    def numbers(self) -> range:
        """Give a range that holds every document's number."""
        return range(1, (self.file.one("SELECT max(number) FROM documents") or 0) + 1)

    def entries(self, slot: Slot) -> list[Entry]:
        """List a slot's visible entries, oldest first."""
        rows = self.file.rows(
            f"SELECT {COLUMNS} FROM entries WHERE document = ? AND kind = ? AND subject = ? AND owner = ?",
            [self.number(slot.document), slot.kind, slot.subject, slot.owner],
        )
        return visible(map(Entry._make, rows), self.live()) if rows else []

    def value(self, slot: Slot) -> Any:
        """Give a slot's value, or None. Of several, the same one is taken whatever their order in the file."""
        found = standing(self.entries(slot))
        return min(found, key=lambda entry: entry.id).value if found else None

    def own(self, kind: Kind) -> list[Entry]:
        """List the visible entries of one kind that are about the project itself, oldest first."""
        sql = f"SELECT {COLUMNS} FROM entries WHERE document = 0 AND kind = ? ORDER BY seq"
        return visible(map(Entry._make, self.file.rows(sql, [kind])), self.live())

    def values(self, kind: Kind) -> dict[str, Any]:
        """Give the values of the project's own slots of one kind, by subject. Each is what `value` gives."""
        with self.reading(entries := standing(self.own(kind))):
            slots = grouped((entry.subject, entry) for entry in entries)
            return {subject: min(each, key=lambda entry: entry.id).value for subject, each in slots.items()}

    @contextmanager
    def reading(self, entries: Iterable[Entry]) -> Iterator[None]:
        """Report a failure to read these entries as damage, if one of them really is malformed."""
        try:
            yield
        except MALFORMED as error:
            if bad := next((entry for entry in entries if not is_well_formed(entry)), None):
                message = f"{self.path} is damaged: the {bad.kind} “{bad.subject}” cannot be read. Restore a backup."
                raise ProjectError(message) from error
            raise

    def documents(self, numbers: Iterable[int]) -> Iterator[tuple[int, Document]]:
        """Read documents, of which the latest that were read alone are not read and hashed again."""
        sql = f"""SELECT number, CASE WHEN hash {AMONG} THEN NULL ELSE text END, hash, id, title_end, metadata
            FROM documents WHERE number {AMONG}"""
        for chunk in chunks(numbers, _DOCUMENTS_AT_ONCE):
            kept = {kept[1].hash: kept for number in chunk if (kept := self._texts.get(number))}
            for number, text, hash_, *about in self.file.rows(sql, [encode(list(kept)), encode(chunk)]):
                known, document = kept.get(hash_, (None, None))
                if not document or known != about:
                    id_, title_end, metadata = about
                    document = Document(
                        document.text if document else text, id_, title_end, orjson.loads(metadata)
                    )
                    if len(chunk) == 1:
                        self._texts.keep(number, document, (about, document))
                yield number, document

    def logs(self, numbers: Iterable[int], also: Collection[str] = ()) -> Iterator[DocumentLog]:
        """Read documents' logs, removed documents too, counting `also` these batches. No lock is held meanwhile."""
        sql = f"SELECT document, {COLUMNS} FROM entries WHERE document {AMONG} ORDER BY seq"
        for chunk in chunks(numbers, _DOCUMENTS_AT_ONCE):
            live = self.live().union(also) if also else self.live()
            documents = list(self.documents(chunk))
            if len(chunk) == 1 and documents:
                yield self._followed_log(*documents[0], live)
                continue
            entries = defaultdict(list)
            for row in self.file.rows(sql, [encode(chunk)]):
                entries[row[0]].append(Entry._make(row[1:]))
            for number, document in documents:
                yield DocumentLog(number, document, with_withdrawn(entries[number], live))

    def _followed_log(self, number: int, document: Document, live: frozenset[str]) -> DocumentLog:
        """Read a document's log, or only what has been added since it was last read."""
        with self.file.at_rest():
            last = self.file.rows("SELECT seq, id FROM entries ORDER BY seq DESC LIMIT 1")[0]
            seen, was_live, log = self._logs.get(number) or (last, None, None)
            holds = log and log.document is document and was_live == live
            if not (
                holds and log and (log := log if seen == last else self._extended(log, seen, last, live))
            ):
                sql = f"SELECT {COLUMNS} FROM entries WHERE document = ? ORDER BY seq"
                entries = list(map(Entry._make, self.file.rows(sql, [number])))
                log = DocumentLog(number, document, with_withdrawn(entries, live))
            self._logs.keep(number, document, (last, live, log))
            return log

    def _extended(
        self, log: DocumentLog, seen: Checkpoint, last: Checkpoint, live: frozenset[str]
    ) -> DocumentLog | None:
        """Add what actions have written since, unless anything else has happened, or it is quicker to start again."""
        if last[0] - seen[0] > 10 * len(log.entries) + 100 or not self.file.has(seen):
            return None
        sql = (
            f"SELECT {COLUMNS} FROM entries WHERE seq > ? AND (+document = ? OR kind = 'purge') ORDER BY seq"
        )
        new = list(map(Entry._make, self.file.rows(sql, [seen[0], log.number])))
        if any(entry.batch or entry.source not in live or entry.kind == "purge" for entry in new):
            return None
        return log.extended(new) if new else log

    def log(self, document: str) -> DocumentLog | None:
        return next(self.logs([self.number(document) or 0]), None)

    def with_id(self, id_: str) -> list[DocumentLog]:
        """Find the documents that have this PMID or other id, removed ones too."""
        return list(
            self.logs(n for (n,) in self.file.rows("SELECT number FROM documents WHERE id = ?", [id_]))
        )

    def with_hash(self, prefix: str) -> list[DocumentLog]:
        """Find the documents whose hash starts so, removed ones too."""
        rows = self.file.rows(
            "SELECT number FROM documents WHERE hash BETWEEN ? AND ?", [prefix, prefix + "g"]
        )
        return list(self.logs(number for (number,) in rows))

    def count_with_id(self, id_: str) -> int:
        return self.file.one("SELECT count(*) FROM documents WHERE id = ?", [id_])

    def last_entry(self) -> tuple[int, str]:
        """Give the place and id of the last entry that counts. A batch counts by the entry that finishes it."""
        rows = self.file.rows(LAST_CHECKPOINT)
        return rows[0] if rows else (0, "")

    def entry_id(self, seq: int) -> str:
        return self.file.one("SELECT id FROM entries WHERE seq = ?", [seq]) or ""

    def written_between(self, after: int, last: int) -> tuple[list[Slot], bool]:
        """List the slots that actions wrote between two places in the log, and tell if any was another program's."""
        rows = self.file.rows(
            "SELECT kind, subject, coalesce(hash, ''), owner, action FROM entries "
            "LEFT JOIN documents ON number = document WHERE batch = '' AND seq > ? AND seq <= ?",
            [after, last],
        )
        return [Slot._make(row[:4]) for row in rows], not self._own_actions.issuperset(row[4] for row in rows)

    def touched_since(self, seq: int) -> Iterable[int]:
        """Number the documents whose state may have changed since a place in the log."""
        sql = "SELECT DISTINCT document, kind, subject FROM entries WHERE batch = '' AND seq > ?"
        rows = self.file.rows(sql, [seq])
        touched = {document for document, _, _ in rows}
        for _, kind, subject in rows:
            if kind in ("import", "merge"):
                touched.update(self.brought_by(subject)[0])
        return touched - {0}

    def brought_by(self, batch: str) -> tuple[list[int], list[str]]:
        """List the documents that an import or merge wrote about, and the imports that came with it."""
        sql = "SELECT json_group_array(DISTINCT document), json_group_array(DISTINCT source) FROM entries WHERE "
        (row,) = self.file.rows(sql + "batch = ?", [batch])
        if row[0] == "[]":  # an import that came with a merge
            (row,) = self.file.rows(sql + "source = ?", [batch])
        return sorted(set(orjson.loads(row[0])) - {0}), orjson.loads(row[1])

    def purged_since(self, seq: int) -> bool:
        return bool(
            self.file.one("SELECT 1 FROM entries WHERE document = 0 AND kind = 'purge' AND seq > ?", [seq])
        )

    def curator_names(self) -> dict[str, str]:
        """Give each curator's present name by any key that they have had, with the earliest key first.

        Unless they were renamed, it is spelt as it first was.
        """
        spellings: dict[str, str] = {}
        for entry in standing(self.own("curator")):
            spellings.setdefault(entry.subject, entry.value)
        return present_names(spellings, self.values("renamed"))

    @property
    def secret(self) -> str:
        """This random string stays the same for a project and its copies, and is in no export or part."""
        sql = "SELECT id FROM entries WHERE batch = '' ORDER BY seq LIMIT 1"
        return self.file.one(sql) or ""

    def copy_as_of(self, entry_id: str, target: Path) -> bool:
        """Copy the project as it was at an entry. If only runs were kept since, copy nothing and answer false."""
        last = self.file.one("SELECT seq FROM entries WHERE id = ?", [entry_id])
        if not self.file.one("SELECT 1 FROM entries WHERE seq > ? AND kind != 'run'", [last]):
            return False
        self.file.copy_to(target)
        with closing(ProjectFile(target)) as earlier, earlier.transaction() as connection:
            connection.execute("DELETE FROM entries WHERE seq > ?", [last])
        return True

    @contextmanager
    def action(self, who: str, label: str, *, undoable: bool = True) -> Iterator[Writer]:
        """Write one step of `who`'s undo stack, which is on disk when the block ends.

        An action inside another becomes a part of it, and gives it its label if it has none.
        """
        if outer := getattr(self._thread, "writer", None):
            outer.label = outer.label or label
            yield outer
            return
        with self.file.transaction() as connection:
            before = self.file.one("SELECT max(seq) FROM entries") or 0
            self._thread.writer = writer = Writer(self, connection, who, label)
            try:
                yield writer
            finally:
                self._thread.writer = None
            self._own_actions.add(writer.id)
            if undoable and writer.slots:
                connection.execute("DELETE FROM actions WHERE who = ? AND undone = 1", [who])
                connection.execute(
                    "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, (SELECT max(seq) FROM entries), 0)",
                    [writer.id, who, writer.label, before + 1],
                )
            if who and writer.slots and not self.entries(name := Slot("curator", curator_key(who))):
                writer.set(name, who)  # after the action's range, so that no undo takes it back
        with suppress(DeskError):  # the action is saved, and whoever reads next meets the same error
            self.on_commit()


class Writer:
    """A writer appends the entries of one action, inside its transaction."""

    def __init__(self, project: Project, connection: sqlite3.Connection, who: str, label: str) -> None:
        self.project, self.label = project, label
        self.connection = connection
        self.who = who
        self.id = new_id()
        self.at = now()
        self.slots: list[Slot] = []

    def set(self, slot: Slot, value: Any) -> None:
        """Make `value` the slot's only one; None empties it. Setting what is already there writes nothing."""
        current = heads(self.project.entries(slot))
        json = encode(value)
        if {entry.json for entry in current} - {None} != {json} - {None}:
            self.append(slot, json, current)

    def append(self, slot: Slot, json: str | None, supersedes: Sequence[Entry], source: str = "") -> None:
        ids = " ".join(entry.id for entry in supersedes)
        entry = Entry(
            slot.kind, slot.subject, slot.owner, json, new_id(), ids, self.id, self.who, self.at, source
        )
        self.connection.execute(INSERT, (self.project.number(slot.document), *entry))
        self.slots.append(slot)
