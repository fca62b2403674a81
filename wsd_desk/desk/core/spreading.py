"""Batches of documents are spread over this computer's cores or a Dask cluster, and come back in order."""

from __future__ import annotations

import pickle
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES
from wsd_desk.errors import DeskError
from wsd_desk.methods import registry
from wsd_desk.paths import STARTER
from wsd_desk.progress import Progress
from wsd_desk.version import __version__

if TYPE_CHECKING:
    from wsd_desk.desk.core.reading import DeskReader
    from wsd_desk.methods.knowledge import Knowledge

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MAX_WORKERS = 8  # unless more are asked for; each takes a few hundred MB
MIN_CHARACTERS = 3_000_000  # about 2,000 abstracts; fewer are done about as soon as workers are up to speed
_AHEAD = 2  # batches for each worker
_IDLE_SECONDS = 300  # after which a cluster's worker lets go of the project and its memory


@dataclass(frozen=True)
class Cores:
    """Work runs in so many processes, or on the cluster of a `scheduler`. None is one a core, for a large input."""

    workers: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise DeskError(f"The number of workers must be at least 1, not {self.workers}.")

    def count(self, characters: int) -> int:
        """Return the number of this computer's processes that work on an input of some size."""
        from wsd_desk.workers import usable_cores

        return self.workers or (min(usable_cores(), MAX_WORKERS) if characters >= MIN_CHARACTERS else 1)

    def running(self, methods: Iterable[str]) -> Self:
        """A language model keeps its own pace, and a plug-in may not bear being loaded twice or split up."""
        alone = [spec for spec in methods if registry.is_plugin(spec) or registry.is_slow(spec)]
        if alone and (self.scheduler or (self.workers or 1) > 1):
            raise DeskError(f"{alone[0]} runs in one process only. Leave out the workers and the scheduler.")
        return type(self)() if alone else self


@dataclass(frozen=True)
class WorkerPlan:
    """This tells another process how to do what this one does."""

    make: bytes
    """It is pickled once, since it may be large and goes with every batch."""
    project: tuple[Path, str, dict[str, str]] | None
    stores: tuple[tuple[Path, str], ...]
    version: str = __version__
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(
        cls, make: Callable[..., Callable[[Any], Any]], knowledge: Knowledge, desk: DeskReader | None
    ) -> WorkerPlan:
        """`make` takes a `desk`, or a `vocabulary` and a `background`, and returns what works on a batch."""
        stores = knowledge.vocabulary, knowledge.background
        project = (desk.path.absolute(), desk.curator, desk.overrides) if desk else None
        return cls(
            pickle.dumps(make),
            project,
            tuple((store.path.absolute(), store.info.fingerprint) for store in stores),
        )


def spread(
    work: Callable[[Batch], Result],
    plan: Callable[[], WorkerPlan],
    batches: Iterable[Batch],
    characters: Callable[[Batch], int],
    cores: Cores,
    progress: Progress,
) -> Iterator[tuple[Batch, Result]]:
    """Yield each batch with its result, by `work` in this process or by the `plan` in others."""
    from wsd_desk import workers

    count, batches = cores.count(MIN_CHARACTERS), iter(batches)
    if cores == Cores(None) and count > 1:
        first, size = [], 0
        while size < MIN_CHARACTERS and (batch := next(batches, None)) is not None:
            first.append(batch)
            size += characters(batch)
        count, batches = cores.count(size), chain(first, batches)
    if count == 1 and not cores.scheduler:
        yield from ((batch, work(batch)) for batch in batches)
        return
    with workers.pool_or_cluster(count, cores.scheduler) as (pool, count):
        done = workers.in_order(
            pool, partial(_job, plan()), batches, _AHEAD * count, lambda: progress("", 0, 0)
        )
        for batch, (result, refusal) in done:
            if refusal:
                raise DeskError(refusal)
            yield batch, result


class _Worker:
    """A worker keeps what it made for the latest run. A cluster's worker may have threads, which take turns."""

    def __init__(self) -> None:
        self._turn, self._held = threading.RLock(), ExitStack()
        self._made: dict[str, Callable[[Any], Any]] = {}
        self._idle = threading.Timer(0, self._forget)

    def do(self, plan: WorkerPlan, batch: Any) -> Any:
        with self._turn:
            self._idle.cancel()
            self._idle = threading.Timer(_IDLE_SECONDS, self._forget)
            self._idle.daemon = True
            try:
                if plan.run not in self._made:
                    self._forget()
                    self._made[plan.run] = self._make(plan)
                return self._made[plan.run](batch)
            finally:
                self._idle.start()

    def _make(self, plan: WorkerPlan) -> Callable[[Any], Any]:
        from wsd_desk.desk.core.resources import fingerprints

        if plan.version != __version__:
            raise DeskError(f"A worker has WSD Desk {__version__}, and this computer {plan.version}.")
        names, desk = {}, None
        for kind, (path, fingerprint) in zip((VOCABULARIES, BACKGROUNDS), plan.stores, strict=True):
            name = names[kind.noun] = self._held.enter_context(kind.borrowed(path))
            if not kind.path(name).exists():
                raise DeskError(f"A worker cannot see {path}. Workers must have it under the same path.")
            if name != STARTER and fingerprint not in fingerprints({kind.noun: name}).values():
                raise DeskError(f"A worker finds another {kind.noun} at {path} than this computer opened.")
        if plan.project:
            from wsd_desk.desk.desk import Desk

            path, curator, overrides = plan.project
            desk = self._held.enter_context(Desk.open(path, curator, **overrides))
        return pickle.loads(plan.make)(**({"desk": desk} if desk else names))

    def _forget(self) -> None:
        with self._turn:
            self._made.clear()
            self._held.close()


_WORKER = _Worker()


def _job(plan: WorkerPlan, batch: Any) -> tuple[Any, str]:
    """A refusal comes back as text, which always pickles."""
    try:
        return _WORKER.do(plan, batch), ""
    except DeskError as error:
        return None, str(error)
