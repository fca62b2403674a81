"""A study can run in a process of its own, where it never holds the GIL of a window."""

import ctypes
import multiprocessing
import threading
from collections.abc import Callable
from concurrent import futures
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

from wsd_desk.desk import runs
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating import MentionFilter, Study, installed_methods
from wsd_desk.errors import Cancelled, DeskError, report_bug
from wsd_desk.progress import Progress
from wsd_desk.tables import Table
from wsd_desk.workers import WorkerDied, process_pool

T = TypeVar("T")
_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class StudyOptions:
    """These options say what is to be evaluated."""

    methods: tuple[str, ...]
    folds: int
    seed: int
    slice: tuple[str, str] | None


@dataclass(frozen=True, slots=True)
class Overview:
    """An overview is a study's summary without the mentions, with what else could be asked for."""

    mentions: int
    headline: str
    cautions: list[str]
    notes: list[str]
    tables: dict[str, Table]
    slices: dict[tuple[str, str], str]  # their titles
    slice: tuple[str, str] | None
    installed: list[str]  # methods


class _Status(ctypes.Structure):
    """The two processes share the number of the call whose result is still wanted, and its progress."""

    _fields_ = (("stage", ctypes.c_char * 200), *((n, ctypes.c_int64) for n in ("done", "total", "wanted")))


class StudyProcess:
    """This runs a study of a desk's project in another process. Calls take turns, and block until done."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._status: Any = multiprocessing.RawValue(_Status)
        self._turn = threading.Lock()
        self._running = ExitStack()
        self._basis: object = None  # what the process was started with, while it runs

    def refresh(self, options: StudyOptions, progress: Progress) -> Overview:
        """Bring the study up to date with the project and these options."""
        self._options = options
        return self.call(partial(_overview, options=options), progress)

    def repeat(self, name: str, progress: Progress) -> Table:
        """Repeat a kept run, and compare the two."""
        return self.call(partial(_repeat, name=name), progress)

    def call(self, work: Callable[..., T], progress: Progress) -> T:
        """Return `work(study, progress=…)` for the study as last refreshed. If `progress` raises, it stops."""
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            progress("", 0, 0)
        status = self._status
        try:
            self._start()
            status.stage = b""
            job = self._pool.submit(_serve, status.wanted, self._options, work)
            while not futures.wait([job], _POLL_SECONDS).done:
                progress(status.stage.decode(errors="ignore"), status.done, status.total)
            return job.result()
        except futures.BrokenExecutor as error:
            self.close()
            raise WorkerDied(
                "The evaluation stopped, perhaps for lack of memory. No decision is affected."
            ) from error
        finally:
            status.wanted += 1
            self._turn.release()

    def close(self) -> None:
        """End the process, even in the middle of a call."""
        self._basis = None
        self._running.close()

    def _start(self) -> None:
        desk = self._desk
        basis = dict(desk.overrides), desk.vocabulary.info.fingerprint, desk.background.info.fingerprint
        if basis != self._basis:
            self.close()
            setup = partial(_set_up, self._status, partial(Desk.open, desk.path, **desk.overrides))
            self._pool, self._basis = self._running.enter_context(process_pool(1, setup)), basis


_status: _Status  # this and the rest are used in the other process
_study: Callable[[], Study]


def _set_up(status: _Status, open_desk: Callable[[], Desk]) -> None:
    global _status, _study
    _status, _study = status, cache(lambda: Study(open_desk()))


def _serve(number: int, options: StudyOptions, work: Callable[..., T]) -> T:
    def progress(stage: str, done: int, total: int) -> None:
        if _status.wanted != number:
            raise Cancelled
        _status.stage, _status.done, _status.total = stage.encode()[:200], done, total

    try:
        if not _study().refreshed:
            _overview(_study(), options, progress)
        return work(_study(), progress=progress)
    except DeskError as error:
        raise DeskError(str(error)) from None  # not every subclass can be unpickled
    except Exception as error:
        raise DeskError(report_bug(error)) from None  # its traceback can be logged only here


def _repeat(study: Study, name: str, progress: Progress) -> Table:
    return runs.compare(runs.kept_run(study.desk, name), runs.repeat(study.desk, name, progress))


def _overview(study: Study, options: StudyOptions, progress: Progress) -> Overview:
    study.desk.follow()
    installed = installed_methods(study.desk)
    study.methods = [method for method in options.methods if method in installed]
    study.folds, study.seed, study.within = options.folds, options.seed, MentionFilter(slice=options.slice)
    mentions, summary, slices = len(study.refresh(progress)), study.summary, study.slices()
    missing = [f"{method} is not installed here." for method in options.methods if method not in installed]
    cautions = [*study.desk.warnings(), *missing, *summary.cautions]
    chosen = study.within.slice if study.within.slice in slices else None
    return Overview(
        mentions, summary.headline, cautions, summary.notes, summary.tables, slices, chosen, installed
    )
