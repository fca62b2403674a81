"""Each figure of linking is a mean over some rows, so all get their intervals and paired tests in one way."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wsd_desk.evaluation.linking.results import LinkingEvaluation
from wsd_desk.evaluation.stats.intervals import ClusteredMean, holm, paired_difference
from wsd_desk.tables import Estimate


class Measure(NamedTuple):
    """A measure is the mean of a field of `LINK`, over the rows in which a field of `over` is true.

    A row counts once for each of those, which makes F1 the mean over the gold and the marks together.
    """

    title: str
    from_text: bool
    over: tuple[str, ...]
    field: str
    help: str


MEASURES = {
    "accuracy_at_1": Measure(
        "Accuracy at 1", False, ("named",), "credit", "Given the span, of the gold that names a concept."
    ),
    "accuracy_at_5": Measure(
        "Accuracy at 5", False, ("named",), "near_top", "How often a right concept is among the first five."
    ),
    "accuracy_with_none": Measure(
        "With none", False, ("is_gold",), "credit", "Accuracy at 1 with the gold that was decided as none."
    ),
    "precision": Measure(
        "Precision", True, ("is_mark",), "credit", "The share of the marks whose span and concept are right."
    ),
    "recall": Measure(
        "Recall", True, ("is_gold",), "credit", "The share of the gold that is marked rightly."
    ),
    "f1": Measure(
        "F1", True, ("is_gold", "is_mark"), "credit", "From the text alone, on finished documents."
    ),
    "span_f1": Measure(
        "Span F1", True, ("is_gold", "is_mark"), "", "F1 of the spans, whatever their concepts."
    ),
}
TESTED = "accuracy_at_1", "accuracy_at_5", "precision", "recall", "f1"


class Totals(NamedTuple):
    """These are a measure's credit in each document, and the number of rows that could have earned it."""

    credit: np.ndarray
    rows: np.ndarray


class LinkComparison(NamedTuple):
    """This is the lead of `a` over `b` in one of `TESTED`. Its p is corrected for all the pairs in that measure."""

    measure: str
    a: str
    b: str
    difference: Estimate
    p: float
    corrected_p: float


def _sample(links: np.ndarray, measure: Measure) -> tuple[np.ndarray, np.ndarray]:
    """Return the values whose mean is the measure, and the document of each."""
    values = links[measure.field] if measure.field else (links["is_gold"] & links["is_mark"]).astype(float)
    rows = np.concatenate([np.flatnonzero(links[flag]) for flag in measure.over])
    return values[rows], links["document"][rows]


def estimates(given: np.ndarray, found: np.ndarray) -> dict[str, Estimate | None]:
    """Estimate each of `MEASURES` from one method's rows. One that has no rows is None."""
    made: dict[str, Estimate | None] = dict.fromkeys(MEASURES)
    for key, measure in MEASURES.items():
        values, documents = _sample(found if measure.from_text else given, measure)
        if len(values):
            mean, interval = ClusteredMean(np.unique(documents, return_inverse=True)[1]).estimate(values)
            made[key] = Estimate(mean, *interval)
    return made


def totals(evaluation: LinkingEvaluation, method: str, key: str) -> Totals:
    values, documents = _sample(evaluation.rows(method, MEASURES[key].from_text), MEASURES[key])
    return Totals(*(np.bincount(documents, each, evaluation.documents) for each in (values, None)))


def lead(a: Totals, b: Totals) -> tuple[Estimate, float]:
    """Return how far `a` is ahead, and the p of a paired permutation test over documents.

    Methods mark different numbers of spans. So each document's difference in credit is taken net of what its
    extra rows would earn on average, and these add up to exactly the difference of the two ratios.
    """
    first, second = (float(each.credit.sum() / each.rows.sum()) for each in (a, b))
    differences, sizes = a.credit - b.credit - (first + second) / 2 * (a.rows - b.rows), (a.rows + b.rows) / 2
    interval, p = paired_difference(differences[sizes > 0], sizes[sizes > 0])
    return Estimate(first - second, *interval), p


def compare_all(
    evaluation: LinkingEvaluation, figures: Mapping[str, Mapping[str, Estimate | None]]
) -> list[LinkComparison]:
    """Test every two methods in each of `TESTED`."""
    made = []
    for key in TESTED:
        values = {method: own.value for method in figures if (own := figures[method][key])}
        summed = {method: totals(evaluation, method, key) for method in values}
        pairs = list(combinations(sorted(values, key=lambda method: -values[method]), 2))
        tests = [lead(summed[a], summed[b]) for a, b in pairs]
        corrected = holm([p for _, p in tests])
        made += [
            LinkComparison(key, *pair, *test, p)
            for pair, test, p in zip(pairs, tests, corrected, strict=True)
        ]
    return made
