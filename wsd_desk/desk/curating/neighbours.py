"""A term's mentions are sorted and filtered here by the words on each side of them."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wsd_desk.desk.desk import Desk
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.project.entries import subject_spans
from wsd_desk.project.lists import MentionRow
from wsd_desk.records import Mention

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = "left", "right"

_WORD_OR_SIGN = re.compile(r"\w+|[^\w\s\-\u2010\u2011]")  # hyphens are passed over
_REACH = 60  # characters
_READ_AT_ONCE = 200


class Neighbours(NamedTuple):
    """These are the two words or signs on each side of a mention, without case, and the nearest first."""

    left: tuple[str, ...]
    right: tuple[str, ...]

    def on(self, side: Side) -> tuple[str, ...]:
        return self.left if side == "left" else self.right

    def word(self, side: Side) -> str:
        return next(iter(self.on(side)), "")


def neighbours_of(mention: Mention) -> Neighbours:
    return _around(mention.document.text, mention.start, mention.end)


def _around(text: str, start: int, end: int) -> Neighbours:
    before, after = _words(text[max(0, start - _REACH) : start]), _words(text[end : end + _REACH])
    return Neighbours(tuple(before[:-3:-1]), tuple(after[:2]))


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
        return all(_fits(self.wanted(side), neighbours.on(side), side) for side in SIDES)


def _fits(typed: str, found: tuple[str, ...], side: Side) -> bool:
    if not typed:
        return True
    any_ending = len(typed) > 1 and typed.endswith("*")
    wanted = _words(typed[:-1] if any_ending else typed)
    nearest = " ".join(found[: len(wanted)][:: -1 if side == "left" else 1])
    return nearest.startswith(" ".join(wanted)) if any_ending else nearest == " ".join(wanted)


class NeighbourIndex:
    """This remembers the neighbours of a term's mentions, so that only the first arrangement reads the texts."""

    def __init__(self, desk: Desk, term: str) -> None:
        self._desk, self.term = desk, term
        self._known: dict[tuple[int, str], Neighbours] = {}

    def arranged(self, arrangement: Arrangement, only_open: bool, progress: Progress) -> list[MentionRow]:
        """List all the term's mentions that an arrangement keeps, in its order or else in reading order."""
        rows = [row for row in self._desk.lists.term_rows(self.term) if row.status == "open" or not only_open]
        rows.sort()
        kept: list[tuple[tuple[str, ...], MentionRow]] = []
        for number, some in enumerate(chunks(rows, _READ_AT_ONCE)):
            progress("Reading the lines", number * _READ_AT_ONCE, len(rows))
            unread = [row for row in some if (row.document, row.spans) not in self._known]
            documents = dict(self._desk.project.documents({row.document for row in unread})) if unread else {}
            for row in unread:
                if document := documents.get(row.document):
                    spans = subject_spans(row.spans)
                    self._known[row.document, row.spans] = _around(document.text, spans[0][0], spans[-1][1])
            for row in some:
                if (found := self._known.get((row.document, row.spans))) and arrangement.keeps(found):
                    kept.append((found.on(arrangement.sort) if arrangement.sort else (), row))
        return [row for _, row in sorted(kept, key=lambda pair: pair[0])]
