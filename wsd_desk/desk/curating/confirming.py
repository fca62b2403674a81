"""A whole document is confirmed from its marks. Only a suggestion that the curator was shown is accepted."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wsd_desk.desk.curating.marks import Mark
from wsd_desk.phrases import counted
from wsd_desk.records import ConceptId, Mention, Span

_REASONS = {
    "": "not yet shown",
    "tie": "tied",
    "blind": "served blind",
    "no candidate": "with no candidate",
    "no suggestion": "with no suggestion",
}


class Confirmation(NamedTuple):
    """These are the suggestions to accept, and the marks that stay open, with those not yet shown first."""

    accepted: dict[Mention, ConceptId]
    left: list[Mark]

    def __str__(self) -> str:
        if not (self.accepted or self.left):
            return "Nothing was left open in that document."
        done = (
            f"Confirmed {counted(len(self.accepted), 'mention')}."
            if self.accepted
            else "Nothing was confirmed."
        )
        reasons = Counter(_REASONS[mark.obstacle] for mark in self.left)
        left = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        return f"{done} Left open: {left}." if left else done


def confirmation(
    marks: Iterable[Mark], shown: Mapping[tuple[Span, ...], ConceptId], start: int = 0
) -> Confirmation:
    """Sort a document's open marks by whether their present suggestion is the one that was `shown`.

    Of those that are left, any before the offset `start` come last.
    """
    accepted, left = {}, []
    for mark in marks:
        if mark.suggested and shown.get(mark.mention.spans) == mark.suggested:
            accepted[mark.mention] = mark.suggested
        elif mark.state == "open":
            left.append(mark)
    return Confirmation(
        accepted, sorted(left, key=lambda mark: (mark.mention.start < start, bool(mark.obstacle)))
    )
