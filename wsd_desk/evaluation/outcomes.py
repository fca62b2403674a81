"""An outcome is how one method's ranking of one mention fared against the gold."""

from collections.abc import Sequence
from math import comb, nan

import numpy as np

from wsd_desk.records import Label, Ranking

TIE = "tie"

OUTCOME = np.dtype(
    [
        ("credit", "f8"),  # 1 right, 0 wrong; the chance of being right for a tie or no answer
        ("reciprocal", "f8"),  # of the rank of the best right candidate, averaged over ties
        ("answered", "?"),  # whether one candidate came first
        ("confidence", "f8"),  # the top probability, or the lead over the runner-up; NaN without scores
        ("seconds", "f8"),  # this mention's share of the time spent on its term
        ("predicted", "O"),  # the winner, or ""
        ("reason", "O"),  # why there is no winner, or the method's caveat
    ]
)


def outcomes_of(
    labels: Sequence[Label], rankings: Sequence[Ranking], *, probabilities: bool, seconds: float
) -> np.ndarray:
    """Return a row of `OUTCOME` for each label."""
    each = seconds / max(len(labels), 1)
    rows = [_row(*pair, probabilities, each) for pair in zip(labels, rankings, strict=True)]
    return np.array(rows, dtype=OUTCOME)


def _row(label: Label, ranking: Ranking, probabilities: bool, seconds: float) -> tuple[object, ...]:
    if ranking.own_scores:
        ranking = Ranking(ranking.own_scores, *ranking.caveats)
    winners = ranking.winners
    tied, above = _first_right(label, ranking) if winners else (label.mention.candidates, 0)
    credit = 0.0 if above else _right(label, tied) / len(tied)
    reciprocal = _reciprocal_rank(above, len(tied), _right(label, tied))
    if not winners:
        return credit, reciprocal, False, nan, seconds, "", ranking.reason or "no answer"
    confidence = max(ranking.scores.values()) if probabilities else ranking.margin
    if len(winners) > 1:
        return credit, reciprocal, False, confidence, seconds, "", ranking.reason or TIE
    return credit, reciprocal, True, confidence, seconds, winners[0], ranking.reason


def _right(label: Label, concepts: Sequence[str]) -> int:
    return sum(concept in label.concepts for concept in concepts)


def _first_right(label: Label, ranking: Ranking) -> tuple[tuple[str, ...], int]:
    """Return the candidates that tie with the best right one, and how many come before them."""
    rest = dict(ranking.scores)
    while not _right(label, tied := Ranking(rest).winners):
        for concept in tied:
            del rest[concept]
    return tied, len(ranking.scores) - len(rest)


def _reciprocal_rank(above: int, tied: int, right: int) -> float:
    """Return the mean of 1/rank over all the orders of `tied` candidates, of which `right` are right."""
    places = range(1, tied - right + 2)
    return sum(comb(tied - place, right - 1) / comb(tied, right) / (above + place) for place in places)
