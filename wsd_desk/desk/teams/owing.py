"""What each curator has yet to answer in a document."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wsd_desk.desk.desk import DocumentState, MentionState


class Owed(NamedTuple):
    """A curator owes an answer for a mention. If it is a `check`, the mention was gold when they were given it."""

    state: MentionState
    check: bool


def answerers(state: MentionState) -> set[str | None]:
    """Give the keys of all who have answered a mention, even if they were overruled."""
    return {answer.curator for answer in state.stored}


def owed(document: DocumentState) -> dict[str, list[Owed]]:
    """List by each curator's key the mentions that they were asked about, and have not answered.

    A colleague's change of span is an answer too, so whoever has yet to see the mention owes it at its first span.
    """
    found: dict[str, list[Owed]] = defaultdict(list)
    for state in document.states.values():
        for key, check in _debtors(document, state):
            found[key].append(Owed(state, check))
    for spans, state in document.with_removed.items():
        for answer in (each for each in state.stored if each.moved_to):  # to resize is not yet to answer
            if (now := document.follow(answer.moved_to)) and not (target := document.states[now]).stored:
                for key in document.assignments.successors(spans, answer.curator):
                    if (debt := Owed(target, False)) not in found[key]:
                        found[key].append(debt)
    for key, debts in found.items():
        moved = {document.follow(answer.moved_to) for state, _ in debts for answer in state.stored}
        given = (
            at for at in moved if at and key in document.assignments.given(at, (), "", "opinion", "check")
        )
        moved -= set(given)
        found[key] = [debt for debt in debts if debt.state.mention.spans not in moved] or debts[:1]
    return dict(found)


def _debtors(document: DocumentState, state: MentionState) -> Iterator[tuple[str, bool]]:
    assignments, spans, answered = document.assignments, state.mention.spans, answerers(state)
    asked = set(map(assignments.key, state.awaited))
    if state.status != "gold":
        asked |= assignments.given(spans, answered, "", "opinion") - answered
    yield from ((key, False) for key in asked)
    yield from ((key, True) for key in assignments.given(spans, answered, "check") - answered - asked)
