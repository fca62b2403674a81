"""Methods are run over one term's gold at a time. An outcome is how one ranking of one mention fared."""

import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import comb, nan
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.evaluation.gold import TermGold, assign_folds, shuffled_groups
from wsd_desk.iterables import chunks
from wsd_desk.linking.reference import fingerprint
from wsd_desk.methods.protocol import SLOW_BATCH, Method
from wsd_desk.records import ConceptId, Label, Mention, Ranking

OUTCOME = np.dtype(
    [
        ("credit", "f8"),  # 1 right, 0 wrong; the chance of being right for a tie or no answer
        ("reciprocal", "f8"),  # of the rank of the best right candidate, averaged over ties
        ("near_top", "f8"),  # the chance that a right candidate is among the first `TOP`
        ("answered", "?"),  # whether one candidate came first
        ("confidence", "f8"),  # the top probability, or the lead over the runner-up; NaN without scores
        ("score", "f8"),  # the best candidate's; NaN without scores
        ("gold_score", "f8"),  # the best right candidate's
        ("seconds", "f8"),  # this mention's share of the time spent on its term
        ("predicted", "O"),  # the winner, or ""
        ("caveats", "O"),  # the ranking's; never empty if there is no winner
    ]
)
TOP = 5
_CHUNK = 200  # mentions that all methods score in turn, few enough for the caches that they share

Division = tuple[list[Label], list[int]]
"""A division of a term's gold is labels to fit on, in a seeded order, and the rows that are then scored."""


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
    winners, scores = ranking.winners, ranking.scores
    tied, above = winners or label.mention.candidates, 0
    if winners and set(winners).isdisjoint(label.concepts):
        tied, above = first_right(label.concepts, scores)
    earned = _earned(above, len(tied), len([concept for concept in tied if concept in label.concepts]))
    if not winners:
        return *earned, False, nan, nan, nan, seconds, "", ranking.caveats or ("no answer",)
    best = scores[winners[0]]
    figures = best if probabilities else ranking.margin, best, scores[tied[0]], seconds
    if len(winners) > 1:
        return *earned, False, *figures, "", ranking.caveats or ("tie",)
    return *earned, True, *figures, winners[0], ranking.caveats


@lru_cache(maxsize=1024)
def _earned(*place: int) -> tuple[float, float, float]:
    return chance_within(1, *place), _reciprocal_rank(*place), chance_within(TOP, *place)


def first_right(right: Sequence[ConceptId], scores: Mapping[ConceptId, float]) -> tuple[tuple[str, ...], int]:
    """Return the candidates that tie with the best right one, which there must be, and how many come before them."""
    rest = dict(scores)
    while set(tied := Ranking(rest).winners).isdisjoint(right):
        for concept in tied:
            del rest[concept]
    return tied, len(scores) - len(rest)


def chance_within(limit: int, above: int, tied: int, right: int) -> float:
    """Return the chance of a right candidate among the first `limit`, if `tied` ones come in any order."""
    drawn = min(max(limit - above, 0), tied)
    return (comb(tied, drawn) - comb(tied - right, drawn)) / comb(tied, drawn)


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
        self._outcomes: dict[_Key, np.ndarray] = {}

    @cached_property
    def pmids(self) -> frozenset[str]:
        return frozenset(filter(str.isdecimal, (label.mention.document.id for label in self.gold.labels)))

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(fingerprint(each.text) for each in {x.mention.document for x in self.gold.labels})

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

    def forget_learners(self) -> None:
        self._outcomes = {key: kept for key, kept in self._outcomes.items() if not key.learns}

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

    def own_divisions(self, folds: int, seed: int) -> Iterator[Division]:
        """Divide the term's gold for cross-validation."""
        labels = self.gold.labels
        fold_of, order = assign_folds(labels, folds, seed), _shuffled(labels, seed)
        for fold in sorted(set(fold_of)):
            training = [labels[row] for row in order if fold_of[row] != fold]
            yield training, [row for row in order if fold_of[row] == fold]

    def division(self, training: Sequence[Label], tested: Container[str], seed: int) -> Iterator[Division]:
        """Yield the one division that fits on `training` and scores the documents with these hashes, if any."""
        if rows := [row for row, x in enumerate(self.gold.labels) if x.mention.document.hash in tested]:
            yield [training[row] for row in _shuffled(training, seed)], rows

    def run(
        self,
        methods: Mapping[str, Method],
        peers: Callable[[str], Sequence[Mention]] | None,
        divisions: Iterable[Division],
        max_labels: int | None = None,
    ) -> Iterator[int]:
        """Fill in the pending outcomes, yielding the number made at each step so that the caller can stop."""
        every = [(method, self.outcomes(spec, method, max_labels)) for spec, method in methods.items()]
        due = [(method, outcomes) for method, outcomes in every if len(pending_rows(outcomes))]
        divided = list(divisions) if any(method.learns for method, _ in due) else []
        if not (due := [(method, outcomes) for method, outcomes in due if divided or not method.learns]):
            return
        term, labels = self.gold.term, self.gold.labels
        prepares = any(method.prepares for method, _ in due)
        seen = peers(term) if peers and prepares else [label.mention for label in labels]
        preparing = {}
        for method, outcomes in due:
            started = _clock(method)
            if method.prepares:
                method.prepare(term, list(map(_untyped, seen)))
            preparing[method] = (_clock(method) - started) / len(outcomes)

        def score(method: Method, outcomes: np.ndarray, rows: list[int], started: float) -> Iterator[int]:
            for some in chunks(rows, SLOW_BATCH if method.slow else len(labels)):
                # A concept that is no candidate is right too, if the gold has it.
                chosen = [
                    Label(labels[row].mention, self.gold.answers[row].decision.concepts) for row in some
                ]
                rankings = method.score([_untyped(label.mention) for label in chosen])
                seconds = _clock(method) - started + preparing[method] * len(some)
                outcomes[some] = outcomes_of(
                    chosen, rankings, probabilities=method.probabilities, seconds=seconds
                )
                yield len(some)
                started = _clock(method)

        for first in range(0, len(labels), _CHUNK):
            for method, outcomes in due:
                if not method.learns:
                    rows = (first + pending_rows(outcomes[first : first + _CHUNK])).tolist()
                    yield from score(method, outcomes, rows, _clock(method))
        for method, outcomes in due:
            if method.learns:
                pending = set(pending_rows(outcomes).tolist())
                for training, tested in divided:
                    if rows := [row for row in tested if row in pending]:
                        started = _clock(method)
                        method.fit(term, training[:max_labels])
                        yield from score(method, outcomes, rows, started)
                method.fit(term, [])  # frees the model
        for method, _ in due:
            if method.prepares:
                method.prepare(term, [])


def _untyped(mention: Mention) -> Mention:
    """A corpus's entity type is part of the answer. In MedMentions it is the gold concept's semantic type."""
    return replace(mention, entity_type="") if mention.entity_type else mention


def _shuffled(labels: Sequence[Label], seed: int) -> list[int]:
    return [row for group in shuffled_groups(labels, seed) for row in group]


def _clock(method: Method) -> float:
    """A slow method may spend its time in waiting for a server, so it is timed by the wall clock."""
    return time.perf_counter() if method.slow else time.thread_time()


def pending_rows(outcomes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isnan(outcomes["credit"]))


def _pending(size: int) -> np.ndarray:
    outcomes = np.zeros(size, OUTCOME)
    outcomes["credit"] = np.nan
    return outcomes
