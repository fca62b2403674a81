"""Running methods over gold, term by term, so that a change to one term recomputes only that term."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.facts import FACT, facts_of
from wsd_desk.evaluation.folds import assign_folds, shuffled_groups
from wsd_desk.evaluation.gold import MISSED, NO_CHOICE, TermGold, by_term, digest
from wsd_desk.evaluation.marks import MARK, mark
from wsd_desk.evaluation.results import FOLDS, MOST_FOLDS, SEED, Evaluation
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, ConceptId, Label, Mention, Ranking

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary


@dataclass
class _Term:
    gold: TermGold
    facts: np.ndarray
    pmids: frozenset[str]
    marks: dict[tuple[str, int | None], np.ndarray] = field(default_factory=dict)
    """By method, and by the cap on its training labels."""


class Evaluator:
    """Holds gold and the marks made so far.

    `peers` gives the mentions of a term that a method may `prepare` on; by default, the evaluated ones.
    `method_for` makes a method from its spec.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        *,
        folds: int = FOLDS,
        seed: int = SEED,
        peers: Callable[[str], Sequence[Mention]] | None = None,
        method_for: Callable[[str, Knowledge], Method] = registry.get,
    ) -> None:
        if not 2 <= folds <= MOST_FOLDS:
            raise DeskError(f"The number of folds must be from 2 to {MOST_FOLDS}, not {folds}.")
        if seed < 0:
            raise DeskError(f"The seed must be 0 or more, not {seed}.")
        self.folds, self.seed = folds, seed
        self._knowledge = knowledge
        self._overlap = 0
        self._drifted = False
        self._peers = peers
        self._method_for = method_for
        self._terms: dict[str, _Term] = {}
        self._names: dict[ConceptId, str] = {}

    def set_gold(self, answers: Iterable[Answer]) -> None:
        """Replace all the gold. Terms whose labels are the same keep their marks."""
        terms = by_term(answers)
        for term in terms.keys() | self._terms.keys():
            self.set_term(term, terms.get(term, ()))

    def set_term(self, term: str, answers: Iterable[Answer], unsettled: Iterable[str] = ()) -> None:
        """Replace the gold of one term."""
        gold = TermGold.of(term, answers, unsettled)
        concepts = self._knowledge.vocabulary.concepts(
            sorted({c for label in gold.labels for c in label.mention.candidates})
        )
        for answer in gold.answers:
            self._names.update(
                filter(all, zip(answer.decision.concepts, answer.decision.names, strict=False))
            )
        self._names.update((concept.id, concept.name) for concept in concepts.values())
        pmids = frozenset(filter(str.isdecimal, (label.mention.document.id for label in gold.labels)))
        old = self._terms.get(term)
        marks = old.marks if old and old.gold.fingerprint == gold.fingerprint else {}
        self._terms[term] = _Term(gold, facts_of(gold, concepts), pmids, marks)

    def forget(self, stale: Callable[[str, str], bool]) -> None:
        """Drop the marks for which `stale(term, method)` holds."""
        dropped = [
            (term, key) for name, term in self._terms.items() for key in term.marks if stale(name, key[0])
        ]
        for term, key in dropped:
            del term.marks[key]
        if dropped:
            self._knowledge = replace(self._knowledge)  # without the rankings that its methods remember

    def settle(self) -> None:
        """Make the next evaluation equal to a fresh one.

        New gold can take a PMID out of the background that an unchanged term's marks drew on. That leaks
        nothing, since the PMID is not evaluated for that term, but a fresh run would not use it.
        """
        self._exclude()
        if self._drifted:
            self.forget(lambda term, method: True)
            self._drifted = False

    def evaluate(
        self,
        methods: Sequence[str],
        progress: Progress = silent,
        *,
        terms: Iterable[str] | None = None,
        most_labels: int | None = None,
    ) -> Evaluation:
        """Mark whatever is not marked yet. If `progress` cancels, the terms done so far are kept.

        `terms` restricts the result; `most_labels` caps the training labels of each term and fold.
        """
        self._exclude()
        made = {spec: self._method_for(spec, self._knowledge) for spec in methods}
        keys = {spec: (spec, most_labels if method.learns else None) for spec, method in made.items()}
        chosen = [self._terms[term] for term in sorted(self._terms if terms is None else terms)]
        used = [term for term in chosen if term.gold.labels]
        due = [term for term in used if not term.marks.keys() >= set(keys.values())]
        done, total = 0, sum(len(term.gold.labels) for term in due)
        for term in due:
            missing = {key: made[spec] for spec, key in keys.items() if key not in term.marks}
            for _ in self._mark(term, missing):
                progress("Evaluating", done, total)
            done += len(term.gold.labels)
        left_out = sum((term.gold.left_out for term in chosen), Counter[str]())
        found = sum(len(term.gold.labels) for term in used) + left_out[NO_CHOICE]
        return Evaluation(
            answers=np.fromiter((answer for term in used for answer in term.gold.answers), object),
            facts=_joined([term.facts for term in used], FACT),
            marks={spec: _joined([term.marks[key] for term in used], MARK) for spec, key in keys.items()},
            learners=frozenset(spec for spec, method in made.items() if method.learns),
            probabilistic=frozenset(spec for spec, method in made.items() if method.probabilities),
            left_out=left_out,
            candidate_recall=found / (found + left_out[MISSED]) if found + left_out[MISSED] else None,
            overlap=self._overlap,
            folds=self.folds,
            seed=self.seed,
            fingerprint=digest(term.gold.fingerprint for term in used),
            names=self._names,
        )

    def _exclude(self) -> None:
        pmids = frozenset[str]().union(*(term.pmids for term in self._terms.values()))
        background, changed = self._knowledge.background, pmids ^ self._knowledge.excluded
        if not changed:
            return
        self._knowledge = replace(self._knowledge, excluded=pmids)
        self._overlap = background.overlap(pmids)
        if any(term.marks for term in self._terms.values()):
            self._drifted |= background.overlap(changed) > 0

    def _mark(self, term: _Term, methods: Mapping[tuple[str, int | None], Method]) -> Iterable[None]:
        """Run each method on a term, yielding between steps so that the caller can stop."""
        name, labels = term.gold.term, term.gold.labels
        mentions = [label.mention for label in labels]
        prepares = any(method.prepares for method in methods.values())
        peers = self._peers(name) if self._peers and prepares else mentions
        learns = any(method.learns for method in methods.values())
        folds = assign_folds(labels, self.folds, self.seed) if learns else []
        for key, method in methods.items():
            yield
            start = time.thread_time()
            if method.prepares:
                method.prepare(name, peers)
            rankings = (
                self._cross_validate(method, labels, folds, key[1])
                if method.learns
                else method.score(mentions)
            )
            seconds = time.thread_time() - start
            term.marks[key] = mark(labels, rankings, probabilities=method.probabilities, seconds=seconds)

    def _cross_validate(
        self, method: Method, labels: Sequence[Label], folds: Sequence[int], most_labels: int | None
    ) -> list[Ranking]:
        term = labels[0].mention.term
        order = [position for group in shuffled_groups(labels, self.seed) for position in group]
        rankings: dict[int, Ranking] = {}
        for fold in sorted(set(folds)):
            method.fit(
                term, [labels[position] for position in order if folds[position] != fold][:most_labels]
            )
            held_out = [position for position in order if folds[position] == fold]
            scored = method.score([labels[position].mention for position in held_out])
            rankings.update(zip(held_out, scored, strict=True))
        method.fit(term, [])  # frees the model
        return [rankings[position] for position in range(len(labels))]


def _joined(arrays: list[np.ndarray], dtype: np.dtype) -> np.ndarray:
    return np.concatenate(arrays, dtype=dtype) if arrays else np.empty(0, dtype)


def evaluate(
    answers: Iterable[Answer],
    methods: Sequence[str],
    vocabulary: Vocabulary,
    background: Background,
    *,
    folds: int = FOLDS,
    seed: int = SEED,
    progress: Progress = silent,
) -> Evaluation:
    """Evaluate methods on gold that is not in a project."""
    evaluator = Evaluator(Knowledge(vocabulary, background), folds=folds, seed=seed)
    evaluator.set_gold(answers)
    return evaluator.evaluate(methods, progress)
