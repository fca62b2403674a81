"""Decisions and a mention's history are put in words here, for both the window and the command line."""

from collections.abc import Callable
from itertools import zip_longest

from wsd_desk.desk.desk import Event
from wsd_desk.records import Answer, ConceptId, Decision, Mention

Alias = Callable[[str], str]
"""An alias gives the name under which a curator is shown."""

_OUTCOMES = {"none": "None of these", "not-a-term": "Not a term", "unsure": "Unsure", "removed": "Removed"}


def decision_text(decision: Decision, name_of: Callable[[ConceptId], str] = str) -> str:
    """Word a decision, as in `Common Cold` or `Not a term`. `name_of` supplies the names that it lacks."""
    names = [name or name_of(id_) for id_, name in zip_longest(decision.concepts, decision.names) if id_]
    return _OUTCOMES.get(decision.outcome) or (" and " if decision.outcome == "all" else " or ").join(names)


def answer_text(answer: Answer, at: Mention) -> str:
    """Word a decision with its curator, and with its own text if that is not the mention `at`."""
    other = f" on “{answer.mention.text}”" if answer.mention.spans != at.spans else ""
    return f"{answer.decision.curator or 'gold'}{other}: {decision_text(answer.decision)}"


def new_term_text(term: str) -> str:
    return f"Next term: “{term}”. The digits now stand for its senses."


def event_text(event: Event) -> str:
    """Word one line of a mention's history."""
    if event.decision:
        return f"{decision_text(event.decision)} ({event.decision.how})"
    kind = "adjudication" if event.kind == "verdict" else event.kind
    return f"{kind}: {event.text}" if event.text else f"{kind} taken back"
