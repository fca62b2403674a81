"""Several lines of a concordance's page are selected here, and changed as one step of undo."""

from collections.abc import Iterable, Sequence
from functools import partial

from wsd_desk.desk.curating.concordance import ConcordanceLine
from wsd_desk.desk.curating.editing import change_as_seen, decide
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, Decision

QUEUE = "concordance"


class LineSelection:
    """A selection holds places on a page. The `current` line is always one of them.

    A line that became current by itself, on a new page or after a decision, gives way to the first that is added.
    """

    def __init__(self) -> None:
        self.current: int | None = None
        self._picked: set[int] = set()
        self._anchor: int | None = None
        self._kept: set[int] = set()  # what a range from the anchor is added to

    @property
    def places(self) -> list[int]:
        return sorted(self._picked) or ([] if self.current is None else [self.current])

    def rest_on(self, place: int | None) -> None:
        self.current = self._anchor = place
        self._picked, self._kept = set(), set()

    def pick(self, places: Iterable[int]) -> None:
        """Select just these. The current line stays so if it is one of them."""
        picked = set(places)
        self.rest_on(self.current if self.current in picked else min(picked, default=None))
        self._picked = picked

    def toggle(self, places: Sequence[int]) -> None:
        """Add these lines, or take them out if all are in."""
        if self._picked.issuperset(places):
            self.pick(self._picked.difference(places))
        else:
            self.current = places[0]
            self.pick(self._picked.union(places))
        self._kept = set(self._picked)

    def extend_to(self, place: int) -> None:
        """Select the range from the line that was last picked."""
        anchor = self._anchor = place if self._anchor is None else self._anchor
        self._picked = self._kept.union(range(min(anchor, place), max(anchor, place) + 1))
        self.current = place

    def clip(self, count: int) -> None:
        """Let go of the lines that a page of `count` lines does not have."""
        if any(place >= count for place in self.places):
            self.pick(place for place in self.places if place < count)


def open_among(desk: Desk, lines: Sequence[ConcordanceLine], places: Iterable[int]) -> list[int]:
    """Keep the places of open lines, so that a sweep spares what was just corrected. If none is open, keep all."""
    places = list(places)
    return [place for place in places if is_open(desk, lines[place].state)] or places


def decide_lines(
    desk: Desk, lines: Sequence[ConcordanceLine], decision: Decision, found: Sequence[Concept] = ()
) -> None:
    """Give lines one decision. Several are recorded as bulk, but a blind one as blind, with its hidden suggestion."""
    concepts = decision.concepts

    def choice(line: ConcordanceLine) -> Choice:
        return Choice(line.mention, concepts, decision.outcome, line.suggested, seen=line.state)

    if len(lines) == 1:
        decide(desk, choice(lines[0]), "chosen", QUEUE, found=found)
        return
    with desk.action(f"decide {counted(len(lines), 'mention')}"):
        if found:  # the first decision gives a drafted concept its id
            first, *lines = lines
            decide(desk, choice(first), "chosen", QUEUE, found=found)
            saved = desk.mention_state(first.mention).answer_of(desk.curator)
            concepts = saved.concepts if saved else concepts
        if blind := [choice(line) for line in lines if desk.is_blind(line.mention)]:
            desk.decide(blind, "chosen", QUEUE)
        if others := [choice(line) for line in lines if not desk.is_blind(line.mention)]:
            desk.decide(others, "bulk", QUEUE)


def retract_lines(desk: Desk, lines: Sequence[ConcordanceLine]) -> None:
    """Take back the curator's decisions on lines, unless one has changed since it was seen."""
    with desk.action(f"clear {counted(len(lines), 'decision')}"):
        for line in lines:
            change_as_seen(desk, line.state, partial(desk.retract, line.mention))


def flag_lines(desk: Desk, lines: Sequence[ConcordanceLine]) -> None:
    """Flag the lines that have no flag, or unflag them if all have one."""
    unflagged = [line for line in lines if not line.state.flag]
    with desk.action(f"{'flag' if unflagged else 'unflag'} {counted(len(unflagged or lines), 'mention')}"):
        for line in unflagged or lines:
            desk.flag(line.mention, "flagged" if unflagged else "")
