"""One term's gold, and running methods over it."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from wsd_desk.evaluation.folds import assign_folds, shuffled_groups
from wsd_desk.evaluation.gold import TermGold
from wsd_desk.evaluation.outcomes import OUTCOME, mark
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Mention

_CHUNK = 200  # mentions that all methods score in turn, few enough for the caches that they share


class Term:
    """Marks are made once. A row whose credit is NaN is still to be marked."""

    def __init__(self, gold: TermGold, attributes: np.ndarray) -> None:
        self.gold, self.attributes = gold, attributes
        self.pmids = frozenset(filter(str.isdecimal, (label.mention.document.id for label in gold.labels)))
        blank = partial(_pending, len(gold.labels))
        self._scored = defaultdict[str, np.ndarray](blank)
        self._validated = defaultdict[tuple[str, int | None], np.ndarray](blank)  # also by the cap on labels

    def take_over(self, old: Term, *, same_peers: bool) -> None:
        """Keep the marks that new gold leaves true: those of methods that use no labels, mention by mention."""
        if old.gold.fingerprint == self.gold.fingerprint:
            self._scored, self._validated = old._scored, old._validated
        elif same_peers:
            old_rows = {state: row for row, state in enumerate(old.gold.states)}
            rows = [old_rows.get(state, -1) for state in self.gold.states]
            self._scored.update(
                (spec, np.append(outcomes, _pending(1))[rows]) for spec, outcomes in old._scored.items()
            )

    def forget(self, stale: Callable[[str], bool]) -> bool:
        """Drop the marks of some methods; true if there were any."""
        scored, validated = (
            list(filter(stale, self._scored)),
            [key for key in self._validated if stale(key[0])],
        )
        for spec in scored:
            del self._scored[spec]
        for key in validated:
            del self._validated[key]
        return bool(scored or validated)

    def outcomes(self, spec: str, method: Method, most_labels: int | None) -> np.ndarray:
        if method.learns:
            return self._validated[spec, most_labels]
        return self._scored[spec]

    def mark(
        self,
        due: Sequence[tuple[Method, np.ndarray]],
        peers: Callable[[], Sequence[Mention]],
        folds: int,
        seed: int,
        most_labels: int | None,
    ) -> Iterator[int]:
        """Fill in each method's marks, yielding the number made at each step so that the caller can stop."""
        term, labels = self.gold.term, self.gold.labels
        seen = peers() if any(method.prepares for method, _ in due) else ()
        preparing = {}
        for method, outcomes in due:
            started = time.thread_time()
            if method.prepares:
                method.prepare(term, seen)
            preparing[method] = (time.thread_time() - started) / len(outcomes)

        def score(method: Method, outcomes: np.ndarray, rows: list[int], started: float) -> int:
            chosen = [labels[row] for row in rows]
            rankings = method.score([label.mention for label in chosen])
            seconds = time.thread_time() - started + preparing[method] * len(rows)
            outcomes[rows] = mark(chosen, rankings, probabilities=method.probabilities, seconds=seconds)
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
                method.fit(term, [labels[row] for row in order if fold_of[row] != fold][:most_labels])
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
