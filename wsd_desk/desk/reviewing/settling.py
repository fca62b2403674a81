"""Cases are settled here: one at a time, all that are alike, or each by its majority."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from wsd_desk.desk.curating.editing import decide
from wsd_desk.desk.desk import Choice, Desk, DocumentState, Outdated
from wsd_desk.desk.reviewing.cases import Case, Cases, Option
from wsd_desk.errors import DeskError
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, Concept, Decision, How, Mention, overlap

MAJORITY_QUEUE = "majority"
"""An adjudication records this as its queue if it only followed the majority."""


def option_for(case: Case, mention: Mention, decision: Decision) -> Option:
    """Give the option that a decision on one of a case's mentions stands for, with any backers that it has."""
    wanted = Option((Answer(mention, decision),) * (decision.outcome != "removed"))
    return replace(
        wanted, backers=tuple(v for o in case.options if o.meaning == wanted.meaning for v in o.backers)
    )


def settle(desk: Desk, case: Case, option: Option, *, found: Sequence[Concept] = ()) -> None:
    """Adjudicate a case, as one step of undo. `found` holds the concepts that came from a search.

    An option that somebody backs takes the place of every other span, and any other only of its own rivals. In a
    sealed case it is the curator's own answer. It raises `Outdated` if the answers are no longer those of `case`.
    """
    named = option.answers[0].mention if option.answers else case.mention
    with desk.action(f"{'decide' if case.sealed else 'settle'} “{named.text}”"):
        if not _is_current(case, desk.document_state(named.document)):
            raise Outdated.at(case.mention)
        _write(desk, case, option, case.queue or "", found)


def _is_current(case: Case, now: DocumentState) -> bool:
    for seen in case.states:
        state = now.states.get(seen.mention.spans)
        said = state and (state.answers, state.adjudications, state.rival_spans)
        if not state or not (case.sealed or said == (seen.answers, seen.adjudications, seen.rival_spans)):
            return False
    return True


def _choices(case: Case, option: Option) -> list[Choice]:
    """Turn an option into choices. Each span that goes is displaced by one that overlaps it, or else by the first."""
    if not option.answers:
        return [Choice(state.mention, outcome="removed", displaces=()) for state in case.states]
    kept, states = (
        [answer.mention.spans for answer in option.answers],
        {s.mention.spans: s for s in case.states},
    )
    heirs = grouped((max(kept, key=partial(overlap, at)), at) for at in states if at not in kept)
    return [
        Choice(
            answer.mention,
            answer.decision.concepts,
            answer.decision.outcome,
            seen=None if case.sealed else states.get(spans),
            displaces=heirs.get(spans, ()) if option.backers else None,
        )
        for spans, answer in zip(kept, option.answers, strict=True)
    ]


def _write(desk: Desk, case: Case, option: Option, queue: str, found: Sequence[Concept] = ()) -> None:
    how: How = "chosen" if case.sealed else "adjudicated"
    choices = _choices(case, option)
    if len(choices) == 1:
        decide(desk, choices[0], how, queue, found=found)
    else:
        desk.decide(choices, how, queue)
    if option in case.options:
        _set_types(desk, case, option)


def _set_types(desk: Desk, case: Case, option: Option) -> None:
    for answer in option.answers if case.types_differ else ():
        if answer.mention.entity_type:
            desk.set_entity_type(answer.mention, answer.mention.entity_type)


def settle_alike(desk: Desk, case: Case, option: Option) -> int:
    """Settle in the same way the document's other cases with the same words and the same answers, and count them."""
    done = 0
    with desk.action(f"settle the other cases of “{case.mention.text}”"):
        for other in Cases(desk.document_state(case.mention.document), desk.curator).unsettled():
            if not other.sealed and _pattern(other) == _pattern(case):
                shift = other.mention.start - case.mention.start
                at = {_shifted(state.mention, -shift): state.mention for state in other.states}
                if all(answer.mention.spans in at for answer in option.answers):
                    answers = tuple(replace(a, mention=at[a.mention.spans]) for a in option.answers)
                    given = dict(zip(case.options, other.options, strict=True))
                    _write(
                        desk, other, given.get(option, replace(option, answers=answers)), other.queue or ""
                    )
                    done += 1
    return done


def _shifted(mention: Mention, by: int) -> tuple[tuple[int, int], ...]:
    return tuple((start + by, end + by) for start, end in mention.spans)


def _pattern(case: Case) -> list[object]:
    """Describe who said what about which words, wherever they stand."""

    def described(answer: Answer) -> tuple[object, ...]:
        mention = answer.mention
        return (
            mention.term,
            _shifted(mention, -case.mention.start),
            mention.entity_type,
            answer.decision.meaning,
        )

    said = ((set(option.backers), list(map(described, option.answers))) for option in case.options)
    return [case.mention.term, case.awaited, *said]


@dataclass(frozen=True, slots=True)
class Accepted:
    """These cases were `settled` by their majorities. Each of those that were `left` comes with the reason."""

    settled: list[Case]
    left: list[tuple[Case, str]]

    def __str__(self) -> str:
        done = f"Accepted the majority in {counted(len(self.settled), 'case')}."
        reasons = Counter(reason for _, reason in self.left)
        left = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        return (done if self.settled else "Nothing was settled.") + f" Left: {left}." * bool(left)


def why_no_majority(case: Case) -> str:
    if case.sealed:
        return "waiting for your own answer"
    if any(voter.adjudicated for voter in case.voters):
        return "with an adjudication or imported gold"
    return "with no majority"


def accept_majority(desk: Desk, cases: Iterable[Case], progress: Progress = silent) -> Accepted:
    """Settle each case that has a majority, all as one step of undo. One whose answers have changed is left."""
    if not desk.curator:
        raise DeskError("An adjudication needs a curator's name.")
    cases, result = list({case.place: case for case in cases}.values()), Accepted([], [])
    with desk.action("accept the majority"):
        for document, together in grouped((case.mention.document, case) for case in cases).items():
            progress("Settling", len(result.settled) + len(result.left), len(cases))
            now, accepted = desk.document_state(document), []
            for case in together:
                if not (option := case.majority):
                    result.left.append((case, why_no_majority(case)))
                elif not _is_current(case, now):
                    result.left.append((case, "changed in the meantime"))
                else:
                    accepted.append((case, option))
            if choices := [choice for each in accepted for choice in _choices(*each)]:
                desk.decide(choices, "adjudicated", MAJORITY_QUEUE)
            for case, option in accepted:
                _set_types(desk, case, option)
                result.settled.append(case)
    return result
