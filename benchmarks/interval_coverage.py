"""How often the 95% intervals cover the truth, in a seeded simulation: `python -m benchmarks.interval_coverage`."""

from dataclasses import asdict, dataclass

import numpy as np

from benchmarks.measure import report
from wsd_desk.evaluation.attributes import ATTRIBUTES
from wsd_desk.evaluation.linking.metrics import Totals, estimates
from wsd_desk.evaluation.linking.metrics import lead as f1_lead
from wsd_desk.evaluation.linking.results import LINK
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.metrics import SIGNIFICANT, compute_metrics
from wsd_desk.evaluation.term_outcomes import OUTCOME

SEED = 2718  # not one of those on which the estimators were chosen


@dataclass(frozen=True)
class Scenario:
    """A population of documents, with two methods: `a`, and `b`, which is no better."""

    documents: int
    accuracy: float  # of `a`, on a typical term
    terms: int = 5
    zipf: float = 0.0  # the exponent of the terms' frequencies: at 1, most terms are rare
    rare_loss: float = 0.0  # the share of its accuracy that the rarest term loses
    gap: float = 0.0  # the share of `a`'s right answers that `b` lacks
    repeats: int = 3  # the most mentions of one term in a document, which has one or two terms
    clustering: float = 0.7  # the share of mentions that are as hard as their document
    similarity: float = 0.0  # the share of documents in which both methods meet the same difficulty
    ties: float = 0.0  # the share of mentions on which `b` earns its chance value of a half


def simulate(
    scenario: Scenario, random: np.random.Generator
) -> tuple[Evaluation, tuple[float, float, float]]:
    """Return an evaluation with the true accuracy and macro accuracy of `a`, and its true lead over `b`."""
    s = scenario
    frequency = 1 / np.arange(1, s.terms + 1) ** s.zipf
    frequency /= frequency.sum()
    truth = random.beta(4 * s.accuracy, 4 * (1 - s.accuracy), s.terms) * np.linspace(
        1, 1 - s.rare_loss, s.terms
    )
    documents = np.repeat(np.arange(s.documents), random.integers(1, 3, s.documents))
    repeats = random.integers(1, s.repeats + 1, len(documents))
    terms = np.repeat(random.choice(s.terms, len(documents), p=frequency), repeats)
    documents = np.repeat(documents, repeats)

    def difficulty() -> np.ndarray:
        shared = random.random(len(terms)) < s.clustering
        return np.where(shared, random.random(s.documents)[documents], random.random(len(terms)))

    first = difficulty()
    second = np.where((random.random(s.documents) < s.similarity)[documents], first, difficulty())
    outcomes = {method: np.zeros(len(terms), OUTCOME) for method in "ab"}
    outcomes["a"]["credit"] = first < truth[terms]
    outcomes["b"]["credit"] = np.where(
        random.random(len(terms)) < s.ties, 0.5, second < truth[terms] * (1 - s.gap)
    )
    attributes = np.zeros(len(terms), ATTRIBUTES)
    attributes["group"], attributes["term"] = documents.astype(str), terms.astype(str)
    accuracy = frequency @ truth
    lead = accuracy - (1 - s.ties) * (1 - s.gap) * accuracy - s.ties / 2
    return Evaluation(terms, attributes, outcomes), (accuracy, truth[np.unique(terms)].mean(), lead)


def coverage(scenario: Scenario, trials: int, seed: int = SEED) -> dict[str, float]:
    """Return how often each interval covers its truth, its mean width, and how often p is below 0.05."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(trials):
        evaluation, (accuracy, macro, lead) = simulate(scenario, random)
        metrics = compute_metrics(evaluation)
        method, [pair] = metrics.methods["a"], metrics.comparisons
        intervals = method.interval, method.macro_interval, pair.interval
        truths = accuracy, macro, lead if pair.a == "a" else -lead
        covered = [low <= truth <= high for (low, high), truth in zip(intervals, truths, strict=True)]
        rows.append([*covered, *(high - low for low, high in intervals), pair.p < SIGNIFICANT])
    names = ["accuracy", "macro", "difference"]
    names += [*(f"{name}_width" for name in names), "significant"]
    return dict(zip(names, np.mean(rows, axis=0).round(4).tolist(), strict=True))


def marks(documents: int, recall: float, gap: float, random: np.random.Generator) -> list[np.ndarray]:
    """Return two methods' rows of `LINK`. The second misses a share `gap` of what the first finds.

    A document has about 20 gold mentions, in runs that fare alike. One miss in two comes with a spurious mark.
    """
    runs = np.repeat(np.arange(documents), 1 + random.poisson(7, documents))
    chances = random.beta(8 * recall, 8 * (1 - recall), documents)[runs]
    lengths, found = random.geometric(0.4, len(runs)), random.random(len(runs)) < chances
    made = []
    for right in (found, found & (random.random(len(runs)) >= gap)):
        spurious = ~right & (random.random(len(runs)) < 0.5)
        rows = np.zeros(len(runs) + spurious.sum(), LINK)
        rows["document"] = np.concatenate([runs, runs[spurious]])
        rows["is_gold"][: len(runs)], rows["credit"][: len(runs)] = True, right
        rows["is_mark"] = ~rows["is_gold"] | (rows["credit"] > 0)
        made.append(np.repeat(rows, np.concatenate([lengths, lengths[spurious]])))
    return made


def f1_coverage(documents: int, recall: float, gap: float, trials: int) -> dict[str, float]:
    """Return how often the intervals of F1, and of a lead in it, cover their truths."""
    random, covered = np.random.default_rng(SEED), []
    first, second = (2 * r / (1 + r + (1 - r) / 2) for r in (recall, recall * (1 - gap)))
    for _ in range(trials):
        a, b = marks(documents, recall, gap, random)
        counts = (
            (rows["document"], rows["is_gold"] + rows["is_mark"] * 1.0, rows["credit"]) for rows in (a, b)
        )
        sums = (
            Totals(np.bincount(at, times * credit), np.bincount(at, times)) for at, times, credit in counts
        )
        f1, (difference, _) = estimates(a[:0], a)["f1"], f1_lead(*sums)
        covered.append([f1.low <= first <= f1.high, difference.low <= first - second <= difference.high])
    return dict(zip(("f1", "difference"), np.mean(covered, axis=0).round(4).tolist(), strict=True))


KINDS = {
    "common terms, equal methods": {},
    "common terms, a small lead": {"gap": 0.03, "similarity": 0.9},
    "rare terms": {"terms": 400, "zipf": 1.1, "rare_loss": 0.4, "gap": 0.1, "similarity": 0.3},
    "rare terms, long documents, ties": {"terms": 150, "zipf": 1.4, "repeats": 12, "ties": 0.25},
}

if __name__ == "__main__":
    for size in (30, 100, 500):
        for recall, gap in ((0.5, 0.1), (0.85, 0.1), (0.85, 0.01)):
            report("F1", documents=size, recall=recall, gap=gap, **f1_coverage(size, recall, gap, 1000))
    for number, (kind, settings) in enumerate(KINDS.items()):
        for size in (30, 100, 300, 1000):
            for typical in (0.6, 0.8, 0.95):
                case = Scenario(size, typical, **settings)
                seed = SEED + number + size + round(10_000 * typical)
                report(kind, scenario=asdict(case), **coverage(case, 1000, seed))
