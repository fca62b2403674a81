"""How much seeing the suggestion sways curators."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wsd_desk.evaluation.gold import group_of
from wsd_desk.evaluation.stats.intervals import newcombe, wilson
from wsd_desk.records import Answer

_SHOWN = "chosen", "accepted", "bulk"


@dataclass(frozen=True, slots=True)
class SuggestionAgreement:
    """How often the suggested concept was among those chosen, with Wilson's 95% interval."""

    decisions: int
    agreed: int
    share: float
    interval: tuple[float, float]


@dataclass(frozen=True, slots=True)
class AnchoringBias:
    """`difference` is shown minus hidden, with Newcombe's 95% interval. What has no decisions is None."""

    shown: SuggestionAgreement | None
    hidden: SuggestionAgreement | None
    difference: float | None
    interval: tuple[float, float] | None
    statement: str


def anchoring_bias(answers: Iterable[Answer]) -> AnchoringBias:
    """From curators' standing answers. Those with no recorded suggestion, and `unsure`, are passed over."""
    usable = [a for a in answers if a.decision.suggested and a.decision.outcome != "unsure"]
    shown = _suggestion_agreement([a for a in usable if a.decision.how in _SHOWN])
    hidden = _suggestion_agreement([a for a in usable if a.decision.how == "blind"])
    if shown is None or hidden is None:
        lacking = "hidden. Serve a share of the mentions blind to find out" if shown else "shown"
        statement = f"Sway is unknown: no decision was made with the suggestion {lacking}."
        return AnchoringBias(shown, hidden, None, None, statement)
    difference = shown.share - hidden.share
    low, high = newcombe(shown.share, shown.interval, hidden.share, hidden.interval)
    verdict = (
        "Seeing the suggestion goes with agreeing more."
        if low > 0
        else "Seeing the suggestion goes with agreeing less."
        if high < 0
        else "These decisions do not show a difference."
    )
    statement = (
        f"Curators agreed with the suggestion in {shown.share:.1%} of {shown.decisions:,} decisions when it "
        f"was shown and {hidden.share:.1%} of {hidden.decisions:,} when it was hidden: "
        f"{100 * difference:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f}). {verdict}"
    )
    return AnchoringBias(shown, hidden, difference, (low, high), statement)


def _suggestion_agreement(answers: Sequence[Answer]) -> SuggestionAgreement | None:
    if not answers:
        return None
    documents = defaultdict(list)
    for answer in answers:
        agrees = answer.decision.suggested in answer.decision.concepts
        documents[group_of(answer.mention.document)].append(agrees)
    agreed = sum(map(sum, documents.values()))
    share = agreed / len(answers)
    # Decisions in one document tend to go together, so they count as fewer independent ones.
    variance = sum((sum(each) - share * len(each)) ** 2 for each in documents.values()) / len(answers) ** 2
    size = min(len(answers), share * (1 - share) / variance) if variance > 1e-18 else len(documents)
    return SuggestionAgreement(len(answers), agreed, share, wilson(share, size))
