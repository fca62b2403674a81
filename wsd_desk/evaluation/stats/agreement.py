"""Curators' agreement is measured as observed, by Cohen's and Fleiss' kappa, and by Krippendorff's alpha."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from statistics import fmean

import numpy as np

from wsd_desk.evaluation.gold import group_of
from wsd_desk.evaluation.stats.intervals import ClusteredMean, Interval
from wsd_desk.evaluation.stats.span_agreement import SpanAgreement
from wsd_desk.iterables import grouped
from wsd_desk.records import Answer, Mention, MentionKey

NO_SHARED_MENTIONS = "No shared mentions: no two curators have answered the same mention."
ONE_MENTION = "Only one mention is shared, so kappa and alpha are undefined."
ONE_CATEGORY = "Every answer is the same, so kappa and alpha are undefined."

_ROUNDING = 1e-9
METRICS = "observed", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha"

Ratings = Mapping[str, Hashable]
"""This holds each curator's category for one mention."""


@dataclass(frozen=True, slots=True)
class Agreement:
    """Agreement is measured on the mentions that at least two curators answered.

    Every answer weighs the same in all four metrics, so none exceeds `observed`. With more than two curators,
    `cohen_kappa` is the mean over pairs (Light's kappa). An undefined metric is None, and `note` says why.
    """

    mentions: int
    observed: float | None = None
    cohen_kappa: float | None = None
    fleiss_kappa: float | None = None
    krippendorff_alpha: float | None = None
    note: str = ""
    intervals: Mapping[str, Interval] = field(default_factory=dict, compare=False)
    """Each metric has a 95% interval under its name, if the mentions are in at least two documents."""

    @property
    def metrics(self) -> tuple[float | None, ...]:
        return self.observed, self.cohen_kappa, self.fleiss_kappa, self.krippendorff_alpha


@dataclass(frozen=True, slots=True)
class TeamAgreement:
    """A team's agreement is given overall, on each term and for each pair of curators."""

    overall: Agreement
    mean_over_terms: Agreement
    """Pooling terms inflates kappa, so this averages the terms that have one, weighted by their answers."""
    terms: dict[str, Agreement]
    pairs: dict[tuple[str, str], Agreement]
    """Every pair of curators is here, also those with no shared mentions."""
    curators: dict[str, int]
    """This counts the mentions that each curator rated."""
    unsure: int
    """These answers count as missing: `unsure`, and a curator's own answers that contradict each other."""
    spans: SpanAgreement = field(default_factory=SpanAgreement)
    span_pairs: dict[tuple[str, str], SpanAgreement] = field(default_factory=dict)
    """Only the pairs that finished the same documents are here."""


def team_agreement(answers: Iterable[Answer]) -> TeamAgreement:
    """Measure agreement on curators' current answers, with one category for each `Decision.meaning`."""
    said: dict[tuple[MentionKey, str], set[Hashable]] = defaultdict(set)
    mentions: dict[MentionKey, Mention] = {}
    for answer in answers:
        decision, key = answer.decision, answer.mention.key
        if decision.how != "adjudicated":
            said[key, decision.curator].update([decision.meaning] if decision.outcome != "unsure" else [])
            mentions[key] = answer.mention
    ratings: dict[MentionKey, dict[str, Hashable]] = defaultdict(dict)
    curators = Counter[str]()
    for (key, curator), meanings in said.items():
        curators[curator] += len(meanings) == 1
        if len(meanings) == 1:
            ratings[key][curator] = meanings.pop()
    shared = [key for key, rated in ratings.items() if len(rated) > 1]
    by_term = grouped((mentions[key].term, key) for key in shared)
    by_pair = grouped((pair, key) for key in shared for pair in combinations(sorted(ratings[key]), 2))

    def measured(keys: Sequence[MentionKey], pair: Sequence[str] = ()) -> Agreement:
        rated = [{who: ratings[key][who] for who in pair} or ratings[key] for key in keys]
        return agreement(rated, [group_of(mentions[key].document) for key in keys])

    terms = {term: measured(by_term[term]) for term in sorted(by_term)}
    return TeamAgreement(
        overall=measured(shared),
        mean_over_terms=_mean([(terms[t], sum(len(ratings[key]) for key in by_term[t])) for t in terms]),
        terms=terms,
        pairs={pair: measured(by_pair.get(pair, ()), pair) for pair in combinations(sorted(curators), 2)},
        curators=dict(sorted(curators.items())),
        unsure=len(said) - curators.total(),
    )


def agreement(mentions: Sequence[Ratings], documents: Sequence[str] = ()) -> Agreement:
    """Measure agreement on some mentions, with intervals if `documents` names each one's document."""
    result = _metrics(mentions)
    shared = [(rated, name) for rated, name in zip(mentions, documents, strict=False) if len(rated) > 1]
    if len({name for _, name in shared}) < 2:
        return result
    return replace(result, intervals=_intervals(result, shared))


