"""Methods are run over one term's gold at a time. An outcome is how one ranking of one mention fared."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import comb, nan
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.evaluation.gold import TermGold, assign_folds, shuffled_groups
from wsd_desk.linking.reference import fingerprint
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Label, Mention, Ranking

OUTCOME = np.dtype(
    [
        ("credit", "f8"),  # 1 right, 0 wrong; the chance of being right for a tie or no answer
        ("reciprocal", "f8"),  # of the rank of the best right candidate, averaged over ties
        ("answered", "?"),  # whether one candidate came first
        ("confidence", "f8"),  # the top probability, or the lead over the runner-up; NaN without scores
        ("seconds", "f8"),  # this mention's share of the time spent on its term
        ("predicted", "O"),  # the winner, or ""
        ("caveats", "O"),  # the ranking's; never empty if there is no winner
    ]
)
_CHUNK = 200  # mentions that all methods score in turn, few enough for the caches that they share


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
        return credit, reciprocal, False, nan, seconds, "", ranking.caveats or ("no answer",)
    confidence = max(ranking.scores.values()) if probabilities else ranking.margin
    if len(winners) > 1:
        return credit, reciprocal, False, confidence, seconds, "", ranking.caveats or ("tie",)
    return credit, reciprocal, True, confidence, seconds, winners[0], ranking.caveats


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


class _Key(NamedTuple):
    spec: str
    learns: bool
    max_labels: int | None


class TermOutcomes:
    """This holds a term's gold and its outcomes, each computed once. A row whose credit is NaN is pending."""

    def __init__(self, gold: TermGold, attributes: np.ndarray) -> None:
        self.gold, self.attributes = gold, attributes
        self.pmids = frozenset(filter(str.isdecimal, (label.mention.document.id for label in gold.labels)))
        self.texts = frozenset(fingerprint(each.text) for each in {x.mention.document for x in gold.labels})
        self._outcomes: dict[_Key, np.ndarray] = {}

    def take_over(self, old: Self, *, same_peers: bool) -> None:
        """Keep the outcomes that new gold leaves true: those of methods that use no labels, mention by mention."""
        if old.gold.states == self.gold.states:
            self._outcomes = old._outcomes
        elif same_peers:
            old_rows = {state: row for row, state in enumerate(old.gold.states)}
            rows = [old_rows.get(state, -1) for state in self.gold.states]
            self._outcomes = {
                key: np.append(kept, _pending(1))[rows]
                for key, kept in old._outcomes.items()
                if not key.learns
            }

    def forget(self, stale: Callable[[str], bool]) -> bool:
        """Drop the outcomes of some methods, and tell whether there were any."""
        before = len(self._outcomes)
        self._outcomes = {key: kept for key, kept in self._outcomes.items() if not stale(key.spec)}
        return len(self._outcomes) < before

    def outcomes(self, spec: str, method: Method, max_labels: int | None) -> np.ndarray:
        key = _Key(spec, method.learns, max_labels if method.learns else None)
        if key not in self._outcomes:
            self._outcomes[key] = _pending(len(self.gold.labels))
        return self._outcomes[key]

    def run(
        self,
        methods: Mapping[str, Method],
        peers: Callable[[str], Sequence[Mention]] | None,
        folds: int,
        seed: int,
        max_labels: int | None = None,
    ) -> Iterator[int]:
        """Fill in the pending outcomes, yielding the number made at each step so that the caller can stop."""
        every = [(method, self.outcomes(spec, method, max_labels)) for spec, method in methods.items()]
        due = [(method, outcomes) for method, outcomes in every if len(pending_rows(outcomes))]
        if not due:
            return
        term, labels = self.gold.term, self.gold.labels
        prepares = any(method.prepares for method, _ in due)
        seen = peers(term) if peers and prepares else [label.mention for label in labels]
        preparing = {}
        for method, outcomes in due:
            started = time.thread_time()
            if method.prepares:
                method.prepare(term, seen)
            preparing[method] = (time.thread_time() - started) / len(outcomes)

        def score(method: Method, outcomes: np.ndarray, rows: list[int], started: float) -> int:
            # A concept that is no candidate is right too, if the gold has it.
            chosen = [Label(labels[row].mention, self.gold.answers[row].decision.concepts) for row in rows]
            rankings = method.score([label.mention for label in chosen])
            seconds = time.thread_time() - started + preparing[method] * len(rows)
            outcomes[rows] = outcomes_of(
                chosen, rankings, probabilities=method.probabilities, seconds=seconds
            )
            return len(rows)

        for first in range(0, len(labels), _CHUNK):
            for method, outcomes in due:
                rows = (first + pending_rows(outcomes[first : first + _CHUNK])).tolist()
                if rows and not method.learns:
                    yield score(method, outcomes, rows, time.thread_time())
        learners = [(method, outcomes) for method, outcomes in due if method.learns]
        fold_of = assign_folds(labels, folds, seed) if learners else []
        order = [row for group in shuffled_groups(labels, seed) for row in group]
        for method, outcomes in learners:
            for fold in sorted({fold_of[row] for row in pending_rows(outcomes)}):
                started = time.thread_time()
                method.fit(term, [labels[row] for row in order if fold_of[row] != fold][:max_labels])
                yield score(method, outcomes, [row for row in order if fold_of[row] == fold], started)
            method.fit(term, [])  # frees the model
        for method, _ in due:
            if method.prepares:
                method.prepare(term, [])


def pending_rows(outcomes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isnan(outcomes["credit"]))


def _pending(size: int) -> np.ndarray:
    outcomes = np.zeros(size, OUTCOME)
    outcomes["credit"] = np.nan
    return outcomes
