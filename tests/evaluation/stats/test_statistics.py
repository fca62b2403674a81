"""Intervals and tests, against scipy and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.interval_coverage import KINDS, Scenario, coverage
from tests.evaluation.made import answer, evaluated
from wsd_desk.evaluation.stats.intervals import holm, paired_difference, sign_flip_p
from wsd_desk.evaluation.stats.metrics import (
    calibration_bins,
    calibration_error,
    compute_metrics,
    selective_accuracy,
)
from wsd_desk.evaluation.term_outcomes import OUTCOME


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
    bands = calibration_bins(outcomes)
    assert [band.accuracy for band in bands] == pytest.approx(accuracy)
    assert [band.confidence for band in bands] == pytest.approx(confidence)
    sizes = [band.mentions for band in bands]
    assert calibration_error(outcomes) == pytest.approx(np.average(abs(accuracy - confidence), weights=sizes))


def test_the_surest_answers_come_first_and_equals_stay_together():
    outcomes = np.zeros(5, OUTCOME)
    outcomes["confidence"], outcomes["credit"] = [0.9, 0.9, 0.6, 0.6, 0.5], [1, 1, 0, 1, 0.5]
    outcomes["answered"][:4] = True
    assert [(band.mentions, band.accuracy) for band in selective_accuracy(outcomes)] == [(2, 1), (4, 0.75)]


@pytest.mark.parametrize("kind", KINDS)
def test_the_intervals_cover_the_truth_95_times_in_100(kind):
    covered = coverage(Scenario(documents=200, accuracy=0.8, **KINDS[kind]), trials=1000)
    assert 0.93 <= covered["accuracy"] <= 0.97
    assert 0.93 <= covered["macro"] <= 0.99 and 0.93 <= covered["difference"] <= 0.99


def test_a_difference_between_nearly_perfect_methods_is_covered():
    assert (
        coverage(Scenario(documents=30, accuracy=0.95, gap=0.03, similarity=0.9), 300)["difference"] >= 0.95
    )


def test_independent_mentions_get_wilsons_interval():
    metrics = compute_metrics(evaluated([answer(n, "A", says="AB"[n >= 33]) for n in range(40)]))
    wilson = pytest.approx(tuple(stats.binomtest(33, 40).proportion_ci(method="wilson")))
    assert metrics.methods["first"].interval == wilson and metrics.methods["first"].macro_interval == wilson


def test_terms_with_one_mention_make_macro_accuracy_uncertain():
    common = [answer(n, "A", f"common{n % 20}", says="A") for n in range(400)]
    rare = [answer(400 + n, "A", f"rare{n}", says="AB"[n % 2]) for n in range(80)]
    method = compute_metrics(evaluated(common + rare)).methods["first"]
    error = 1.96 * np.sqrt(80 * 0.25) / 100  # of 80 tosses of a coin, among 100 terms
    assert method.macro_interval == pytest.approx((0.6 - error, 0.6 + error), abs=0.012)


def test_methods_that_never_differed_may_still_differ():
    answers = [answer(n, "A", says="AA" if n % 10 else "BB") for n in range(100)]
    [pair] = compute_metrics(evaluated(answers, ["first", "second"])).comparisons
    assert pair.interval == pytest.approx((-0.037, 0.037), abs=0.003)  # Tango's score interval


def test_a_wrong_answer_loses_to_no_answer():
    answers = [answer(n, "A", says="?B" if n < 30 else "?A") for n in range(40)]
    [pair] = compute_metrics(evaluated(answers, ["first", "second"])).comparisons
    assert (pair.a, pair.difference, pair.a_right_b_wrong, pair.b_right_a_wrong) == ("first", 0.25, 15, 5)


MENTIONS = st.tuples(
    st.integers(0, 40),
    st.sampled_from("uvwxyz"),
    st.sampled_from(["AB", "ABC"]),
    st.text("AB?", min_size=2, max_size=2),
)


@settings(max_examples=60, deadline=None)
@given(st.lists(MENTIONS, min_size=1, max_size=60))
def test_wins_add_up_to_the_difference_and_every_estimate_is_inside_its_interval(mentions):
    answers = [
        answer(n, "A", term, senses, pmid=d, says=says) for n, (d, term, senses, says) in enumerate(mentions)
    ]
    metrics = compute_metrics(evaluated(answers, ["first", "second"]))
    [pair] = metrics.comparisons
    assert (pair.a_right_b_wrong - pair.b_right_a_wrong) / len(answers) == pytest.approx(pair.difference)
    assert -1 <= pair.interval[0] <= pair.difference <= pair.interval[1] <= 1
    for method in metrics.methods.values():
        for value, (low, high) in (
            (method.accuracy, method.interval),
            (method.macro_accuracy, method.macro_interval),
        ):
            assert 0 <= low < value < high <= 1 or (value in (0, 1) and 0 <= low < high <= 1)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 30), st.sampled_from([-1, -0.5, 0, 1 / 3, 0.5, 1])), min_size=1))
def test_the_interval_excludes_zero_exactly_if_the_test_is_significant(documents):
    sizes, leads = np.array(documents).T
    (low, high), p = paired_difference(sizes * leads, sizes)
    assert (low > 0 or high < 0) == (p < 0.05)
