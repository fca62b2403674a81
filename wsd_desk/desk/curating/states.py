"""A project's records as the views put them: states, decisions in words, and numbered senses."""

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import MentionState
from wsd_desk.records import Decision


def shown_decision(desk: Desk, state: MentionState) -> Decision | None:
    """The gold, or else the curator's own answer. Another curator's unsettled answer is never shown."""
    return state.gold or state.answer_of(desk.curator)


def status_of(desk: Desk, state: MentionState) -> str:
    """`open`, `decided` or `disputed`, for this curator."""
    if state.status == "disputed":
        return "disputed"
    return "decided" if state.status == "unsure" or shown_decision(desk, state) else "open"


def is_open(desk: Desk, state: MentionState) -> bool:
    """Tell whether a mention is still for this curator to decide."""
    return status_of(desk, state) == "open"


def state_text(desk: Desk, state: MentionState) -> str:
    """`decided: Common Cold · flagged · note: …`"""
    decision = shown_decision(desk, state)
    if state.status == "disputed":
        text = "disputed"
    elif decision:
        text = f"decided: {decision_text(decision)}"
        text += f" (by {decision.curator})" if decision.curator not in ("", desk.curator) else ""
    else:
        text = "unsure" if state.status == "unsure" else "open"
    flag = state.flag if state.flag in ("", "flagged") else f"flagged: {state.flag}"
    note = state.notes.get(desk.curator, "")
    return " · ".join(filter(None, (text, flag, note and f"note: {note}")))
