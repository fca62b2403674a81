"""A mention's state is told here as the desk's curator may know it.

Nobody is shown an unsettled answer while they might still be swayed by it.
"""

from typing import Literal

from wsd_desk.desk.curating.wording import Alias, decision_text
from wsd_desk.desk.desk import Desk, Event, MentionState, Status
from wsd_desk.records import Answer, Decision, Mention

UNSETTLED: tuple[Status, ...] = "waiting", "unsure", "disputed"
"""These mentions have decisions but no gold. Each status has a queue of its name."""

CuratorStatus = Literal["open", "decided", "waiting", "unsure", "disputed", "removed"]


def status_of(desk: Desk, state: MentionState) -> CuratorStatus:
    """Give a mention's status for this curator: one that waits for them is open."""
    if state.status != "waiting":
        return "decided" if state.status == "gold" else state.status
    if desk.curator in state.awaited:
        return "open"
    own = state.answer_of(desk.curator)
    return "removed" if own and own.outcome == "removed" else "waiting"


def is_open(desk: Desk, state: MentionState) -> bool:
    """Tell whether a mention is still for this curator to decide."""
    return status_of(desk, state) == "open"


def shown_decision(desk: Desk, state: MentionState) -> Decision | None:
    """Give the gold, or else the curator's own decision."""
    return state.gold or state.answer_of(desk.curator)


def shown_answers(desk: Desk, state: MentionState) -> list[Answer]:
    """List the adjudications and decisions, also at rival spans, unless the curator has yet to give theirs."""
    if is_sealed(desk, state):
        return []
    return [*(Answer(state.mention, each) for each in (*state.adjudications, *state.answers)), *state.rivals]


def shown_history(desk: Desk, mention: Mention) -> list[Event]:
    """List a mention's history, without other curators' part in it if this one has yet to decide."""
    sealed = is_sealed(desk, desk.mention_state(mention))
    return [event for event in desk.lists.history(mention) if not sealed or event.who == desk.curator]


def is_sealed(desk: Desk, state: MentionState) -> bool:
    """Tell whether the other curators' answers are hidden from this one."""
    return bool(state.awaited) and not state.answer_of(desk.curator)


def given_types(state: MentionState) -> dict[str, str]:
    """Give the entity type that came with each curator's answer, by the decision's id, if it had one."""
    typed = (answer for answer in state.stored if answer.value.get("entity_type") and not answer.removes)
    return {answer.decision.id: answer.value["entity_type"] for answer in typed if not answer.adjudicated}


def has_disputed_type(state: MentionState) -> bool:
    """Tell whether curators agree on a mention's concept but not on its entity type, and nobody has settled that."""
    return bool(state.gold) and not state.adjudications and len(set(given_types(state).values())) > 1


def status_text(desk: Desk, state: MentionState, alias: Alias = str) -> str:
    """Word a mention's status, as in `decided: Common Cold` or `waiting for ann · you: Not a term`."""
    if gold := state.gold:
        by = f" (by {alias(gold.curator)})" if gold.curator not in ("", desk.curator) else ""
        return f"decided: {decision_text(gold)}{by}"
    text: str = state.status
    if state.awaited:
        names = sorted("you" if name == desk.curator else alias(name) for name in state.awaited)
        text = f"waiting for {', '.join(names)}"
    elif state.status == "disputed" and state.rival_spans:
        text = "disputed span"
    own = state.answer_of(desk.curator)
    if own is None or own.outcome == state.status:
        return text
    return f"removed by you · {text}" if own.outcome == "removed" else f"{text} · you: {decision_text(own)}"


def state_text(desk: Desk, state: MentionState, alias: Alias = str) -> str:
    """Word a mention's status, followed by its flag and the curator's note."""
    flag = state.flag if state.flag in ("", "flagged") else f"flagged: {state.flag}"
    note = state.notes.get(desk.curator, "")
    return " · ".join(filter(None, (status_text(desk, state, alias), flag, note and f"note: {note}")))
