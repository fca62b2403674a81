"""The backlog is read off the GUI thread, and then follows each change."""

import time
from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from wsd_desk.desk.desk import Change, DocumentState, Topic
from wsd_desk.desk.reviewing.backlog import Backlog, documents_to_review
from wsd_desk.desk.reviewing.cases import Case, Cases
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress

_AT_ONCE = 30  # documents; a larger change is read on the worker's thread
_BATCH_SECONDS = 0.25


class BacklogFollower(QObject):
    """Nothing is read while the view is hidden. The cases arrive in batches, so work can start on the first."""

    changed = Signal()
    _found = Signal(object, object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._desk, self._worker = session.desk, tasks.Worker(self, gives_way=True)
        self.backlog = Backlog()
        self.reading = self._watched = False
        self._stale = True
        self._due: set[str] = set()
        self._put_at: dict[str, object] = {}
        self._read: set[int] = set()
        """These documents have been read since the last reading of all began."""
        self._found.connect(self._take)
        session.changed.connect(self._follow)

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._catch_up()

    def update(self, documents: Iterable[str]) -> None:
        """Read these documents again, by their hashes."""
        self._due.update(documents)
        self._catch_up()

    def put(self, document: DocumentState) -> None:
        """Take the cases of a document that has just been read."""
        if self._put_at.get(document.document.hash) != (now := self._desk.project.last_entry()):
            self._put_at[document.document.hash] = now
            self._read.add(document.number)
            self.backlog.update(document, self._desk.curator)
            self.changed.emit()

    def _follow(self, change: Change) -> None:
        whole = Topic.DOCUMENTS in change.topics and (change.external or not change.mentions)
        self._stale |= whole or Topic.SETTINGS in change.topics
        self.update(hash_ for hash_, _ in change.mentions)

    def _catch_up(self) -> None:
        if not self._watched:
            return
        due, self._due, project = self._due, set(), self._desk.project
        if self._stale or len(due) > _AT_ONCE:
            self._read_all()
            return
        now = project.last_entry()
        for log in project.logs(project.number(each) or 0 for each in due if self._put_at.get(each) != now):
            if log.present:
                self.put(self._desk.read(log))

    def _read_all(self) -> None:
        self._stale, self.reading, self._put_at = False, True, {}
        self._read = reading = set[int]()
        desk = self._desk

        def read(progress: Progress) -> dict[int, list[Case]]:
            batch, due = dict[int, list[Case]](), 0.0
            for document in documents_to_review(desk, progress):
                batch[document.number] = Cases(document, desk.curator).unsettled()
                if batch[document.number] and time.monotonic() > due:
                    self._found.emit(reading, batch)  # Qt carries it to the GUI thread
                    batch, due = {}, time.monotonic() + _BATCH_SECONDS
            return batch

        def done(batch: dict[int, list[Case]]) -> None:
            self.reading = False
            self.backlog.keep_only(reading | batch.keys())
            self._take(reading, batch)

        self._worker.submit(read, done, key="backlog")
        self.changed.emit()

    def _take(self, reading: set[int], batch: dict[int, list[Case]]) -> None:
        if reading is self._read:
            for number in batch.keys() - reading:  # one that was put meanwhile is newer
                self.backlog.put(number, batch[number])
            reading.update(batch)
            self.changed.emit()
