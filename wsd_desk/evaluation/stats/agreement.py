"""How far curators agree with each other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from wsd_desk.records import Answer, Decision, MentionKey

NO_SHARED_MENTIONS = "No shared mentions: no two curators have answered the same mention."
ONE_CATEGORY = "Every answer is the same, so kappa and alpha are undefined."

Ratings = Mapping[str, Hashable]
"""One mention's categories, by curator."""


@dataclass(frozen=True, slots=True)
class Agreement:
    """Over the mentions that at least two curators answered. A figure that is undefined is None.

    With more than two curators, `cohen_kappa` is the mean over pairs (Light's kappa).
    """

    mentions: int
    observed: float | None = None
    cohen_kappa: float | None = None
    fleiss_kappa: float | None = None
    krippendorff_alpha: float | None = None
    note: str = ""
    """Why figures are missing, if any are."""


@dataclass(frozen=True, slots=True)
class TeamAgreement:
    overall: Agreement
    mean_over_terms: Agreement
    """Each figure's mean over the terms for which it is defined. Pooling terms inflates kappa."""
    terms: dict[str, Agreement]
    pairs: dict[tuple[str, str], Agreement]
    """Every pair of curators, also those with no shared mentions."""
    curators: dict[str, int]
    """How many answers of each curator count."""
    unsure: int
    """Answers that count as missing."""


def category(decision: Decision) -> Hashable | None:
    """A set of concepts is one category, as are `none` and `not-a-term`. `unsure` is missing."""
    if decision.outcome == "unsure":
        return None
    return frozenset(decision.concepts) or decision.outcome


def team_agreement(answers: Iterable[Answer]) -> TeamAgreement:
    """From each curator's standing answers. Adjudications are passed over."""
    ratings: dict[MentionKey, dict[str, Hashable]] = defaultdict(dict)
    term_of: dict[MentionKey, str] = {}
    curators, unsure = Counter[str](), 0
    for answer in answers:
        decision, key = answer.decision, answer.mention.key
        if decision.how == "adjudicated":
            continue
        rating = category(decision)
        unsure += rating is None
        curators[decision.curator] += rating is not None
        if rating is not None:
            ratings[key][decision.curator] = rating
            term_of[key] = answer.mention.term
    shared = {key: rated for key, rated in ratings.items() if len(rated) > 1}
    by_term = defaultdict(list)
    for key, rated in shared.items():
        by_term[term_of[key]].append(rated)
    terms = {term: agreement(by_term[term]) for term in sorted(by_term)}
    by_pair = _by_pair(shared.values())
    return TeamAgreement(
        overall=agreement(list(shared.values())),
        mean_over_terms=_mean(list(terms.values())),
        terms=terms,
        pairs={pair: agreement(by_pair.get(pair, [])) for pair in combinations(sorted(curators), 2)},
        curators=dict(sorted(curators.items())),
        unsure=unsure,
    )


def agreement(mentions: Sequence[Ratings]) -> Agreement:
    """Every mention weighs the same, except in alpha, where every answer does."""
    mentions = [rated for rated in mentions if len(rated) > 1]
    if not mentions:
        return Agreement(0, note=NO_SHARED_MENTIONS)
    shares: dict[Hashable, float] = defaultdict(float)
    totals = Counter[Hashable]()
    observed = disagreeing = 0.0
    for rated in mentions:
        counts, size = Counter(rated.values()), len(rated)
        agreeing = sum(count * (count - 1) for count in counts.values()) / (size * (size - 1))
        observed += agreeing
        disagreeing += size * (1 - agreeing)
        totals.update(counts)
        for value, count in counts.items():
            shares[value] += count / size / len(mentions)
    observed /= len(mentions)
    if len(totals) == 1:
        return Agreement(len(mentions), observed, note=ONE_CATEGORY)
    answers = totals.total()
    by_chance = (answers**2 - sum(count**2 for count in totals.values())) / (answers - 1)
    return Agreement(
        len(mentions),
        observed,
        cohen_kappa=_mean_of([_cohen(both, *pair) for pair, both in _by_pair(mentions).items()]),
        fleiss_kappa=_kappa(observed, sum(share**2 for share in shares.values())),
        krippendorff_alpha=1 - disagreeing / by_chance,
    )


def _by_pair(mentions: Iterable[Ratings]) -> dict[tuple[str, str], list[Ratings]]:
    pairs: dict[tuple[str, str], list[Ratings]] = defaultdict(list)
    for rated in mentions:
        for a, b in combinations(sorted(rated), 2):
            pairs[a, b].append({a: rated[a], b: rated[b]})
    return pairs


def _cohen(mentions: Sequence[Ratings], a: str, b: str) -> float | None:
    first, second = (Counter(rated[curator] for rated in mentions) for curator in (a, b))
    expected = sum(count * second[value] for value, count in first.items()) / len(mentions) ** 2
    return _kappa(fmean(rated[a] == rated[b] for rated in mentions), expected)


def _kappa(observed: float, expected: float) -> float | None:
    return (observed - expected) / (1 - expected) if expected < 1 else None


def _mean(parts: Sequence[Agreement]) -> Agreement:
    if not parts:
        return Agreement(0, note=NO_SHARED_MENTIONS)
    undefined = sum(part.fleiss_kappa is None for part in parts)
    return Agreement(
        sum(part.mentions for part in parts),
        _mean_of([part.observed for part in parts]),
        _mean_of([part.cohen_kappa for part in parts]),
        _mean_of([part.fleiss_kappa for part in parts]),
        _mean_of([part.krippendorff_alpha for part in parts]),
        f"Kappa and alpha leave out {undefined} of {len(parts)} terms, where every answer is the same."
        if undefined
        else "",
    )


def _mean_of(metrics: Sequence[float | None]) -> float | None:
    defined = [figure for figure in metrics if figure is not None]
    return fmean(defined) if defined else None
