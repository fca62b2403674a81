"""Agreement and anchoring bias, against published worked examples."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.agreement_coverage import Team, coverage
from tests.evaluation.made import answer
from wsd_desk.evaluation.stats.agreement import NO_SHARED_MENTIONS, ONE_CATEGORY, agreement, team_agreement
from wsd_desk.evaluation.stats.anchoring import anchoring_bias


def test_cohens_kappa_of_fifty_grant_proposals():
    """The first example of Wikipedia's "Cohen's kappa"."""
    table = {"yy": 20, "yn": 5, "ny": 10, "nn": 15}
    result = agreement([{"a": a, "b": b} for (a, b), count in table.items() for _ in range(count)])
    assert (result.mentions, result.observed, result.cohen_kappa) == pytest.approx((50, 0.7, 0.4))


def test_fleiss_kappa_of_fourteen_raters():
    """The worked example of Wikipedia's "Fleiss' kappa"."""
    table = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    rows = [[value for value, count in enumerate(row) for _ in range(count)] for row in table]
    result = agreement([{str(rater): value for rater, value in enumerate(row)} for row in rows])
    assert (result.observed, result.fleiss_kappa) == pytest.approx((0.378, 0.210), abs=5e-4)


@pytest.mark.parametrize(
    ("observers", "alpha"),
    [
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_of_krippendorffs_examples(observers, alpha):
    """Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), examples A, B and C."""
    units = [{str(n): v for n, v in enumerate(unit) if v != "."} for unit in zip(*observers, strict=True)]
    assert agreement(units).krippendorff_alpha == pytest.approx(alpha, abs=5e-4)


def test_sets_are_categories_unsure_is_missing_and_adjudications_do_not_count():
    result = team_agreement(
        [
            *(answer(1, "AB", curator="a"), answer(1, "BA", curator="b")),
            *(answer(2, "AB", curator="a"), answer(2, "A", curator="b")),
            answer(2, "A", curator="lead", how="adjudicated"),
            *(answer(3, "", outcome="none", curator="a"), answer(3, "", outcome="not-a-term", curator="b")),
            *(answer(4, "A", curator="a"), answer(4, "", outcome="unsure", curator="b")),
            answer(5, "A", curator="c"),
        ]
    )
    assert (result.overall.mentions, result.overall.observed) == (3, pytest.approx(1 / 3))
    assert (result.curators, result.unsure) == ({"a": 4, "b": 3, "c": 1}, 1)
    assert result.pairs["a", "b"] == result.overall
    assert result.pairs["a", "c"].note == NO_SHARED_MENTIONS


def test_pooling_terms_inflates_kappa_and_the_mean_over_terms_does_not():
    result = team_agreement(
        answer(n, senses[choice], term, senses, curator=curator)
        for term, senses in [("cold", "AB"), ("CA", "CD")]
        for n, choices in enumerate([(0, 0), (0, 1), (1, 0), (1, 1)])
        for curator, choice in zip("ab", choices, strict=True)
    )
    assert (result.overall.cohen_kappa, result.mean_over_terms.cohen_kappa) == pytest.approx((1 / 3, 0))


def test_undefined_figures_are_said_in_words():
    alone = team_agreement([answer(1, "A", curator="a"), answer(2, "A", curator="b")]).overall
    assert (alone.observed, alone.cohen_kappa, alone.note) == (None, None, NO_SHARED_MENTIONS)
    same = agreement([{"a": 1, "b": 1}] * 3)
    assert (same.observed, same.krippendorff_alpha, same.note) == (1, None, ONE_CATEGORY)


def test_either_of_two_senses_is_not_both_and_a_removal_is_a_category():
    pairs = [
        (("AB", "any"), ("AB", "all")),
        (("", "removed"), ("", "not-a-term")),
        (("", "removed"), ("A", "any")),
        (("", "removed"), ("", "removed")),
    ]
    result = team_agreement(
        answer(n, senses, outcome=outcome, curator=curator)
        for n, pair in enumerate(pairs)
        for curator, (senses, outcome) in zip("ab", pair, strict=True)
    )
    assert (result.overall.mentions, result.overall.observed) == (4, 0.25)


def test_a_curator_who_contradicts_themselves_has_not_answered():
    result = team_agreement(
        [answer(1, "A", curator="a"), answer(1, "B", curator="a"), answer(1, "B", curator="b")]
    )
    assert (result.overall.mentions, result.curators, result.unsure) == (0, {"a": 0, "b": 1}, 1)


def test_a_pair_with_few_mentions_weighs_little_in_cohens_kappa():
    chance = [{"a": x, "b": y} for x in "AB" for y in "AB"] * 24
    perfect = [{"a": x, other: x} for other in "cd" for x in "AB"]
    result = agreement(chance + perfect)
    assert (result.observed, result.cohen_kappa) == pytest.approx((0.52, 0.04))


def test_terms_with_one_mention_stay_out_of_the_mean():
    common = [answer(n, "AB"[n % 2], curator=curator) for n in range(10) for curator in "ab"]
    rare = [answer(n, sense, f"rare{n}", curator=sense.lower()) for n in range(3) for sense in "AB"]
    result = team_agreement(common + rare)
    assert (result.mean_over_terms.mentions, *result.mean_over_terms.metrics) == (10, 1, 1, 1, 1)
    assert "3 of 4 terms" in result.mean_over_terms.note
    assert result.terms["rare0"].metrics == (0, None, None, None)


def test_the_intervals_cover_the_truth_although_errors_run_in_documents():
    covered = coverage(Team(documents=20, curators=2, senses=(0.7, 0.3), slips=0.2), trials=100)
    assert len(covered) == 6 and min(covered.values()) >= 0.9


def test_repeating_a_mention_in_its_document_does_not_narrow_an_interval():
    mentions = [{"a": a, "b": b} for a, b in ["AA", "BB", "AA", "AB"] * 10]
    documents = list(map(str, range(len(mentions))))
    once, repeated = (agreement(mentions * times, documents * times).intervals for times in (1, 5))
    assert repeated["cohen_kappa"] == pytest.approx(once["cohen_kappa"])
    assert agreement(mentions, ["one"] * len(mentions)).intervals == {}


SAID = [("A", "any"), ("A", "all"), ("B", "any"), ("AB", "any"), ("BA", "any"), ("AB", "all")]
SAID += [("", outcome) for outcome in ("none", "not-a-term", "unsure", "removed")]
TEAMS = st.lists(
    st.tuples(st.sampled_from("xyz"), st.dictionaries(st.sampled_from("abcd"), st.sampled_from(SAID)))
)


def answers_of(team):
    return [
        answer(n, senses, term, outcome=outcome, curator=curator)
        for n, (term, said) in enumerate(team)
        for curator, (senses, outcome) in said.items()
    ]


@settings(max_examples=150, deadline=None)
@given(TEAMS)
def test_no_coefficient_exceeds_the_observed_agreement_in_its_row(team):
    result = team_agreement(answers_of(team))
    for row in (result.overall, result.mean_over_terms, *result.terms.values(), *result.pairs.values()):
        assert all(value <= row.observed + 1e-9 for value in row.metrics if value is not None)
    averaged = [term for term in result.terms.values() if None not in term.metrics]
    assert result.mean_over_terms.mentions == sum(term.mentions for term in averaged)
    assert all(term.mentions > 1 for term in averaged)


@settings(max_examples=150, deadline=None)
@given(TEAMS)
def test_agreement_is_perfect_exactly_if_nothing_is_disputed(team):
    answers = [a for a in answers_of(team) if a.decision.outcome != "unsure"]
    disputed = len({(a.mention.key, a.decision.meaning) for a in answers}) > len(
        {a.mention.key for a in answers}
    )
    assert (team_agreement(answers).overall.observed in (None, 1)) != disputed


def decided(how, agreed, total, pmid=None):
    return [
        answer(f"{how}{n}", "AB"[n >= agreed], how=how, suggested="A", pmid=pmid and pmid(n))
        for n in range(total)
    ]


def test_anchoring_bias_has_newcombes_interval():
    """Newcombe, Statistics in Medicine 17:873 (1998), example (a), method 10."""
    result = anchoring_bias(
        decided("accepted", 56, 70) + decided("blind", 48, 80) + decided("imported", 9, 9)
    )
    assert (result.difference, *result.interval) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert result.shown.interval == pytest.approx(
        tuple(stats.binomtest(56, 70).proportion_ci(method="wilson"))
    )
    assert "agreeing more" in result.statement


def test_decisions_that_go_together_in_a_document_count_as_one():
    repeated = anchoring_bias(decided("bulk", 40, 50, lambda n: n // 5)).shown
    assert repeated.interval == pytest.approx(anchoring_bias(decided("bulk", 8, 10)).shown.interval)


def test_anchoring_bias_is_unknown_without_blind_decisions():
    result = anchoring_bias(decided("accepted", 5, 5))
    assert result.difference is None and "Serve a share of the mentions blind" in result.statement


def test_blind_decisions_with_no_recorded_suggestion_are_counted():
    result = anchoring_bias([*decided("accepted", 5, 5), answer(9, "A", how="blind")])
    assert "1 blind decision with no suggestion" in result.statement and "Serve" not in result.statement
