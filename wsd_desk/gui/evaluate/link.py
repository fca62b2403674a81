"""The Evaluate view's requests to its server: quick ones go ahead of slow ones, which then resume."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.evaluate.process import ServerProcess
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress


class Link:
    def __init__(self, view: QWidget, session: Session, failed: Callable[[DeskError], None]) -> None:
        self._view, self._desk, self._failed = view, session.desk, failed
        self._server = ServerProcess(session.desk.path)
        self._worker = tasks.Worker(view)
        self._slow: dict[str, Callable[[], None]] = {}
        self._jobs: dict[str, tasks.Job] = {}
        view.destroyed.connect(self._server.close)

    def ask(
        self,
        key: str,
        call: tuple[Any, ...],
        done: Callable[[Any], None],
        failed: tasks.Failed | None = None,
        *,
        slow: bool = False,
    ) -> None:
        """Make a call quietly, in place of any earlier one with this key."""

        def work(progress: Progress) -> Any:
            try:
                return self._call(progress, call)
            except Exception as error:  # so that the view hears of unexpected ones too
                return error

        def finish(outcome: Any) -> None:
            self._slow.pop(key, None)
            self._jobs.pop(key, None)
            if isinstance(outcome, DeskError):
                (failed or self._failed)(outcome)
            elif isinstance(outcome, Exception):
                self._failed(DeskError("The evaluation met an unexpected error."))
                raise outcome
            else:
                done(outcome)

        def submit() -> None:
            self._jobs[key] = self._worker.submit(work, finish, key=key)

        self._slow.pop(key, None)
        submit()
        for resume in self._slow.values():  # what they have computed so far is kept
            resume()
        if slow:
            self._slow[key] = submit

    def run(self, title: str, call: tuple[Any, ...], done: Callable[[Any], None]) -> None:
        """Make a call that the user asked for, with progress and Cancel."""
        tasks.run(self._view, title, lambda progress: self._call(progress, call), done)

    def stop(self) -> None:
        for key in self._jobs:
            self._worker.drop(key)
        self._jobs.clear()
        self._slow.clear()

    def progress(self) -> str:
        """Of the slow work in hand, in words."""
        for key in self._slow:
            stage, done, total = self._jobs[key].state
            if stage:
                return f"{stage} {done / total:.0%}" if total else f"{stage}…"
        return ""

    def _call(self, progress: Progress, call: tuple[Any, ...]) -> Any:
        if call[0] == "refresh":
            desk = self._desk
            fingerprints = desk.vocabulary.info.fingerprint, desk.background.info.fingerprint
            self._server.call(progress, "open", dict(desk.overrides), *fingerprints)
        return self._server.call(progress, *call)
