"""Mentions, decisions and events in words, for both the window and the command line."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wsd_desk.desk.core.lists import Event
    from wsd_desk.records import Decision, Mention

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


def in_context(mention: Mention, width: int = 40) -> str:
    """A mention in brackets, with so many characters on each side."""
    text = mention.document.text
    return (
        f"{text[max(0, mention.start - width) : mention.start]}[{mention.text}]{text[mention.end :][:width]}"
    )


def event_text(event: Event) -> str:
    if event.decision:
        return f"{decision_text(event.decision)} ({event.decision.how})"
    kind = "adjudication" if event.kind == "verdict" else event.kind
    return f"{kind}: {event.text}" if event.text else f"{kind} taken back"
