"""The cases that are left to settle are listed here, and kept up to date a document at a time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.reviewing.cases import KINDS, QUEUES, Case, Cases, Kind, Queue
from wsd_desk.desk.teams.names import known_curator
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class CaseFilter:
    """A filter keeps a term's cases, those in which a pair of curators differ, or one from the rest, and a kind."""

    term: str = ""
    curators: tuple[str, ...] = ()
    kind: Kind | None = None

    def __or__(self, other: "CaseFilter") -> "CaseFilter":
        return CaseFilter(other.term or self.term, other.curators or self.curators, other.kind or self.kind)

    def keeps(self, case: Case) -> bool:
        if self.term and all(state.mention.term != self.term for state in case.states):
            return False
        if not (self.curators or self.kind):
            return True
        kind = case.kind(self.curators)
        return kind == self.kind if self.kind else kind is not None


def documents_to_review(desk: Desk, progress: Progress = silent) -> Iterator[DocumentState]:
    """Go through the documents that have unsettled mentions, and then those in which only types can differ."""
    desk.refresh(progress)
    lists = desk.lists
    first = lists.document_numbers(show="unsettled")
    rest = sorted({row.number for row in lists.documents() if row.gold} - set(first))
    for done, document in enumerate(lists.answered_documents(first + rest)):
        progress("Reading answers", done, len(first) + len(rest))
        yield document


def disputes(
    desk: Desk,
    queue: Queue = "disputed",
    *,
    term: str = "",
    curators: Iterable[str] = (),
    kind: Kind | None = None,
    limit: int | None = None,
    progress: Progress = silent,
) -> list[Case]:
    """List the disputed, waiting or unsure cases in reading order, and those of otherwise settled documents last.

    `curators` keeps those in which a pair differ, or one from the rest. `kind` is `concept`, `span` or `type`.
    """
    for what, given, known in ("list", queue, QUEUES), ("kind", kind or KINDS[0], KINDS):
        if given not in known:
            raise DeskError(f"There is no {what} “{given}”. Choose one of {', '.join(known)}.")
    wanted = CaseFilter(term and desk.term(term), _known_curators(desk, as_tuple(curators)), kind)
    each = (Cases(document, desk.curator).unsettled() for document in documents_to_review(desk, progress))
    kept = (case for case in chain.from_iterable(each) if case.queue == queue and wanted.keeps(case))
    return list(islice(kept, limit or None))


def _known_curators(desk: Desk, names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) > 2:
        raise DeskError("Name one curator or a pair.")
    return tuple(known_curator(desk, name) for name in names)


class Backlog:
    """A backlog holds every unsettled case. `listed` has each queue's cases that pass the filter, in reading order."""

    def __init__(self, wanted: CaseFilter | None = None) -> None:
        self.wanted = wanted or CaseFilter()
        self.listed: dict[Queue, list[Case]] = {queue: [] for queue in QUEUES}
        self.totals: Counter[Queue | None] = Counter()
        """These count each queue's cases, whatever the filter."""
        self._cases: dict[int, list[Case]] = {}
        self._last: tuple[DocumentState, str, list[Case]] | None = None

    @property
    def curators(self) -> set[str]:
        """These have answered a case, or are awaited for one."""
        names: set[str] = set()
        for case in chain.from_iterable(self._cases.values()):
            names.update(case.awaited, (v.curator for v in case.voters if not v.adjudicated))
        return names

    def update(self, document: DocumentState, reader: str) -> None:
        """Find a document's cases. If it is the one that was updated last, only what has changed is looked at."""
        cases, last = Cases(document, reader), self._last
        same = last and (last[0].number, last[1]) == (document.number, reader)
        found = cases.unsettled_since(last[0], last[2]) if last and same else cases.unsettled()
        self._last = document, reader, found
        self.put(document.number, found)

    def put(self, document: int, cases: list[Case]) -> None:
        """Take a document's cases in place of those that it had."""
        if not (cases or self._cases.get(document)):
            return
        self.totals.subtract(case.queue for case in self._cases.get(document, ()))
        self.totals.update(case.queue for case in cases)
        self._cases[document] = cases
        kept = list(filter(self.wanted.keeps, cases))
        for queue, listed in self.listed.items():
            start, end = (bisect_left(listed, n, key=lambda c: c.document) for n in (document, document + 1))
            listed[start:end] = [case for case in kept if case.queue == queue]

    def keep_only(self, documents: Iterable[int]) -> None:
        for document in self._cases.keys() - documents:
            self.put(document, [])

    def filter(self, wanted: CaseFilter) -> None:
        self.wanted, self.listed = wanted, {queue: [] for queue in QUEUES}
        for _, cases in sorted(self._cases.items()):
            for case in filter(wanted.keeps, cases):
                self.listed[case.queue or "disputed"].append(case)

    def terms(self, queue: Queue) -> Counter[str]:
        """Count a queue's cases by term, under the rest of the filter."""
        wanted, cases = replace(self.wanted, term=""), chain.from_iterable(self._cases.values())
        kept = (case for case in cases if case.queue == queue and wanted.keeps(case))
        return Counter(term for case in kept for term in {state.mention.term for state in case.states})

    def row_from(self, queue: Queue, case: Case) -> int:
        """Give the row that a case has in a list, or else the row of the next one."""
        return bisect_left(self.listed[queue], case.place, key=lambda each: each.place)
