"""This module does work off the GUI thread. The work never touches a widget, but its callbacks may."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakSet

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from wsd_desk.desk.projects import ProjectLost
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.phrases import undirected
from wsd_desk.progress import Progress

T = TypeVar("T")
Work = Callable[[Progress], T]
Done = Callable[[T], object] | None
Failed = Callable[[DeskError], None] | None

_GRACE_SECONDS = 10.0
_LONGEST_HOLD_SECONDS = 0.25  # in case the GUI thread is waiting for a lock that a held job has
_unfinished: set["Job"] = set()
_afterwards: WeakSet["Afterwards"] = WeakSet()


class MainThreadInvoker(QObject):
    """An invoker carries calls from any thread to the GUI thread."""

    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


@cache
def invoker() -> Callable[[Callable[[], None]], None]:
    """Return a function by which any thread can queue a call on the GUI thread. Ask for it on that thread."""
    return MainThreadInvoker().sent.emit


class _Hold:
    """While the GUI thread answers an event, no worker starts, and those that can wait do so.

    A worker beside it would take every other turn at the GIL, and make a key three times as slow.
    """

    def __init__(self) -> None:
        self.over = threading.Event()
        self.over.set()
        self.asked_at = time.monotonic()
        self.starting: list[threading.Thread] = []
        self._timer = timer(QCoreApplication.instance(), 0, self._end_if_idle, once=True)

    def begin(self) -> None:
        if self.over.is_set():
            self.over.clear()
            self._timer.start()

    def _end_if_idle(self) -> None:
        self._timer.start() if _waits_for_frame() else self.end()

    def end(self) -> None:
        self.over.set()
        while self.starting:
            self.starting.pop(0).start()


_hold = cache(_Hold)


def hold() -> None:
    """Keep the workers waiting until the GUI thread has painted and is back in an event loop."""
    _hold().asked_at = time.monotonic()
    _hold().begin()


def last_hold() -> float:
    """Say when `hold` was last called, which each key and each change does."""
    return _hold().asked_at


@dataclass(eq=False)
class Job:
    """A job is one piece of work. `state` is its last report: the stage, the units done and their total."""

    owner: QObject
    work: Work[Any]
    done: Done[Any]
    failed: Failed
    state: tuple[str, int, int] = ("", 0, 0)
    cancelled: bool = False
    dropped: bool = False
    over: threading.Event = field(default_factory=threading.Event)
    ended: Callable[[], None] | None = None
    """It is called before `done` or `failed`, and also if the job was dropped or hit a bug."""
    grace: float = _GRACE_SECONDS
    """When its window closes, it is given so many seconds to stop."""

    def cancel(self) -> None:
        """Stop at the next progress report. Work that finishes first is still delivered."""
        self.cancelled = True

    def drop(self) -> None:
        """Cancel, and call nothing back."""
        self.cancelled = self.dropped = True

    def report(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.state = stage, done, total


class Worker:
    """A worker is one thread that does quiet work in turn, for as long as `owner` lives.

    A job replaces the earlier one of the same `key`, whose result is never delivered. It starts after any `hold`,
    and if the worker `gives_way` it also waits for one at each progress report.
    """

    def __init__(self, owner: QObject, grace: float = _GRACE_SECONDS, *, gives_way: bool = False) -> None:
        self._owner, self._grace, self._gives_way = owner, grace, gives_way
        self._invoke, self._hold = invoker(), _hold()
        self._lock = threading.Lock()
        self._waiting: list[Job] = []
        self._newest: dict[Hashable, Job] = {}
        self._running = False
        owner.destroyed.connect(partial(_drop_all, self._newest))

    def submit(
        self,
        work: Work[T],
        done: Done[T] = None,
        failed: Failed = None,
        *,
        key: Hashable = None,
        urgent: bool = False,
    ) -> Job:
        """Call `done(work(progress))`. A `DeskError` goes to `failed`, or else to a message box."""
        job = Job(self._owner, work, done, failed, grace=self._grace)
        self._hold.begin()
        self.drop(key)
        self._newest[key] = job
        _unfinished.add(job)
        with self._lock:
            self._waiting.insert(0 if urgent else len(self._waiting), job)
            idle, self._running = not self._running, True
        if idle:
            self._hold.starting.append(threading.Thread(target=self._drain, daemon=True))
        return job

    def drop(self, key: Hashable = None) -> None:
        if key in self._newest:
            self._newest.pop(key).drop()

    def _drain(self) -> None:
        while True:
            self._hold.over.wait(_LONGEST_HOLD_SECONDS)
            with self._lock:
                if not self._waiting:
                    self._running = False
                    return
                job = self._waiting.pop(0)
            result, error = None, None
            try:
                job.report(*job.state)
                result = job.work(partial(self._report, job))
            except Exception as raised:
                error = raised
            self._invoke(partial(self._finish, job, result, error))
            job.over.set()

    def _report(self, job: Job, stage: str, done: int, total: int) -> None:
        if self._gives_way:
            self._hold.over.wait(_LONGEST_HOLD_SECONDS)
        job.report(stage, done, total)

    def _finish(self, job: Job, result: Any, error: Exception | None) -> None:
        _unfinished.discard(job)
        if not shiboken6.isValid(self._owner):
            return
        if job.ended:
            job.ended()
        if job.dropped:
            return
        if error is None:
            if job.done:
                job.done(result)
        elif not isinstance(error, DeskError):
            raise error  # to the handler of unexpected errors
        elif job.failed:
            job.failed(error)
        elif not isinstance(error, Cancelled | ProjectLost):  # the window says once that it lost its file
            plain.warn(self._owner if isinstance(self._owner, QWidget) else None, str(error))


def _drop_all(jobs: dict[Hashable, Job]) -> None:
    for job in jobs.values():
        job.drop()


class ProgressView(QWidget):
    """This shows a job's stage above a bar, once the job has taken a while."""

    appeared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self._stage, self._bar = plain.ElidedLabel(), QProgressBar(textVisible=False)
        layouts.below(self._stage, self._bar, parent=self).hide()
        self._timer = timer(self, 0.25, self._refresh)

    def watch(self, job: Job, title: str) -> None:
        self._job, self.title = job, title
        self._bar.setAccessibleName(title)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.hide()

    def _refresh(self) -> None:
        stage, done, total = self._job.state
        figure = f"{done / total:.0%}" if total else f"{done:,}" if done else ""
        text = " · ".join(filter(None, (stage or self.title, figure)))
        self._stage.setText("Stopping…" if self._job.cancelled else text)
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(int(1000 * done / total) if total else 0)
        if not self._job.over.is_set():
            self.show()
            self.appeared.emit()


