"""How often the 95% intervals cover the truth, in a seeded simulation: `python -m benchmarks.interval_coverage`."""

import numpy as np

from benchmarks.measure import report
from wsd_desk.evaluation.attributes import ATTRIBUTES
from wsd_desk.evaluation.outcomes import OUTCOME
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.metrics import SIGNIFICANT, compute_metrics


def simulated(documents: int, accuracy: float, seed: int) -> Evaluation:
    """Two equally good methods. A document has 1 to 5 mentions, which tend to be right or wrong together."""
    random = np.random.default_rng([documents, round(100 * accuracy), seed])
    groups = np.repeat(np.arange(documents), random.integers(1, 6, documents))
    attributes = np.zeros(len(groups), ATTRIBUTES)
    attributes["group"], attributes["term"] = groups.astype(str), (groups % 5).astype(str)
    outcomes = {method: np.zeros(len(groups), OUTCOME) for method in "ab"}
    for each in outcomes.values():
        each["credit"] = random.random(len(groups)) < random.beta(accuracy, 1 - accuracy, documents)[groups]
    return Evaluation(attributes["group"], attributes, outcomes, seed=seed)


def coverage(documents: int, accuracy: float, trials: int) -> dict[str, float]:
    hits = []
    for seed in range(trials):
        metrics = compute_metrics(simulated(documents, accuracy, seed))
        method, [pair] = metrics.methods["a"], metrics.comparisons
        truths = (method.interval, accuracy), (method.macro_interval, accuracy), (pair.interval, 0)
        hits.append([*(low <= truth <= high for (low, high), truth in truths), pair.p < SIGNIFICANT])
    return dict(
        zip(["accuracy", "macro", "difference", "false_alarms"], np.mean(hits, axis=0).tolist(), strict=True)
    )


if __name__ == "__main__":
    for size in (30, 100, 300, 1000):
        for true_accuracy in (0.6, 0.8, 0.95):
            report("coverage", documents=size, truth=true_accuracy, **coverage(size, true_accuracy, 1000))
