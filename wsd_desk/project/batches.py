"""Long writes: many short transactions that stay invisible until a last one makes them count."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from wsd_desk.paths import scratch
from wsd_desk.project.entries import DocumentLog, Entry, Kind, Slot, encode, new_id, now
from wsd_desk.project.file import ProjectError
from wsd_desk.project.store import INSERT, Project, Writer
from wsd_desk.records import Document

_ROWS = 600  # a transaction of this many takes about a frame
_ABANDONED_SECONDS = 2 * 24 * 3600


class Batch:
    """A batch is an import or a merge that is under way."""

    def __init__(self, project: Project, kind: Literal["import", "merge"], who: str) -> None:
        self.project = project
        self.kind = kind
        self.who = who
        self.id = new_id()
        self.at = now()
        self._waiting: list[tuple[Document | None, Sequence[Entry]]] = []
        self._hashes: set[str] = set()
        self._rows = 0

    def entry(self, kind: Kind, subject: str, value: Any, owner: str = "", supersedes: str = "") -> Entry:
        """Make a new entry. One made by an import goes when the import is removed, also after a merge."""
        source = self.id if self.kind == "import" else ""
        return Entry(
            kind, subject, owner, encode(value), new_id(), supersedes, self.id, self.who, self.at, source
        )

    def add(self, document: Document | None, entries: Sequence[Entry]) -> None:
        """Write entries about a document, and the document if it is new; with None, about the project."""
        self._waiting.append((document, entries))
        self._hashes.add(document.hash if document else "")
        self._rows += len(entries) + 2
        if self._rows >= _ROWS:
            self.flush()

    def log(self, document: Document) -> DocumentLog | None:
        """Read a document as it will be once this batch is finished, or None if the file does not have it."""
        if document.hash in self._hashes:
            self.flush()
        number = self.project.number(document.hash)
        return next(self.project.logs([number], [self.id])) if number else None

    def flush(self) -> None:
        if not self._waiting:
            return
        with self.project.file.transaction() as connection:
            self._refuse_if_swept()
            rows = []
            for document, entries in self._waiting:
                number = self.project.number(document.hash) if document else 0
                if number is None and document:
                    number = connection.execute(
                        "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
                        [
                            document.hash,
                            document.id,
                            document.title_end,
                            encode(dict(document.metadata)),
                            document.text,
                        ],
                    ).lastrowid
                rows += [(number, *entry[:-1], self.id) for entry in entries]
            connection.executemany(INSERT, rows)
        self._waiting, self._hashes, self._rows = [], set(), 0
        time.sleep(0.001)  # let a waiting key press in

    @contextmanager
    def finishing(self, label: str, about: dict[str, Any], *, undoable: bool = True) -> Iterator[Writer]:
        """Make it all visible, as one step of undo together with whatever the block writes."""
        self.flush()
        with self.project.action(self.who, label, undoable=undoable) as writer:
            self._refuse_if_swept()
            writer.connection.execute("DELETE FROM unfinished WHERE batch = ?", [self.id])
            writer.set(Slot(self.kind, self.id), about)
            yield writer

    def finish(self, label: str, about: dict[str, Any], *, undoable: bool = True) -> None:
        with self.finishing(label, about, undoable=undoable):
            pass

    def _refuse_if_swept(self) -> None:
        if self.project.file.one("SELECT abandoned FROM unfinished WHERE batch = ?", [self.id]) != 0:
            raise ProjectError(
                f"{self.project.path} was opened by another user during the {self.kind}, which added nothing."
            )


@contextmanager
def batch(project: Project, kind: Literal["import", "merge"], who: str) -> Iterator[Batch]:
    """Begin a batch, which is swept away unless the block finishes it."""
    started = Batch(project, kind, who)
    with _running(started.id):
        with project.file.transaction() as connection:
            connection.execute("INSERT INTO unfinished VALUES (?, 0, ?)", [started.id, int(time.time())])
        try:
            yield started
        finally:
            with suppress(ProjectError):  # if unfinished it stays invisible, and the next sweep takes it
                _discard(project, started.id)


def sweep(project: Project) -> None:
    """Delete what killed imports and merges left. One that another user or computer began may still be running."""
    for id_, began in project.file.rows("SELECT batch, began FROM unfinished"):
        if _lock_file(id_).exists() or (began or 0) < time.time() - _ABANDONED_SECONDS:
            with suppress(Timeout, ProjectError), _running(id_):
                _discard(project, id_)


def _lock_file(id_: str) -> Path:
    return scratch("locks") / f"{id_.encode().hex()[:80]}.lock"  # the id may come from someone else's file


@contextmanager
def _running(id_: str) -> Iterator[None]:
    path = _lock_file(id_)
    with FileLock(path, timeout=0):
        yield
    with suppress(OSError):
        path.unlink()


def _discard(project: Project, id_: str) -> None:
    while project.file.one("SELECT 1 FROM unfinished WHERE batch = ?", [id_]):
        with project.file.transaction() as connection:
            if not connection.execute("UPDATE unfinished SET abandoned = 1 WHERE batch = ?", [id_]).rowcount:
                return
            rows = project.file.rows(
                "SELECT seq, document FROM entries WHERE batch = ? LIMIT ?", [id_, _ROWS]
            )
            if not rows:
                connection.execute("DELETE FROM unfinished WHERE batch = ?", [id_])
                return
            connection.executemany("DELETE FROM entries WHERE seq = ?", [row[:1] for row in rows])
            connection.executemany(
                "DELETE FROM documents WHERE number = ? AND NOT EXISTS (SELECT 1 FROM entries WHERE document = number)",
                {row[1:] for row in rows},
            )
        time.sleep(0.001)
