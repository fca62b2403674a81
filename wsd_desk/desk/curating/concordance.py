"""A term's mentions across the project, a page at a time, grouped by the sense that is suggested for them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.progress import Progress, silent
from wsd_desk.project.state import MentionState
from wsd_desk.records import Caveat, ConceptId, Mention, Ranking

KINDS = ("suggested", "doubtful", "unranked", "blind", "answered")
"""The kinds of group, in the order in which they are shown."""

_AHEAD = 100  # mentions ranked at a time, however many the term has
_SURE_LEAD = 0.6  # the winner's lead over the runner-up, as a share of all the scores
_RANKED_AT_ONCE = 10


class Group(NamedTuple):
    kind: str
    concept: ConceptId = ""


@dataclass(frozen=True, slots=True)
class Line:
    """A mention in its group. `suggested` is kept for the record also where the group does not show it."""

    state: MentionState
    group: Group
    suggested: ConceptId = ""
    lead: float = 0.0

    @property
    def mention(self) -> Mention:
        return self.state.mention


class Batch(NamedTuple):
    again: list[Line]
    new: list[Line]
    last: bool


class Concordance:
    """`fetch` is slow and changes nothing, so another thread may call it. The rest is quick."""

    def __init__(
        self, desk: Desk, ranker: Ranker, term: str, *, only_open: bool = True, first: Sequence[Mention] = ()
    ) -> None:
        self.desk, self.term, self.only_open = desk, term, only_open
        self.page: list[Line] = []
        self.before: list[Line] = []
        self._ranker = ranker
        self._first = list(first)
        self._ahead: list[Line] = []
        self._cursor: Mention | None = None
        self._loaded = self._exhausted = False

    def fetch(self, progress: Progress = silent) -> Batch:
        """Rank what lies ahead again, with what has been learned since, and read further."""
        ahead = [line.mention for line in list(self._ahead)]
        wanted = 0 if self._exhausted else max(0, _AHEAD - len(ahead))
        new = self._read(wanted)
        lines = self._lines([*ahead, *new] if self._loaded else [*self._first, *new], progress)
        return Batch(lines[: len(ahead)], lines[len(ahead) :], self._exhausted or len(new) < wanted)

    def take(self, batch: Batch) -> None:
        """Use what `fetch` found. The page on screen stays as it is."""
        again = {line.mention.key: line for line in batch.again}
        self._ahead = [again.get(line.mention.key, line) for line in self._ahead]
        first = [] if self._loaded else batch.new[: len(self._first)]
        read, taken = batch.new[len(first) :], {mention.key for mention in self._first}
        self._ahead += first + [line for line in read if line.mention.key not in taken]
        self._cursor = read[-1].mention if read else self._cursor
        self._loaded, self._exhausted = True, batch.last

    def can_turn(self, room: int) -> bool:
        """Whether enough has been fetched for the next page."""
        return self._exhausted or len(self._ahead) >= min(room, _AHEAD)

    def turn(self, room: int) -> None:
        """Go on to a page of at most `room` rows, headings included. Past the end the page is empty."""
        self.before += [line for line in self.page if not self.only_open or line.state.status == "open"]
        first = {mention.key for mention in self._first}
        self._ahead.sort(key=lambda line: (line.mention.key not in first, self._place(line)))
        self.page = []
        self.refit(room)

    def turn_back(self, room: int) -> None:
        count = _fitting(self.before[::-1], room)
        if count:
            self._ahead[:0] = self.page
            self.page, self.before = self.before[-count:], self.before[:-count]

    def refit(self, room: int) -> None:
        lines = self.page + self._ahead
        count = _fitting(lines, room)
        self.page, self._ahead = lines[:count], lines[count:]

    def reread(self) -> None:
        """Notice what has been decided on this page. Its lines keep their places."""
        states = self.desk.mention_states(line.mention for line in self.page)
        self.page = [replace(line, state=now) for line, now in zip(self.page, states, strict=True)]

    def unconfirmed(self) -> list[Choice]:
        """The page's open mentions, each with the sense of the group that it is shown in."""
        self.reread()
        return [
            Choice(line.mention, (line.suggested,), suggested=line.suggested)
            for line in self.page
            if line.state.status == "open" and line.group.kind in ("suggested", "doubtful")
        ]

    def _read(self, count: int) -> list[Mention]:
        return self.desk.lists.ordered(
            "open" if self.only_open else None, count, self._cursor, term=self.term
        )

    def _lines(self, mentions: list[Mention], progress: Progress) -> list[Line]:
        lines: list[Line] = []
        for start in range(0, len(mentions), _RANKED_AT_ONCE):
            progress("Ranking", start, len(mentions))
            some = [self.desk.with_senses(mention) for mention in mentions[start : start + _RANKED_AT_ONCE]]
            lines += map(self._line, self.desk.mention_states(some), self._ranker.rank(some))
        return lines

    def _line(self, state: MentionState, ranking: Ranking) -> Line:
        suggested, blind = ranking.winner or "", self.desk.is_blind(state.mention)
        if state.status != "open":
            gold = state.gold.concepts if state.gold else ()
            return Line(state, Group("answered", gold[0] if len(gold) == 1 else ""), suggested)
        if blind or not suggested:
            return Line(state, Group("blind" if blind else "unranked"), suggested)
        lead = ranking.margin / (sum(map(abs, ranking.scores.values())) or 1)
        return Line(
            state,
            Group(
                "suggested" if lead >= _SURE_LEAD and Caveat.NONE_FITS not in ranking.caveats else "doubtful",
                suggested,
            ),
            suggested,
            lead,
        )

    def _place(self, line: Line) -> tuple[int, int, str, float]:
        senses, (kind, concept) = line.mention.candidates, line.group
        return (
            KINDS.index(kind),
            senses.index(concept) if concept in senses else len(senses),
            concept,
            -line.lead,
        )


def _fitting(lines: Sequence[Line], room: int) -> int:
    """How many lines fit in so many rows, when each group takes one more for its heading."""
    for count, line in enumerate(lines):
        room -= 1 if count and line.group == lines[count - 1].group else 2
        if room < 0:
            return max(count, 1)
    return len(lines)
