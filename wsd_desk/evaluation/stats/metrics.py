"""Each method's figures with their intervals, and the comparison of each pair."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.filters import right_and_wrong
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.calibration import calibration_error
from wsd_desk.evaluation.stats.intervals import (
    FEW_DOCUMENTS,
    Interval,
    bca_interval,
    hull,
    newcombe,
    resamples,
    share_interval,
)
from wsd_desk.evaluation.stats.paired import holm, sign_flip_p

SIGNIFICANT = 0.05
_MEANS = ("credit", "answered", "reciprocal")


@dataclass(frozen=True, slots=True)
class MethodMetrics:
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
    """Why the method gave no answer, and how often."""
    caveats: dict[str, int]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Method `a` against `b`, where `a` has the higher accuracy."""

    a: str
    b: str
    difference: float
    interval: Interval
    a_right_b_wrong: int
    b_right_a_wrong: int
    p: float
    corrected_p: float


@dataclass(frozen=True, slots=True)
class Metrics:
    methods: dict[str, MethodMetrics]
    """The most accurate first."""
    comparisons: list[Comparison]


def compute_metrics(evaluation: Evaluation) -> Metrics:
    if not len(evaluation):
        return Metrics({}, [])
    samples = _bootstrap(evaluation)
    order = sorted(evaluation.methods, key=lambda method: -evaluation.accuracy(method))
    methods = {method: _method_metrics(evaluation, method, samples[method]) for method in order}
    pairs = list(combinations(order, 2))
    pulls = {method: _influence(evaluation, evaluation.credit(method)) for method in order}
    by_document = {method: evaluation.documents.sums(evaluation.credit(method)) for method in order}
    p_values = [sign_flip_p(by_document[a] - by_document[b]) for a, b in pairs]
    comparisons = [
        Comparison(
            a,
            b,
            methods[a].accuracy - methods[b].accuracy,
            _difference_interval(methods[a], methods[b], samples[a][0] - samples[b][0], pulls[a] - pulls[b]),
            int(right_and_wrong(evaluation, a, b).sum()),
            int(right_and_wrong(evaluation, b, a).sum()),
            p,
            corrected,
        )
        for (a, b), p, corrected in zip(pairs, p_values, holm(p_values), strict=True)
    ]
    return Metrics(methods, comparisons)


def _difference_interval(
    a: MethodMetrics, b: MethodMetrics, samples: np.ndarray, influence: np.ndarray
) -> Interval:
    interval = bca_interval(a.accuracy - b.accuracy, samples, influence)
    if len(influence) >= FEW_DOCUMENTS:
        return interval
    return hull(interval, newcombe(a.accuracy, a.interval, b.accuracy, b.interval))


def _bootstrap(evaluation: Evaluation) -> dict[str, np.ndarray]:
    """For each method, rows of resampled `_MEANS` and of macro accuracy. All share the same resamples."""
    documents, terms, outcomes = evaluation.documents, evaluation.terms, list(evaluation.outcomes.values())
    sums = np.array(
        [documents.sizes, *(documents.sums(m[name]) for m in outcomes for name in _MEANS)], np.float32
    )
    cells, shape = (terms.codes, documents.codes), (len(terms), len(documents))
    columns = [np.ones(len(evaluation)), *(m["credit"] for m in outcomes)]
    term_sizes, *term_credits = (csr_array((column.astype(np.float32), cells), shape) for column in columns)
    blocks = []
    for drawn in resamples(len(documents), evaluation.seed):
        totals = (sums @ drawn).astype(float)
        means = (totals[1:] / totals[0]).reshape(len(outcomes), len(_MEANS), drawn.shape[1])
        sizes = term_sizes @ drawn
        weights = 1 / (
            np.maximum(sizes, 1) * (sizes > 0).sum(axis=0)
        )  # a term that is not drawn has no credit
        macro = np.array([(credit @ drawn * weights).sum(axis=0) for credit in term_credits])
        blocks.append(np.concatenate([means, macro[:, None]], axis=1))
    return dict(zip(evaluation.methods, np.concatenate(blocks, axis=2), strict=True))


def _influence(evaluation: Evaluation, values: np.ndarray) -> np.ndarray:
    """Of each document on the mean of the mentions' values."""
    return evaluation.documents.sums(values - values.mean())


def _method_metrics(evaluation: Evaluation, method: str, samples: np.ndarray) -> MethodMetrics:
    outcomes, terms = evaluation.outcomes[method], evaluation.terms
    by_term = evaluation.term_accuracy(method)
    values = [*(float(outcomes[name].mean()) for name in _MEANS), float(by_term.mean())]
    pulls = [_influence(evaluation, outcomes[name]) for name in _MEANS]
    pulls.append(
        evaluation.documents.sums((outcomes["credit"] - by_term[terms.codes]) / terms.sizes[terms.codes])
    )
    accuracy, coverage, reciprocal, macro = (
        (value, share_interval(value, drawn, pull))
        for value, drawn, pull in zip(values, samples, pulls, strict=True)
    )
    jdi = evaluation.attributes["jdi"] == JDI_SET
    return MethodMetrics(
        *accuracy,
        *macro,
        *coverage,
        *reciprocal,
        calibration_error=calibration_error(outcomes) if method in evaluation.probabilistic else None,
        jdi_set_accuracy=float(outcomes["credit"][jdi].mean()) if jdi.any() else None,
        jdi_set_macro_accuracy=(float(by_term[terms.sums(jdi) > 0].mean()) if jdi.any() else None),
        ms_per_mention=1000 * float(outcomes["seconds"].mean()),
        no_answer=dict(evaluation.reasons(method).most_common()),
        caveats=dict(evaluation.reasons(method, answered=True).most_common()),
    )
