"""The Evaluate view asks its study's process for work. Quick requests go ahead of slow ones, which then resume."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating.process import StudyProcess
from wsd_desk.gui import tasks
from wsd_desk.gui.tasks import T, Work


class StudyLink:
    """The link does the view's quiet work in turn, and gives any error to `failed`."""

    def __init__(self, view: QWidget, desk: Desk, failed: tasks.Failed) -> None:
        self.desk, self.process, self._failed = desk, StudyProcess(desk), failed
        self._worker = tasks.Worker(view)
        self._slow: dict[str, Callable[[], None]] = {}
        self._jobs: dict[str, tasks.Job] = {}
        view.destroyed.connect(self.process.close)

    def on_study(self, work: Callable[..., T], **arguments: Any) -> Work[T]:
        """Return the task of calling a function of the study, in the study's process."""
        return partial(self.process.call, partial(work, **arguments))

    def ask(self, key: str, work: Work[T], done: Callable[[T], None], slow: bool = False) -> None:
        """Do a task quietly, in place of any earlier one with this key."""

        def finish(result: T) -> None:
            self._slow.pop(key, None)
            done(result)

        def submit() -> None:
            self._jobs[key] = self._worker.submit(work, finish, self._failed, key=key)

        self._slow.pop(key, None)
        submit()
        for resume in self._slow.values():  # what they have computed so far is kept
            resume()
        if slow:
            self._slow[key] = submit

    def stop(self) -> None:
        for key in self._jobs:
            self._worker.drop(key)
        self._slow.clear()

    @property
    def is_working(self) -> bool:
        """Tell whether any slow work is in hand."""
        return bool(self._slow)

    def progress(self) -> str:
        """Say how far the slow work in hand has got."""
        for key in self._slow:
            stage, done, total = self._jobs[key].state
            if stage:
                return f"{stage} {done / total:.0%}" if total else f"{stage}…"
        return ""
