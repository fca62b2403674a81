"""A term's mentions are sorted and filtered here by the words on each side of them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from wsd_desk.desk.desk import Desk
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.project.entries import subject_spans
from wsd_desk.project.lists import Place
from wsd_desk.records import Mention

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = "left", "right"

_WORD_OR_SIGN = re.compile(r"\w+|[^\w\s\-\u2010\u2011]")  # hyphens are passed over
_REACH = 60  # characters
_READ_AT_ONCE = 200


class Neighbours(NamedTuple):
    """These are the two words or signs on each side of a mention, without case, and the nearest first."""

    left: str
    right: str

    def on(self, side: Side) -> str:
        return self.left if side == "left" else self.right

    def word(self, side: Side) -> str:
        return self.on(side).partition(" ")[0]


def neighbours_of(mention: Mention) -> Neighbours:
    return _around(mention.document.text, mention.start, mention.end)


def _around(text: str, start: int, end: int) -> Neighbours:
    before, after = _words(text[max(0, start - _REACH) : start]), _words(text[end : end + _REACH])
    return Neighbours(" ".join(before[:-3:-1]), " ".join(after[:2]))


def _words(text: str) -> list[str]:
    return _WORD_OR_SIGN.findall(text.casefold())


@dataclass(frozen=True, slots=True)
class Arrangement:
    """An arrangement sorts by one side's words, or by none, and keeps the lines that have the words given.

    `left` and `right` are as typed: a word or two, of which the last may end in `*` for any ending.
    """

    sort: Side | None = None
    left: str = ""
    right: str = ""

    @property
    def filters(self) -> bool:
        return bool(self.left or self.right)

    def wanted(self, side: Side) -> str:
        return self.left if side == "left" else self.right

    def keeps(self, neighbours: Neighbours) -> bool:
        return (not self.left or bool(_pattern(self.left, "left").match(neighbours.left))) and (
            not self.right or bool(_pattern(self.right, "right").match(neighbours.right))
        )


@lru_cache(8)
def _pattern(typed: str, side: Side) -> re.Pattern[str]:
    any_ending = len(typed) > 1 and typed.endswith("*")
    words = list(map(re.escape, _words(typed[:-1] if any_ending else typed)))
    if words and any_ending:
        words[-1] += r"\w*"
    return re.compile(" ".join(words[::-1] if side == "left" else words) + "( |$)")


class NeighbourIndex:
    """This remembers the neighbours of a term's mentions, so that only the first arrangement reads the texts."""

    def __init__(self, desk: Desk, term: str) -> None:
        self._desk, self.term = desk, term
        self._known: dict[Place, Neighbours] = {}

    def arranged(self, arrangement: Arrangement, only_open: bool, progress: Progress) -> list[Place]:
        """List all the term's mentions that an arrangement keeps, in its order or else in reading order."""
        known, places = self._known, self._desk.lists.term_places(self.term, "open" if only_open else None)
        unread = [place for place in places if place not in known]
        for number, some in enumerate(chunks(unread, _READ_AT_ONCE)):
            progress("Reading the lines", number * _READ_AT_ONCE, len(unread))
            documents = dict(self._desk.project.documents({place[0] for place in some}))
            for place in some:
                if document := documents.get(place[0]):
                    known[place] = _around(document.text, place[1], subject_spans(place[2])[-1][1])
        kept = [place for place in places if place in known and arrangement.keeps(known[place])]
        if side := arrangement.sort:
            kept.sort(key=lambda place: known[place].on(side))
        return kept
