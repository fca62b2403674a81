"""This module computes each method's metrics, their intervals and its calibration, and compares each pair."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.intervals import TAIL, ClusteredMean, Interval, holm, paired_difference

SIGNIFICANT = 2 * TAIL
BINS = 10


@dataclass(frozen=True, slots=True)
class MethodMetrics:
    """These are one method's metrics, of which the first four have 95% intervals."""

    accuracy: float
    interval: Interval
    macro_accuracy: float
    macro_interval: Interval
    coverage: float
    coverage_interval: Interval
    mean_reciprocal_rank: float
    reciprocal_rank_interval: Interval
    calibration_error: float | None
    jdi_set_accuracy: float | None
    jdi_set_macro_accuracy: float | None
    ms_per_mention: float
    no_answer: dict[str, int]
    """This counts each reason for which the method gave no answer."""
    caveats: dict[str, int]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A paired comparison is of two methods, of which `a` has the higher accuracy.

    A method's wins are the credit that it earned beyond the other's, so a right answer against a tie of two
    is half a win. The difference is therefore the wins of `a` less those of `b`, over the mentions.
    """

    a: str
    b: str
    difference: float
    interval: Interval
    a_right_b_wrong: float
    b_right_a_wrong: float
    p: float
    corrected_p: float


@dataclass(frozen=True, slots=True)
class Metrics:
    """These are the metrics of every method, the most accurate first, and the comparison of every pair."""

    methods: dict[str, MethodMetrics]
    comparisons: list[Comparison]


def compute_metrics(evaluation: Evaluation) -> Metrics:
    if not len(evaluation):
        return Metrics({}, [])
    documents, credit = evaluation.documents, evaluation.credit
    micro, macro = ClusteredMean(documents.codes), ClusteredMean(documents.codes, evaluation.terms.codes)
    order = sorted(evaluation.methods, key=lambda method: -evaluation.accuracy(method))
    methods = {method: _method_metrics(evaluation, method, micro, macro) for method in order}
    pairs = list(combinations(order, 2))
    tests = [paired_difference(documents.sums(credit(a) - credit(b)), documents.sizes) for a, b in pairs]
    comparisons = [
        Comparison(
            a,
            b,
            methods[a].accuracy - methods[b].accuracy,
            interval,
            float(np.maximum(credit(a) - credit(b), 0).sum()),
            float(np.maximum(credit(b) - credit(a), 0).sum()),
            p,
            corrected,
        )
        for (a, b), (interval, p), corrected in zip(pairs, tests, holm([p for _, p in tests]), strict=True)
    ]
    return Metrics(methods, comparisons)


def _method_metrics(
    evaluation: Evaluation, method: str, micro: ClusteredMean, macro: ClusteredMean
) -> MethodMetrics:
    outcomes, jdi = evaluation.outcomes[method], evaluation.attributes["jdi"] == JDI_SET
    jdi_terms = evaluation.term_accuracy(method)[evaluation.terms.sums(jdi) > 0]
    return MethodMetrics(
        *micro.estimate(outcomes["credit"]),
        *macro.estimate(outcomes["credit"]),
        *micro.estimate(outcomes["answered"]),
        *micro.estimate(outcomes["reciprocal"]),
        calibration_error=calibration_error(outcomes) if method in evaluation.probabilistic else None,
        jdi_set_accuracy=float(outcomes["credit"][jdi].mean()) if jdi.any() else None,
        jdi_set_macro_accuracy=float(jdi_terms.mean()) if jdi.any() else None,
        ms_per_mention=1000 * float(outcomes["seconds"].mean()),
        no_answer=dict(evaluation.reasons(method).most_common()),
        caveats=dict(evaluation.reasons(method, answered=True).most_common()),
    )


@dataclass(frozen=True, slots=True)
class ConfidenceBin:
    """A bin holds the mentions whose confidence is from `low` to `high`, both included."""

    low: float
    high: float
    mentions: int
    confidence: float
    accuracy: float


def calibration_bins(outcomes: np.ndarray) -> list[ConfidenceBin]:
    """Return those of ten equal bins of the top probability that hold a mention."""
    confidence, credit = _scored(outcomes)
    bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidence)
    return [_bin(confidence[bins == b], credit[bins == b]) for b in np.unique(bins)]


def calibration_error(outcomes: np.ndarray) -> float | None:
    """Return the gap between confidence and accuracy, averaged over the mentions that have scores."""
    bins = calibration_bins(outcomes)
    total = sum(b.mentions for b in bins)
    return sum(b.mentions * abs(b.confidence - b.accuracy) for b in bins) / total if total else None


def selective_accuracy(outcomes: np.ndarray) -> list[ConfidenceBin]:
    """Return the accuracy of ever more answers, surest first. Those of equal confidence stay together."""
    confidence, credit = _scored(outcomes[["confidence", "credit"]][outcomes["answered"]])
    if not len(confidence):
        return []
    cuts = np.unique(np.quantile(confidence, np.arange(BINS) / BINS, method="higher"))
    return [_bin(confidence[confidence >= cut], credit[confidence >= cut]) for cut in cuts[::-1]]


def _scored(outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scored = ~np.isnan(outcomes["confidence"])
    return outcomes["confidence"][scored], outcomes["credit"][scored]


def _bin(confidence: np.ndarray, credit: np.ndarray) -> ConfidenceBin:
    low, high = float(confidence.min()), float(confidence.max())
    return ConfidenceBin(low, high, len(credit), float(confidence.mean()), float(credit.mean()))
