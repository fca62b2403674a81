"""The evaluator runs methods over gold term by term, so that a change to one term recomputes only that term."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wsd_desk.background import Background
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import ATTRIBUTES, attributes_of
from wsd_desk.evaluation.folds import Fold, GoldSet, as_documents
from wsd_desk.evaluation.gold import IN_BACKGROUND, MISSED, NO_CHOICE, TermGold, digest
from wsd_desk.evaluation.results import FOLDS, MAX_FOLDS, SEED, Evaluation, MentionFilter
from wsd_desk.evaluation.term_outcomes import OUTCOME, TermOutcomes, pending_rows
from wsd_desk.iterables import grouped
from wsd_desk.linking.reference import fingerprint
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, ConceptId, GoldDocument, Mention
from wsd_desk.vocabulary import Vocabulary

_CURVE_SIZES = 1, 2, 5, 10, 20, 50, 100, 300, 1000
_MAX_CURVE_MENTIONS = 3000  # the term that passes this is the last one sampled


class Evaluator:
    """An evaluator holds gold and the outcomes computed so far.

    `peers` gives the mentions of a term that a method may `prepare` on, by default the evaluated ones.
    `method_for` makes a method from its spec. `documents` gives all the gold by document, with those that are
    finished, and is called only if something is to learn across terms.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        *,
        folds: int = FOLDS,
        seed: int = SEED,
        peers: Callable[[str], Sequence[Mention]] | None = None,
        method_for: Callable[[str, Knowledge], Method] = registry.get,
        documents: Callable[[], Iterable[GoldDocument]] | None = None,
        title_of: Callable[[str], str] = str,
    ) -> None:
        self.folds, self.seed = _checked(folds, seed)
        self._knowledge = knowledge
        counted = knowledge.background.pmids.tolist() if "senses" in knowledge.background.parts else ()
        self.counted_pmids = frozenset(map(str, counted))
        """Gold from these abstracts is not evaluated, since the background's sense counts cannot leave them out."""
        self._overlap = 0
        self._started = self.drifted = False
        self._peers, self.title_of = peers, title_of
        self._method_for = method_for
        self.terms: dict[str, TermOutcomes] = {}
        self._names: dict[ConceptId, str] = {}
        self._answers: dict[str, list[Answer]] = {}  # by term, with those that are no choice among candidates
        self._documents = documents or (lambda: as_documents(self.answers()))
        self.training: GoldSet | None = None
        """If there is training gold, methods learn from it alone. Otherwise they are cross-validated."""
        self._folds: tuple[str, list[Fold]] = "", []
        self._trained: set[str] = set()  # the methods whose outcomes depend on those folds

    def divide(self, folds: int, seed: int) -> None:
        """Use other folds. The outcomes of methods that use no labels stay."""
        if (folds, seed) != (self.folds, self.seed):
            self.folds, self.seed = _checked(folds, seed)
            self._folds = "", []
            for term in self.terms.values():
                term.forget_learners()

    def set_gold(self, answers: Iterable[Answer]) -> None:
        """Replace all the gold. Terms whose labels are the same keep their outcomes."""
        terms = grouped((answer.mention.term, answer) for answer in answers)
        for term in terms.keys() | self.terms.keys():
            self.set_term(term, terms.get(term, ()))

    def set_term(self, term: str, answers: Iterable[Answer], unsettled: Iterable[str] = ()) -> None:
        """Replace the gold of one term."""
        answers = list(answers)
        self._answers[term] = [a for a in answers if a.decision.concepts or a.decision.outcome == "none"]
        gold = TermGold.of(term, answers, unsettled, self.counted_pmids)
        candidates = sorted({c for label in gold.labels for c in label.mention.candidates})
        concepts = self._knowledge.vocabulary.concepts(candidates)
        for decision in (answer.decision for answer in gold.answers):
            self._names.update(filter(all, zip(decision.concepts, decision.names, strict=False)))
        self._names.update((concept.id, concept.name) for concept in concepts.values())
        made = TermOutcomes(gold, attributes_of(gold, concepts))
        if term in self.terms:
            made.take_over(self.terms[term], same_peers=self._peers is not None)
        self.terms[term] = made

    def set_training(self, gold: Iterable[GoldDocument]) -> None:
        """Have methods learn from this gold, in place of cross-validation."""
        self.training = GoldSet.of(gold)

    def answers(self) -> Iterator[Answer]:
        """Go through all the gold that names a concept, or says that there is none."""
        return (answer for answers in self._answers.values() for answer in answers)

    def document_folds(self) -> tuple[str, list[Fold]]:
        """Return the fingerprint of the gold by document, and its folds, which are the same while no gold changes."""
        gold, training = GoldSet.of(self._documents()), self.training
        state = digest([gold.fingerprint, training.fingerprint]) if training else gold.fingerprint
        if state != self._folds[0]:
            documents = [each.document for each in gold.documents]
            knowledge = replace(
                self._knowledge,
                excluded=frozenset(each.id for each in documents if each.id.isdecimal()),
                excluded_texts=frozenset(fingerprint(each.text) for each in documents),
            )
            parts = [(gold.documents, training.documents)] if training else gold.split(self.folds, self.seed)
            self._folds = state, [Fold(tested, TaughtMethods(knowledge, rest)) for tested, rest in parts]
            self.forget(lambda term, method: method in self._trained)
        return gold.fingerprint, self._folds[1]

    def method(self, spec: str) -> Method:
        return self._method_for(spec, self._knowledge)

    def within_terms(self, methods: Sequence[str]) -> list[str]:
        """List those of the methods that can be run on any one term's gold alone, and are not slow."""
        made = {spec: self.method(spec) for spec in methods}
        return [spec for spec, method in made.items() if not (method.slow or self._is_trained(method))]

    def pending(self, methods: Sequence[str]) -> dict[str, int]:
        """Count the mentions that each method has yet to score."""
        self._exclude()
        made = {spec: self.method(spec) for spec in methods}
        if any(map(self._is_trained, made.values())):
            self.document_folds()  # which drops what other gold has taught
        return {
            spec: sum(len(pending_rows(term.outcomes(spec, method, None))) for term in self.terms.values())
            for spec, method in made.items()
        }

    def _is_trained(self, method: Method) -> bool:
        return method.learns if self.training else method.trains is True

    def forget(self, stale: Callable[[str, str], bool]) -> None:
        """Drop the outcomes for which `stale(term, method)` holds."""
        if sum(term.forget(partial(stale, name)) for name, term in self.terms.items()):
            self._knowledge = replace(self._knowledge)  # without the rankings that its methods remember

    def settle(self) -> None:
        """Make the next evaluation equal to a fresh one, which it is unless the evaluator has `drifted`.

        New gold can take a PMID out of the background or the reference gold that earlier outcomes drew on. That leaks
        nothing, since those outcomes are of other PMIDs, but a fresh run would not use it.
        """
        self._exclude()
        if self.drifted:
            self.forget(lambda term, method: True)
            self.drifted = False

    def evaluate(
        self,
        methods: Sequence[str],
        progress: Progress = silent,
        *,
        terms: Iterable[str] | None = None,
        max_labels: int | None = None,
        wait: bool = True,
    ) -> Evaluation:
        """Compute whatever is pending. If `progress` cancels, the terms done so far are kept.

        `terms` restricts the result; `max_labels` caps the training labels of each term and fold. Without
        `wait`, a slow method that has work to do is left out.
        """
        self._exclude()
        self._started = True
        made = {spec: self.method(spec) for spec in methods}
        trained = [spec for spec, method in made.items() if self._is_trained(method)]
        folds = self.document_folds()[1] if trained else []
        self._trained.update(trained)
        chosen = [self.terms[term] for term in sorted(self.terms if terms is None else terms)]
        used = [term for term in chosen if term.gold.labels]
        outcomes = {
            spec: [term.outcomes(spec, method, max_labels) for term in used] for spec, method in made.items()
        }
        due = {spec: made[spec] for spec in made if any(len(pending_rows(each)) for each in outcomes[spec])}
        for spec in [spec for spec, method in due.items() if method.slow and not wait]:
            del made[spec], due[spec]
        done, total = 0, sum(len(pending_rows(each)) for spec in due for each in outcomes[spec])

        def report(*_: object) -> None:
            progress("Evaluating", done, total)

        for method in due.values():
            if method.slow:  # which reports while it waits, and can thus be cancelled
                method.progress = report
        for count in self._run(due, used, folds, max_labels):
            done += count
            report()
        left_out = sum((term.gold.left_out for term in chosen), Counter[str]())
        found = sum(len(term.gold.labels) for term in used) + left_out[NO_CHOICE] + left_out[IN_BACKGROUND]
        return Evaluation(
            answers=np.fromiter((answer for term in used for answer in term.gold.answers), object),
            attributes=_joined([term.attributes for term in used], ATTRIBUTES),
            outcomes={spec: _joined(outcomes[spec], OUTCOME) for spec in made},
            learners=frozenset(spec for spec, method in made.items() if method.learns),
            probabilistic=frozenset(spec for spec, method in made.items() if method.probabilities),
            left_out=left_out,
            candidate_recall=found / (found + left_out[MISSED]) if found + left_out[MISSED] else None,
            overlap=self._overlap,
            references=tuple(f"{each.name} ({each.state})" for each in self._knowledge.reference_gold),
            reference_overlap=len(unreferenced(self._knowledge)),
            folds=self.folds,
            seed=self.seed,
            training=len(self.training.documents) if self.training else None,
            training_state=self.training.fingerprint if self.training else "",
            across_terms=frozenset(spec for spec, method in made.items() if method.trains is True),
            fingerprint=digest(term.gold.fingerprint for term in used),
            name_of=self.name,
            title_of=self.title_of,
        )

    def _run(
        self, methods: Mapping[str, Method], terms: list[TermOutcomes], folds: list[Fold], cap: int | None
    ) -> Iterator[int]:
        """Run the methods, the slow ones last, and yield the number of outcomes made at each step."""
        for slow in (False, True):
            due = {spec: method for spec, method in methods.items() if bool(method.slow) == slow}
            trained = [spec for spec, method in due.items() if self._is_trained(method)]
            others = {spec: method for spec, method in due.items() if spec not in trained}
            for term in terms if others else ():
                yield from term.run(others, self._peers, term.own_divisions(self.folds, self.seed), cap)
            for tested, taught in folds if trained else ():
                yield 0
                made = {spec: taught.method(spec) for spec in trained}
                hashes = {each.document.hash for each in tested}
                for term in terms:
                    division = term.division(taught.labels.get(term.gold.term, ()), hashes, self.seed)
                    yield from term.run(made, self._peers, division, cap)

    def pmids(self) -> frozenset[str]:
        return frozenset[str]().union(*(term.pmids for term in self.terms.values()))

    def texts(self) -> frozenset[str]:
        """Return the fingerprints of the evaluated texts."""
        return frozenset[str]().union(*(term.texts for term in self.terms.values()))

    def name(self, concept: ConceptId) -> str:
        return self._names.get(concept) or self._knowledge.vocabulary.name(concept)

    def _exclude(self) -> None:
        known, pmids, texts = self._knowledge, self.pmids(), self.texts()
        if (pmids, texts) == (known.excluded, known.excluded_texts):
            return
        self._knowledge = replace(known, excluded=pmids, excluded_texts=texts)
        moved = known.background.overlap(pmids ^ known.excluded) > 0
        self.drifted |= self._started and (moved or unreferenced(known) != unreferenced(self._knowledge))
        self._overlap = known.background.overlap(pmids)


