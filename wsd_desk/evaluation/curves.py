"""Learning curves show accuracy as the labels of each term grow."""

from dataclasses import dataclass

from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.gold import digest
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.progress import Progress, silent

_SIZES = 1, 2, 5, 10, 20, 50, 100, 300, 1000
_ENOUGH_MENTIONS = 3000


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
    """Compute the curves for those mentions of the evaluator's last evaluation that pass `within`."""
    sizes = dict(zip(evaluation.terms.names, evaluation.terms.sizes.tolist(), strict=True))
    terms = set(evaluation.attributes["term"][within.rows(evaluation)])
    sample, mentions = [], 0
    for term in sorted(terms, key=lambda term: digest([str(evaluation.seed), term])):
        if mentions < _ENOUGH_MENTIONS:
            sample.append(term)
            mentions += sizes[term]
    largest = max(map(sizes.__getitem__, sample), default=0) * (1 - 1 / evaluation.folds)
    steps = [*(size for size in _SIZES if size < largest), None]
    points = {}
    for step, size in enumerate(steps):

        def report(stage: str, done: int, total: int, step: int = step) -> None:
            progress("Drawing learning curves", step * total + done, len(steps) * total)

        point = evaluator.evaluate(evaluation.methods, report, terms=sample, max_labels=size)
        points[size] = point.where(within.rows(point))
    return Curves(points, len(terms))
