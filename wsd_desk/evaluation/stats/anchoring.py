"""Anchoring bias is how much more often curators choose the suggestion when they can see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_desk.evaluation.gold import group_of
from wsd_desk.evaluation.stats.intervals import ClusteredMean, Interval, newcombe
from wsd_desk.phrases import counted
from wsd_desk.records import Answer

_SHOWN = "chosen", "accepted", "bulk"


@dataclass(frozen=True, slots=True)
class SuggestionAgreement:
    """This says how often the suggested concept was among those chosen, with a 95% interval over documents."""

    decisions: int
    agreed: int
    share: float
    interval: Interval


@dataclass(frozen=True, slots=True)
class AnchoringBias:
    """The bias compares agreement with the suggestion when it was shown and when it was hidden.

    `difference` is shown minus hidden, with Newcombe's 95% interval. What rests on no decisions is None.
    """

    shown: SuggestionAgreement | None
    hidden: SuggestionAgreement | None
    difference: float | None
    interval: Interval | None
    statement: str


def anchoring_bias(answers: Iterable[Answer]) -> AnchoringBias:
    """Measure the bias in curators' current answers, without `unsure` and removals."""
    usable = [a for a in answers if a.decision.outcome not in ("unsure", "removed")]
    blind = [a for a in usable if a.decision.how == "blind"]
    shown = _suggestion_agreement([a for a in usable if a.decision.how in _SHOWN])
    hidden = _suggestion_agreement(blind)
    unrecorded = len(blind) - (hidden.decisions if hidden else 0)
    decisions = counted(unrecorded, "blind decision")
    left_out = f" Left out: {decisions} with no suggestion on record." if unrecorded else ""
    if shown is None or hidden is None:
        statement = (
            f"The bias is unknown: no decision was made with a suggestion {'shown' if hidden else 'hidden'}."
        )
        advice = "" if blind else " Serve a share of the mentions blind to find out."
        return AnchoringBias(shown, hidden, None, None, statement + left_out + advice)
    difference = shown.share - hidden.share
    low, high = newcombe(shown.share, shown.interval, hidden.share, hidden.interval)
    verdict = (
        "These decisions do not show a difference."
        if low <= 0 <= high
        else f"Seeing the suggestion goes with agreeing {'more' if low > 0 else 'less'}."
    )
    statement = (
        f"Curators agreed with the suggestion in {shown.share:.1%} of {counted(shown.decisions, 'decision')} when it "
        f"was shown and {hidden.share:.1%} of {hidden.decisions:,} when it was hidden: "
        f"{100 * difference:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f}). {verdict}"
    )
    return AnchoringBias(shown, hidden, difference, (low, high), statement + left_out)


def _suggestion_agreement(answers: Sequence[Answer]) -> SuggestionAgreement | None:
    answers = [answer for answer in answers if answer.decision.suggested]
    if not answers:
        return None
    agreed = np.array([a.decision.suggested in a.decision.concepts for a in answers])
    documents = np.unique([group_of(a.mention.document) for a in answers], return_inverse=True)[1]
    return SuggestionAgreement(len(answers), int(agreed.sum()), *ClusteredMean(documents).estimate(agreed))
