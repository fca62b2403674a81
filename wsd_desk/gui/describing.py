"""A project's records as the views put them: states, decisions in words, and numbered senses."""

from collections.abc import Iterable

from wsd_desk.desk import Desk
from wsd_desk.desk.wording import decision_text
from wsd_desk.gui.board import Sense
from wsd_desk.gui.text_view import Mark
from wsd_desk.project.sheet import Standing
from wsd_desk.records import Concept, Decision, Mention


def shown_decision(desk: Desk, standing: Standing) -> Decision | None:
    """The gold, or else the curator's own answer. Another curator's unsettled answer is never shown."""
    return standing.gold or standing.answer_of(desk.curator)


def state_of(desk: Desk, standing: Standing) -> str:
    """`open`, `decided` or `disputed`, for this curator."""
    if standing.state == "disputed":
        return "disputed"
    return "decided" if standing.state == "unsure" or shown_decision(desk, standing) else "open"


def marks(desk: Desk, standings: Iterable[Standing]) -> list[Mark]:
    return [Mark(each.mention, state_of(desk, each), bool(each.flag)) for each in standings]


def standing_text(desk: Desk, standing: Standing) -> str:
    """`decided: Common Cold · flagged · note: …`"""
    decision = shown_decision(desk, standing)
    if standing.state == "disputed":
        state = "disputed"
    elif decision:
        state = f"decided: {decision_text(decision)}"
        state += f" (by {decision.curator})" if decision.curator not in ("", desk.curator) else ""
    else:
        state = "unsure" if standing.state == "unsure" else "open"
    flag = standing.flag if standing.flag in ("", "flagged") else f"flagged: {standing.flag}"
    note = standing.notes.get(desk.curator, "")
    return " · ".join(filter(None, (state, flag, note and f"note: {note}")))


def senses_of(desk: Desk, mention: Mention, decision: Decision | None = None) -> tuple[Sense, ...]:
    """The mention's candidates in the order of their digits, then any other concept that was decided on."""
    numbers = desk.digits(mention)
    names = dict(zip(decision.concepts, decision.names, strict=False)) if decision else {}
    guidelines = desk.guidelines(mention.term)
    return tuple(
        Sense(
            numbers.get(id_, 0),
            desk.concept(id_) or Concept(id_, names.get(id_) or "Not in the vocabulary"),
            guidelines.get((mention.term, id_), ""),
        )
        for id_ in dict.fromkeys([*numbers, *(decision.concepts if decision else ())])
    )
