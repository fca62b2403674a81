"""Intervals and tests, against scipy and scikit-learn."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.interval_coverage import coverage
from tests.evaluation.made import answer, evaluated
from wsd_desk.evaluation.outcomes import OUTCOME
from wsd_desk.evaluation.stats.calibration import calibration, calibration_error, surest
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.evaluation.stats.paired import holm, sign_flip_p


def test_intervals_agree_with_scipys_bootstrap_over_documents():
    random = np.random.default_rng(0)
    sizes = random.integers(1, 8, 300)
    first, second, terms = (
        random.random(300) < 0.8,
        random.random(300) < 0.7,
        random.choice(3, 300, p=[0.7, 0.2, 0.1]),
    )
    answers = [
        answer(f"{d}.{n}", "A", "xyz"[terms[d]], pmid=d, says="BA"[int(first[d])] + "BA"[int(second[d])])
        for d in range(300)
        for n in range(sizes[d])
    ]
    metrics = compute_metrics(evaluated(answers, ["first", "second"]))

    def oracle(statistic):
        result = stats.bootstrap([np.arange(300)], statistic, method="BCa", n_resamples=2000, rng=1)
        return pytest.approx(tuple(result.confidence_interval), abs=0.012)

    def accuracy(right, rows):
        return np.average(right[rows], weights=sizes[rows])

    assert metrics.methods["first"].interval == oracle(lambda rows: accuracy(first, rows))
    assert metrics.methods["first"].macro_interval == oracle(
        lambda rows: np.mean([accuracy(first, rows[terms[rows] == term]) for term in range(3)])
    )
    assert metrics.comparisons[0].interval == oracle(
        lambda rows: accuracy(first, rows) - accuracy(second, rows)
    )


def test_a_perfect_score_on_little_gold_has_a_wide_interval():
    metrics = compute_metrics(evaluated([answer(n, "A", says="A") for n in range(8)]))
    assert metrics.methods["first"].interval == pytest.approx(tuple(stats.binomtest(8, 8).proportion_ci()))


def test_two_documents_that_happen_to_be_alike_give_no_narrow_interval():
    answers = [answer(n, "A", pmid=n // 10, says=("AA", "AB", "BB", "BB", "BB")[n % 5]) for n in range(20)]
    metrics = compute_metrics(evaluated(answers, ["first", "second"]))
    low, high = metrics.methods["first"].interval
    assert low < 0.1 and high > 0.8 and metrics.comparisons[0].interval[0] < 0


@pytest.mark.parametrize(("wins", "losses"), [(0, 1), (5, 5), (9, 1), (70, 100), (480, 515), (3000, 3200)])
def test_the_paired_test_is_mcnemars_with_one_mention_a_document(wins, losses):
    differences = np.array([1.0] * wins + [-1.0] * losses + [0.0] * 7)
    assert sign_flip_p(differences) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_paired_test_is_scipys_permutation_test(seed):
    differences = np.random.default_rng(seed).choice([-1, -0.5, 0, 1 / 3, 0.5, 1, 3], 10)
    exact = stats.permutation_test([differences], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_p(differences) == pytest.approx(exact.pvalue)


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])


def test_calibration_agrees_with_scikit_learn():
    from sklearn.calibration import calibration_curve

    random = np.random.default_rng(0)
    outcomes = np.zeros(500, OUTCOME)
    outcomes["confidence"] = random.uniform(0.3, 1, 500).round(2)
    outcomes["credit"] = random.random(500) < outcomes["confidence"] ** 2
    accuracy, confidence = calibration_curve(outcomes["credit"], outcomes["confidence"], n_bins=10)
    bands = calibration(outcomes)
    assert [band.accuracy for band in bands] == pytest.approx(accuracy)
    assert [band.confidence for band in bands] == pytest.approx(confidence)
    sizes = [band.mentions for band in bands]
    assert calibration_error(outcomes) == pytest.approx(np.average(abs(accuracy - confidence), weights=sizes))


def test_the_surest_answers_come_first_and_equals_stay_together():
    outcomes = np.zeros(5, OUTCOME)
    outcomes["confidence"], outcomes["credit"] = [0.9, 0.9, 0.6, 0.6, 0.5], [1, 1, 0, 1, 0.5]
    outcomes["answered"][:4] = True
    assert [(band.mentions, band.accuracy) for band in surest(outcomes)] == [(2, 1), (4, 0.75)]


def test_the_interval_covers_the_truth_95_times_in_100():
    assert 0.93 <= coverage(documents=200, accuracy=0.8, trials=400)["accuracy"] <= 0.97
