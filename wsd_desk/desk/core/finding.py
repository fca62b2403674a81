"""After a large import, other processes find the terms while this one writes the index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from wsd_desk.desk.core.reading import DeskReader
from wsd_desk.desk.core.spreading import Cores, WorkerPlan, spread
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.project.entries import DocumentLog
from wsd_desk.project.state import DocumentState
from wsd_desk.records import Mention

_DOCUMENTS = 200  # whose rows are written in about a tenth of a second
_ABSTRACT = 1500  # characters

_Found = tuple[str, dict[str, list[tuple[Any, ...]]]]
"""This is a finder's key, and by each document's hash its mentions without their document."""


def refresh_on_cores(desk: DeskReader, workers: int | None = None, progress: Progress = silent) -> None:
    """Do as `desk.refresh`, but find terms in so many `workers`, which import the calling script.

    None is one a core, if the documents are many.
    """
    desk.follow()
    if not desk.missing:
        _index_stale(desk, workers, progress)
    desk.refresh(progress)


def _index_stale(desk: DeskReader, workers: int | None, progress: Progress) -> None:
    stale, done = desk.index.stale(-1), 0
    plan, batches = lambda: WorkerPlan.of(_finding, desk.knowledge(), desk), chunks(stale, _DOCUMENTS)
    for numbers, found in spread(_finding(desk), plan, batches, _size, Cores(workers), progress):
        desk.index.update(numbers, partial(_read, desk, found))
        progress("Finding terms", done := done + len(numbers), len(stale))


def _size(numbers: Sequence[int]) -> int:
    return _ABSTRACT * len(numbers)


def _finding(desk: DeskReader) -> Callable[[Sequence[int]], _Found]:
    def find(numbers: Sequence[int]) -> _Found:
        finder = desk.finder
        return finder.key, {
            document.hash: [(m.spans, m.term, m.candidates, m.origin) for m in finder.find(document)]
            for _, document in desk.project.documents(numbers)
        }

    return find


def _read(desk: DeskReader, found: _Found, log: DocumentLog, _: object) -> DocumentState:
    """If the project has been given another finder meanwhile, the terms are found again."""
    rows = found[1].get(log.document.hash) if found[0] == desk.finder.key else None
    return desk.read(log, None if rows is None else [Mention(log.document, *row) for row in rows])