def _checked(folds: int, seed: int) -> tuple[int, int]:
    if not 2 <= folds <= MAX_FOLDS:
        raise DeskError(f"The number of folds must be from 2 to {MAX_FOLDS}, not {folds}.")
    if seed < 0:
        raise DeskError(f"The seed must be 0 or more, not {seed}.")
    return folds, seed


def unreferenced(knowledge: Knowledge) -> frozenset[str]:
    """Return the keys of the documents that the reference gold leaves out."""
    return frozenset[str]().union(*(reference.left_out for reference in knowledge.reference_gold))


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


@dataclass(frozen=True)
class Curves:
    """Each point evaluates the same mentions and folds, with a cap on a term's training labels or with None."""

    points: dict[int | None, Evaluation]
    terms: int
    """The gold has this many terms. If it is large, the curves use a seeded sample of them."""

    @property
    def full(self) -> Evaluation:
        return self.points[None]

    @property
    def note(self) -> str:
        used = len(self.full.terms)
        return f"On a seeded sample of {used:,} of the {self.terms:,} terms." if used < self.terms else ""


def learning_curves(
    evaluator: Evaluator, evaluation: Evaluation, within: MentionFilter, progress: Progress = silent
) -> Curves:
    """Measure accuracy as each term's labels grow, on those mentions of the last evaluation that pass `within`."""
    sizes = dict(zip(evaluation.terms.names, evaluation.terms.sizes.tolist(), strict=True))
    terms = set(evaluation.attributes["term"][within.rows(evaluation)])
    sample, mentions = [], 0
    for term in sorted(terms, key=lambda term: digest([str(evaluation.seed), term])):
        if mentions < _MAX_CURVE_MENTIONS:
            sample.append(term)
            mentions += sizes[term]
    largest = max(map(sizes.__getitem__, sample), default=0) * (1 - 1 / evaluation.folds)
    if evaluator.training:
        taught = Counter(x.mention.term for each in evaluator.training.documents for x in each.labels)
        largest = max(map(taught.__getitem__, sample), default=0)
    # A cap on one term's labels says nothing of a method that has been trained on all of them.
    methods = [method for method in evaluation.methods if method not in evaluation.across_terms]
    steps = [*(size for size in _CURVE_SIZES if size < largest), None]
    points = {}
    for step, size in enumerate(steps):

        def report(stage: str, done: int, total: int, step: int = step) -> None:
            progress("Drawing learning curves", step * total + done, len(steps) * total)

        point = evaluator.evaluate(methods, report, terms=sample, max_labels=size)
        points[size] = point.where(within.rows(point))
    return Curves(points, len(terms))
