"""Unasked and off the GUI thread, the window follows other programs, keeps lists up to date and makes backups."""

import sys
import threading
import time
from collections import Counter

from PySide6.QtCore import QObject, QTimer, Signal

from wsd_desk.desk import Desk, projects
from wsd_desk.desk.highlights import unmatched_terms, unmatched_text
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress

_POLL_SECONDS = 1


class Refresher(QObject):
    counted = Signal(object)
    """This carries the counts of the project's mentions by status."""
    working = Signal(str)
    """This says what is under way, or is empty."""
    warned = Signal(str)
    """This says what the curator should know of until it is mended."""
    unmatched = Signal(str)
    """This says which of the scope's terms match nothing, or is empty."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._desk = session, session.desk
        self._lists = tasks.Worker(self, gives_way=True)
        self._polls, self._backups = tasks.Worker(self), tasks.Worker(self)
        self._job: tasks.Job | None = None
        self._announce = False
        self._unmatched: list[str] = []
        self._finder_key: str | None = None
        self._backup_trouble: list[str] = []
        self._soon = tasks.timer(self, 0.3, self.refresh, once=True)
        tasks.timer(self, _POLL_SECONDS, self.poll).start()
        tasks.timer(self, projects.BACKUP_SECONDS, self.back_up).start()
        session.decisions_changed.connect(self._refresh_soon)
        session.documents_changed.connect(self._refresh_lists)
        session.settings_changed.connect(self._refresh_lists)

    def refresh(self) -> None:
        """Bring the lists, counts and warnings up to date."""
        if self._job is None:
            self._job = self._lists.submit(self._catch_up, self._caught_up, self._warn)
            self._job.ended = self._ended
        else:
            self._soon.start()

    def poll(self) -> None:
        """Look for other programs' writes, which then come through the session, or show how a refresh is going."""
        if self._job is None:
            self._polls.submit(lambda _: self._desk.follow(), failed=lambda _: self.refresh())
            return
        stage, done, total = self._job.state
        if total:
            self.working.emit(f"{stage} · {done / total:.0%}")
            self._session.lists_changed.emit()

    def back_up(self) -> None:
        def note(error: object) -> None:
            self._backup_trouble = [f"No backup was made. {error}"] if isinstance(error, DeskError) else []
            self.refresh()

        self._backups.submit(lambda _: projects.back_up_if_due(self._desk), note, note)

    def close(self) -> None:
        """Stop all work, then back up and close the project. The program waits for the thread before it ends."""
        self._session.blockSignals(True)
        for timer in self._session.window.findChildren(QTimer):
            timer.stop()
        jobs = tasks.drop_within(self._session.window)
        threading.Thread(target=_close, args=(self._desk, jobs), name="closing").start()

    def _refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _refresh_lists(self) -> None:
        self._announce = True
        self.refresh()

    def _catch_up(self, progress: Progress) -> tuple[bool, Counter, list[str]]:
        desk = self._desk
        # Another reader may have done the work of the refresh, on opening or after the finder was trained again.
        changed = desk.refresh(progress) or desk.finder.key != self._finder_key
        self._finder_key = desk.finder.key
        if changed or self._announce:
            terms = unmatched_terms(desk)
            self._unmatched = terms if terms and desk.lists.document_numbers() else []
        # A part needs no vocabulary or background, so it is no fault that they are missing.
        return changed, desk.lists.tally(), [] if desk.settings.part_for else desk.warnings()

    def _caught_up(self, result: tuple[bool, Counter, list[str]]) -> None:
        changed, tally, warnings = result
        self._warn(*warnings)
        self.counted.emit(tally)
        self.unmatched.emit(unmatched_text(self._unmatched))
        if changed or self._announce:
            self._announce = self._soon.isActive()
            self._session.lists_changed.emit()

    def _ended(self) -> None:
        self._job = None
        self.working.emit("")

    def _warn(self, *warnings: DeskError | str) -> None:
        self.warned.emit("\n".join([*map(str, warnings), *self._backup_trouble]))


def _close(desk: Desk, jobs: list[tasks.Job]) -> None:
    started = time.monotonic()
    for job in jobs:
        job.over.wait(max(0, started + job.grace - time.monotonic()))
    try:
        projects.back_up_if_due(desk)
    except (DeskError, OSError) as error:
        print(f"No backup was made. {error}", file=sys.stderr)
    finally:
        desk.close()
