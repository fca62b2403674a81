"""A concordance shows a term's mentions a page at a time, grouped by the sense that is suggested for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from wsd_desk.desk.curating.neighbours import Arrangement, NeighbourIndex, neighbours_of
from wsd_desk.desk.curating.scores import is_doubtful, lead_of
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import Choice, Desk, MentionState
from wsd_desk.desk.ranker import Ranker
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.project.lists import Place
from wsd_desk.records import Caveat, ConceptId, Mention, Ranking

MAX_LINES = 26  # on a page, so that each has a letter
_AS_READ = Arrangement()
_AHEAD = 100  # mentions ranked at a time, however many the term has
_RANKED_AT_ONCE = 10


class GroupKind(IntEnum):
    """A page shows its groups in this order."""

    SUGGESTED = auto()
    DOUBTFUL = auto()
    UNRANKED = auto()
    BLIND = auto()
    ANSWERED = auto()


class LineGroup(NamedTuple):
    kind: GroupKind
    concept: ConceptId = ""


@dataclass(frozen=True, slots=True)
class ConcordanceLine:
    """A line is a mention in its group."""

    state: MentionState
    group: LineGroup
    margin: float = 0.0

    @property
    def mention(self) -> Mention:
        return self.state.mention

    @property
    def suggested(self) -> ConceptId:
        return self.group.concept if self.group.kind <= GroupKind.DOUBTFUL else ""


class _Cursor(NamedTuple):
    """Reading goes on after the mention `last` or, if the lines are arranged, after so many of their `rows`."""

    last: Mention | None = None
    rows: list[Place] | None = None
    taken: int = 0
    exhausted: bool = False


class FetchedLines(NamedTuple):
    """These are lines that were ranked again, and new ones up to the `cursor`."""

    again: list[ConcordanceLine]
    new: list[ConcordanceLine]
    cursor: _Cursor
    corrections: int
    """So many had been noted when the ranking began."""


class Concordance:
    """A concordance belongs to one thread. Its slow work is handed out by `fetcher`, and comes back to `take`.

    Its pages are grouped by suggested sense under headings, unless its arrangement sorts them by a word.
    """

    def __init__(
        self,
        desk: Desk,
        ranker: Ranker,
        term: str,
        *,
        only_open: bool = True,
        first: Sequence[Mention] = (),
        arrangement: Arrangement = _AS_READ,
        neighbours: NeighbourIndex | None = None,
    ) -> None:
        self.desk, self.term, self.only_open, self.arrangement = desk, term, only_open, arrangement
        self.neighbours = neighbours or NeighbourIndex(desk, term)
        self.page: list[ConcordanceLine] = []
        self.before: list[ConcordanceLine] = []
        self._ranker = ranker
        self._first, self._unfetched = frozenset(mention.key for mention in first), tuple(first)
        self._ahead: list[ConcordanceLine] = []
        self._cursor = _Cursor()
        self._corrections = self._learned = 0

    @property
    def matches(self) -> int | None:
        """This is the number of mentions that a filter kept, once it is known."""
        rows = self._cursor.rows
        return len(rows) if self.arrangement.filters and rows is not None else None

    def fetcher(self) -> Callable[[Progress], FetchedLines]:
        """Make a job for any thread, which ranks what lies ahead again and reads further."""
        wanted = 0 if self._cursor.exhausted else max(0, _AHEAD - len(self._ahead))
        ahead = [line.mention for line in self._ahead]
        return partial(self._fetch, ahead, self._unfetched, self._cursor, wanted, self._corrections)

    def take(self, fetched: FetchedLines) -> None:
        """Use the result of the last `fetcher`. The page on screen stays as it is."""
        again = {line.mention.key: line for line in fetched.again}
        self._ahead = [again.get(line.mention.key, line) for line in self._ahead] + fetched.new
        self._unfetched, self._cursor, self._learned = (), fetched.cursor, fetched.corrections

    def note_decision(self, lines: Sequence[ConcordanceLine], concepts: Sequence[ConceptId]) -> None:
        """Have the next page wait for a new ranking, if this decision corrects a suggestion or fills a gap."""
        unblind = (line for line in lines if line.group.kind is not GroupKind.BLIND)
        self._corrections += bool(concepts) and any(line.suggested not in concepts for line in unblind)

    def can_turn(self, room: int) -> bool:
        """Tell whether enough has been fetched for the next page, and ranked since the last correction."""
        if self._ahead and self._learned != self._corrections:
            return False
        return self._cursor.exhausted or len(self._ahead) >= min(room, MAX_LINES)

    def turn(self, room: int) -> None:
        """Go on to a page of at most `room` rows, headings included. Past the end the page is empty."""
        self.before += [line for line in self.page if not self.only_open or is_open(self.desk, line.state)]
        if not self.arrangement.sort:
            places = _sense_places(self._ahead)
            self._ahead.sort(
                key=lambda line: (
                    line.mention.key not in self._first,
                    line.group.kind,
                    places[line.group],
                    line.group.concept,
                    -line.margin,
                )
            )
        self.page = []
        self.refit(room)

    def finish_page(self) -> None:
        """Note that every line of the page is decided, which saves reading them again before it is turned."""
        if self.only_open:
            self.page = []

    def turn_back(self, room: int) -> None:
        count = self._fitting(self.before[::-1], room)
        if count:
            self._ahead[:0] = self.page
            self.page, self.before = self.before[-count:], self.before[:-count]

    def refit(self, room: int) -> None:
        lines = self.page + self._ahead
        count = self._fitting(lines, room)
        self.page, self._ahead = lines[:count], lines[count:]

    def reread(self) -> None:
        """Notice what has been decided on this page. Its lines keep their places."""
        states = self.desk.mention_states(line.mention for line in self.page)
        self.page = [replace(line, state=now) for line, now in zip(self.page, states, strict=True)]

    def groups(self) -> list[range]:
        """Divide the page's places into runs: the lines under one heading, or those with one word if it is sorted."""
        side, runs, start = self.arrangement.sort, [], 0
        for _, run in groupby(neighbours_of(x.mention).word(side) if side else x.group for x in self.page):
            runs.append(range(start, start := start + len(list(run))))
        return runs

    def unconfirmed(self) -> list[Choice]:
        """Choose for each of the page's open mentions the sense of the group that it is shown in."""
        return [
            Choice(line.mention, (line.suggested,), suggested=line.suggested, seen=line.state)
            for line in self.page
            if is_open(self.desk, line.state) and line.suggested
        ]

    def _fitting(self, lines: Sequence[ConcordanceLine], room: int) -> int:
        """Count the lines that fit in so many rows, when each group takes one more for its heading."""
        for count, line in enumerate(lines := lines[:MAX_LINES]):
            room -= 1 if self.arrangement.sort or (count and line.group == lines[count - 1].group) else 2
            if room < 0:
                return max(count, 1)
        return len(lines)

    def _read(self, cursor: _Cursor, wanted: int, progress: Progress) -> tuple[list[Mention], _Cursor]:
        if not wanted:
            return [], cursor
        if self.arrangement == _AS_READ:
            status: Literal["open"] | None = "open" if self.only_open else None
            read = self.desk.lists.ordered(status, wanted, cursor.last, term=self.term)
            return read, _Cursor(read[-1] if read else cursor.last, exhausted=len(read) < wanted)
        if (rows := cursor.rows) is None:
            rows = self.neighbours.arranged(self.arrangement, self.only_open, progress)
        end = cursor.taken + wanted
        read = self.desk.lists.mentions_at(rows[cursor.taken : end])
        return read, _Cursor(None, rows, end, end >= len(rows))

    def _fetch(
        self,
        ahead: list[Mention],
        first: Sequence[Mention],
        cursor: _Cursor,
        wanted: int,
        corrections: int,
        progress: Progress,
    ) -> FetchedLines:
        read, cursor = self._read(cursor, wanted, progress)
        mentions = [*ahead, *first, *(mention for mention in read if mention.key not in self._first)]
        lines: list[ConcordanceLine] = []
        for some in chunks(map(self.desk.candidates.completed, mentions), _RANKED_AT_ONCE):
            progress("Ranking", len(lines), len(mentions))
            states = self.desk.mention_states(some)
            undecided = [mention for mention, s in zip(some, states, strict=True) if is_open(self.desk, s)]
            rankings = {
                m.key: ranking for m, ranking in zip(undecided, self._ranker.rank(undecided), strict=True)
            }
            lines += (self._line(state, rankings.get(state.mention.key)) for state in states)
        return FetchedLines(lines[: len(ahead)], lines[len(ahead) :], cursor, corrections)

    def _line(self, state: MentionState, ranking: Ranking | None) -> ConcordanceLine:
        if ranking is None:
            gold = state.gold.concepts if state.gold else ()
            return ConcordanceLine(state, LineGroup(GroupKind.ANSWERED, gold[0] if len(gold) == 1 else ""))
        if ranking.winner is None:
            kind = GroupKind.BLIND if Caveat.BLIND in ranking.caveats else GroupKind.UNRANKED
            return ConcordanceLine(state, LineGroup(kind))
        kind = GroupKind.DOUBTFUL if is_doubtful(ranking) else GroupKind.SUGGESTED
        return ConcordanceLine(state, LineGroup(kind, ranking.winner), lead_of(ranking))


def _sense_places(lines: Sequence[ConcordanceLine]) -> dict[LineGroup, int]:
    """Give each group the earliest place that its sense has among its lines' candidates, which may differ."""
    places: dict[LineGroup, int] = {}
    for line in lines:
        place = (*line.mention.candidates, line.group.concept).index(line.group.concept)
        places[line.group] = min(place, places.get(line.group, place))
    return places
