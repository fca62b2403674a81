"""A study can run in a process of its own, where it never holds the GIL of a window."""

import ctypes
import multiprocessing
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from wsd_desk.desk import runs
from wsd_desk.desk.curating.scores import column_title
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating import BASELINE, FOLDS, SEED, MentionFilter, Study
from wsd_desk.desk.evaluating.choosing import default_columns, default_linkers, installed_methods
from wsd_desk.errors import Cancelled, DeskError, report_bug
from wsd_desk.mapped import when_closed
from wsd_desk.methods import registry
from wsd_desk.progress import Progress
from wsd_desk.tables import Table
from wsd_desk.workers import WorkerDied, process_pool

T = TypeVar("T")
_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class StudyOptions:
    """These options say what is to be evaluated, by how it departs from the project's columns and the defaults."""

    methods: Mapping[str, bool] = field(default_factory=dict)
    linkers: Mapping[str, bool] = field(default_factory=dict)
    folds: int = FOLDS
    seed: int = SEED
    slice: tuple[str, str] | None = None
    test: Path | None = None
    order: Sequence[str] = ()
    """The tables keep these methods in this order. Without any, the most accurate comes first."""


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
    methods: list[str]
    linkers: list[str]
    waiting: list[str]
    """These methods have no figures yet, so that the others could be shown sooner. A later refresh adds them."""
    slow: bool  # whether those are all slow
    has_test: bool
    order: list[str]
    """If methods have had to wait, this is their order in the tables, which later options should keep."""


@dataclass(frozen=True, slots=True)
class LinkingOverview:
    """This is the summary of a study's linking. While it is `partial`, the finished documents are yet to be marked."""

    headline: str
    notes: list[str]
    tables: dict[str, Table]
    partial: bool
    is_distinct: bool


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
        self._options = StudyOptions()
        self._basis: object = None  # what the process was started with, while it runs

    def refresh(
        self, options: StudyOptions, progress: Progress, *, advance: bool = False, wait: bool = False
    ) -> Overview:
        """Bring the study up to date with the project and these options, as far as that is quick.

        With `advance`, the next of the methods that are `waiting` is added, and with `wait` all, slow ones too.
        """
        self._options = options
        work = partial(_overview, options=options, advance=advance, wait=wait)
        return self.call(work, progress, refreshes=True)

    def rest(self, progress: Progress) -> None:
        """Stop the work on the methods that are waiting."""
        self.call(_rest, progress, refreshes=True)

    def linking(self, from_text: bool, progress: Progress) -> LinkingOverview:
        """Score linking given the spans and, if `from_text`, from the text alone too."""
        return self.call(partial(_linking, from_text=from_text), progress)

    def repeat(self, name: str, progress: Progress) -> Table:
        """Repeat a kept run, and compare the two."""
        return self.call(partial(_repeat, name=name), progress)

    def call(self, work: Callable[..., T], progress: Progress, *, refreshes: bool = False) -> T:
        """Return `work(study, progress=…)` for the study as last refreshed. If `progress` raises, it stops."""
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            progress("", 0, 0)
        status = self._status
        try:
            self._start()
            status.stage = b""
            job = self._pool.submit(_serve, status.wanted, self._options, work, refreshes)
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
        test = self._options.test
        basis = dict(desk.overrides), desk.vocabulary.info.fingerprint, desk.background.info.fingerprint, test
        if basis != self._basis:
            self.close()
            setup = partial(_set_up, self._status, partial(Desk.open, desk.path, **desk.overrides), test)
            self._pool, self._basis = self._running.enter_context(process_pool(1, setup)), basis
            when_closed(self.close, desk.vocabulary, desk.background)  # the process maps them too


_status: _Status  # this and the rest are used in the other process
_study: Callable[[], Study]


def _set_up(status: _Status, open_desk: Callable[[], Desk], test: Path | None) -> None:
    def study() -> Study:
        made = Study(open_desk(), test=test)
        made.title_of = column_title
        return made

    global _status, _study
    _status, _study = status, cache(study)


def _serve(number: int, options: StudyOptions, work: Callable[..., T], refreshes: bool) -> T:
    def progress(stage: str, done: int, total: int) -> None:
        if _status.wanted != number:
            raise Cancelled
        _status.stage, _status.done, _status.total = stage.encode()[:200], done, total

    try:
        if not (refreshes or _study().refreshed):
            _overview(_study(), options, progress)
        return work(_study(), progress=progress)
    except DeskError as error:
        raise DeskError(str(error)) from None  # not every subclass can be unpickled
    except Exception as error:
        raise DeskError(report_bug(error)) from None  # its traceback can be logged only here


def _repeat(study: Study, name: str, progress: Progress) -> Table:
    return runs.compare(
        runs.kept_run(study.desk, name), runs.repeat(study.desk, name, progress), column_title
    )


def _rest(study: Study, progress: Progress) -> None:
    study.end_workers()


def _ticked(default: list[str], changes: Mapping[str, bool]) -> list[str]:
    ticked = dict.fromkeys(default, True) | dict(changes) | {BASELINE: True}
    return [method for method in ticked if ticked[method]]


def _overview(
    study: Study, options: StudyOptions, progress: Progress, advance: bool = False, wait: bool = False
) -> Overview:
    desk, test = study.desk, study.test
    for each in (desk, study.sources.scored):
        each.follow()
    installed = installed_methods(desk, test)
    methods = [m for m in _ticked(default_columns(desk, test), options.methods) if m in installed]
    study.linked = linkers = [
        m for m in _ticked(default_linkers(desk, methods), options.linkers) if m in installed
    ]
    study.methods = methods
    study.folds, study.seed, study.within = options.folds, options.seed, MentionFilter(slice=options.slice)
    if wait:
        study.refresh(progress)
    waiting = [] if wait else study.take_turn(progress, advance=advance)
    waiting += [] if wait else [m for m in methods if registry.is_slow(m) and m not in study.whole.methods]
    summary, slices = study.summary, study.slices()
    listed = [*summary.methods, *waiting]
    order = [m for m in dict.fromkeys([*options.order, *listed]) if m in listed]
    absent = [m for m in desk.settings.columns if m not in installed and not test]
    return Overview(
        len(study.evaluation),
        summary.headline,
        [*study.warnings(), *(f"{method} is not installed here." for method in absent), *summary.cautions],
        summary.notes,
        summary.tables_in(order),
        slices,
        study.within.slice if study.within.slice in slices else None,
        installed,
        methods,
        linkers,
        waiting,
        all(map(registry.is_slow, waiting)),
        test is not None,
        order if waiting or options.order else [],
    )


def _linking(study: Study, from_text: bool, progress: Progress) -> LinkingOverview:
    linking = study.linking(progress, from_text=from_text)
    assert linking  # since the baseline is always ticked
    evaluation, notes = linking.evaluation, [*linking.cautions, *linking.notes]
    is_partial = bool(evaluation.finished and not evaluation.found)
    return LinkingOverview(linking.headline, notes, linking.tables, is_partial, linking.is_distinct)
