"""Decisions and events in words, for both the window and the command line."""

from wsd_desk.desk.lists import Event
from wsd_desk.records import Decision

_OUTCOMES = {"none": "None of these", "not-a-term": "Not a term", "unsure": "Unsure"}


def decision_text(decision: Decision) -> str:
    """Such as `Common Cold`, `Calcium or Cancer` or `Not a term`."""
    names = [
        name or id_
        for id_, name in zip(
            decision.concepts, (*decision.names, *[""] * len(decision.concepts)), strict=False
        )
    ]
    return _OUTCOMES.get(decision.outcome) or (" and " if decision.outcome == "all" else " or ").join(names)


def event_text(event: Event) -> str:
    if event.decision:
        return f"{decision_text(event.decision)} ({event.decision.how})"
    kind = "adjudication" if event.kind == "verdict" else event.kind
    return f"{kind}: {event.text}" if event.text else f"{kind} taken back"