def _intervals(result: Agreement, mentions: Sequence[tuple[Ratings, str]]) -> dict[str, Interval]:
    """Carry the interval of the observed agreement over to the coefficients.

    Each is 1 − observed ÷ expected disagreement. The expected one varies too, since senses run in documents, so
    the interval is widened by what that adds to the linearised variance.
    """
    totals = Counter(category for rated, _ in mentions for category in rated.values())
    answers = [(list(rated.values()), each, name) for rated, name in mentions for each in rated.values()]
    agreed = np.array([(all_.count(each) - 1) / (len(all_) - 1) for all_, each, _ in answers])
    by_chance = np.array([totals[each] for _, each, _ in answers]) / len(answers)
    documents = np.unique([name for *_, name in answers], return_inverse=True)[1]
    observed, (low, high) = ClusteredMean(documents).estimate(agreed)
    intervals, expected = {"observed": (low, high)}, 1 - float(by_chance.mean())
    if result.fleiss_kappa is None:
        return intervals
    plain = agreed - observed
    whole = plain - 2 * (1 - result.fleiss_kappa) * (by_chance - by_chance.mean())
    fixed, varying = (float(np.linalg.norm(np.bincount(documents, each))) for each in (plain, whole))
    scale = max(1.0, varying / fixed if fixed > _ROUNDING else 1.0) / expected
    for name, value in zip(METRICS[1:], result.metrics[1:], strict=True):
        if value is not None:
            least = max(min(-1.0, value), value - (observed - low) * scale)
            intervals[name] = least, min(1.0, value + (high - observed) * scale)
    return intervals


def _metrics(mentions: Sequence[Ratings]) -> Agreement:
    mentions = [rated for rated in mentions if len(rated) > 1]
    if not mentions:
        return Agreement(0, note=NO_SHARED_MENTIONS)
    totals = Counter(category for rated in mentions for category in rated.values())
    answers, pairs = totals.total(), _by_pair(mentions)
    observed = fmean(
        [rated[a] == rated[b] for (a, b), both in pairs.items() for rated in both],
        [_pair_weight(rated) for both in pairs.values() for rated in both],
    )
    if len(mentions) == 1 or len(totals) == 1:
        return Agreement(len(mentions), observed, note=ONE_CATEGORY if len(totals) == 1 else ONE_MENTION)
    kappas = [
        (kappa, sum(map(_pair_weight, both)))
        for pair, both in pairs.items()
        if (kappa := _cohen(both, *pair)) is not None
    ]
    matches = sum(count**2 for count in totals.values())
    return Agreement(
        len(mentions),
        observed,
        cohen_kappa=fmean(*zip(*kappas, strict=True)) if kappas else None,
        fleiss_kappa=_kappa(observed, matches / answers**2),
        krippendorff_alpha=_kappa(observed, (matches - answers) / (answers**2 - answers)),
    )


def _by_pair(mentions: Iterable[Ratings]) -> dict[tuple[str, str], list[Ratings]]:
    return grouped((pair, rated) for rated in mentions for pair in combinations(sorted(rated), 2))


def _pair_weight(rated: Ratings) -> float:
    """Share each answer's weight among the pairs that it is in, as Krippendorff does."""
    return 1 / (len(rated) - 1)


def _cohen(mentions: Sequence[Ratings], a: str, b: str) -> float | None:
    weights = list(map(_pair_weight, mentions))
    first, second = defaultdict[Hashable, float](float), defaultdict[Hashable, float](float)
    for rated, weight in zip(mentions, weights, strict=True):
        first[rated[a]] += weight
        second[rated[b]] += weight
    if len(first | second) == 1:
        return None
    expected = sum(weight * second[category] for category, weight in first.items()) / sum(weights) ** 2
    return _kappa(fmean([rated[a] == rated[b] for rated in mentions], weights), expected)


def _kappa(observed: float, expected: float) -> float:
    return (observed - expected) / (1 - expected)


def _mean(terms: Sequence[tuple[Agreement, int]]) -> Agreement:
    """Average the terms on which every metric is defined, each with its weight."""
    if not terms:
        return Agreement(0, note=NO_SHARED_MENTIONS)
    kept = [(term, weight) for term, weight in terms if None not in term.metrics]
    note = (
        f"The mean leaves out {len(terms) - len(kept):,} of {len(terms):,} terms, which have no kappa: "
        "they have one shared mention, or the same answer throughout."
    )
    if not kept:
        return Agreement(0, note=note)
    weights, columns = [weight for _, weight in kept], zip(*(term.metrics for term, _ in kept), strict=True)
    observed, cohen, fleiss, alpha = (fmean(column, weights) for column in columns)
    mentions = sum(term.mentions for term, _ in kept)
    return Agreement(mentions, observed, cohen, fleiss, alpha, note if len(kept) < len(terms) else "")