class _ProgressDialog(QDialog):
    """This window shows a job's progress. Closing it cancels the job."""

    def __init__(self, parent: QWidget, title: str, modal: bool, job: Job) -> None:
        super().__init__(parent)
        self.setWindowTitle(undirected(title))
        self.setModal(modal)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not modal)
        self.setMinimumWidth(440)
        self._job, self._view = job, ProgressView()
        cancel = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        cancel.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self._view)
        layout.addWidget(cancel)
        self._view.appeared.connect(self.show)
        self._view.watch(job, title)
        job.ended = self._finish

    def _finish(self) -> None:
        self._view.stop()
        self.hide()
        self.deleteLater()

    def reject(self) -> None:
        self._job.cancel()


def run(parent: QWidget, title: str, work: Work[T], done: Done[T] = None, *, modal: bool = True) -> Job:
    """Do what the user asked for on a thread of its own, with progress and Cancel if it takes a while.

    A `DeskError` is shown in a message box. With `modal=False` the curator can work on meanwhile.
    """

    def fail(error: DeskError) -> None:
        if not isinstance(error, Cancelled):
            plain.warn(parent, str(error))

    job = Worker(parent).submit(work, done, fail)
    _ProgressDialog(parent, title, modal, job)
    return job


def timer(parent: QObject | None, seconds: float, call: Callable[[], None], *, once: bool = False) -> QTimer:
    """Make a timer that has yet to be started."""
    made = QTimer(parent, interval=round(1000 * seconds), singleShot=once)
    made.timeout.connect(call)
    return made


class Afterwards(QTimer):
    """This makes a call once the frame at hand has been painted, and only once however often it was started."""

    def __init__(self, parent: QObject, call: Callable[[], object]) -> None:
        super().__init__(parent, interval=0, singleShot=True)
        self.timeout.connect(call)
        _afterwards.add(self)


def busy() -> bool:
    """Return whether any job has yet to be delivered, or any call to be made afterwards."""
    return bool(_unfinished) or _waits_for_frame()


def _waits_for_frame() -> bool:
    return any(shiboken6.isValid(each) and each.isActive() for each in _afterwards)


def drop_within(window: QObject) -> list[Job]:
    """Drop the jobs of a window and its parts. Until each is `over`, it may still be using the project."""

    def within(owner: QObject | None) -> bool:
        if owner is None:
            return False
        return not shiboken6.isValid(owner) or owner is window or within(owner.parent())

    jobs = [job for job in _unfinished if within(job.owner)]
    for job in jobs:
        job.drop()
    _hold().end()  # the event loop may be about to end
    return jobs


def in_progress(window: QWidget) -> list[str]:
    """List the titles of what the user asked for and is still running."""
    return [view.title for view in window.findChildren(ProgressView) if view.isVisible()]
