"""The rules of an honest evaluation."""

import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluation.made import Memoriser, Told, answer, evaluated, evaluator, method_for
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.evaluation.gold import TermGold, assign_folds
from wsd_desk.evaluation.report.statements import cautions
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.evaluation.term_outcomes import outcomes_of
from wsd_desk.records import Caveat, Label, Ranking, SenseCaveat


def test_no_answer_earns_its_chance_value_and_lowers_coverage():
    result = evaluated(
        [answer(1, "A", says="A"), answer(2, "A", says="B"), answer(3, "A", candidates="ABCD", says="?")]
    )
    assert result.accuracy("first") == pytest.approx(1.25 / 3)
    assert result.coverage("first") == pytest.approx(2 / 3)
    assert result.reasons("first") == {"no definition": 1}


def test_reports_group_caveats_by_what_they_are_and_leave_free_text_whole(monkeypatch):
    lacks = {c: SenseCaveat("{} has no definition", c) for c in "AB"}
    caveats = {
        "A": [lacks["A"], lacks["B"]],
        "B": [lacks["B"]],
        "C": ["no key; set API:KEY"],
        "D": [Caveat.FAILED, "KeyError: 1"],
    }
    monkeypatch.setattr(Told, "ranking", lambda _, __, letter: Ranking.cannot_tell(*caveats[letter]))
    result = evaluated([answer(n, "A", says=letter) for n, letter in enumerate(caveats)])
    assert result.reasons("first")["A has no definition; B has no definition"] == 1
    assert cautions(result, compute_metrics(result).methods)[-1].endswith(
        ": a sense has no definition (2); no key; set API:KEY (1); failed: KeyError: 1 (1)."
    )


@given(st.lists(st.integers(-1, 1), min_size=2, max_size=5), st.data())
def test_credit_and_reciprocal_rank_are_means_over_all_ways_to_break_ties(values, data):
    scores = dict(zip("ABCDE", map(float, values), strict=False))
    right = tuple(data.draw(st.sets(st.sampled_from(list(scores)), min_size=1)))
    label = Label(answer(1, right, candidates=scores).mention, right)
    ranks = [
        1 + [c in right for c in sorted(order, key=lambda c: -scores[c])].index(True)
        for order in permutations(scores)
    ]
    [row] = outcomes_of([label], [Ranking(scores)], probabilities=False, seconds=0)
    assert row["credit"] == pytest.approx(np.mean(np.equal(ranks, 1)))
    assert row["reciprocal"] == pytest.approx(np.mean(np.divide(1, ranks)))
    assert row["answered"] == (values.count(max(values)) == 1)


def test_macro_accuracy_weighs_terms_equally():
    result = evaluated([*(answer(n, "A", says="A") for n in range(9)), answer(9, "A", "CA", says="B")])
    assert (result.accuracy("first"), result.macro_accuracy("first")) == (0.9, 0.5)


def test_gold_that_is_no_choice_among_candidates_is_counted_apart():
    result = evaluated(
        [
            answer(1, "BC", says="B"),
            answer(2, "C"),
            answer(3, "A", candidates="A"),
            answer(4, "A", candidates=""),
            *(answer(n, "", outcome=o) for n, o in enumerate(["none", "not-a-term", "unsure"], 5)),
        ]
    )
    assert (len(result), result.accuracy("first"), result.candidate_recall) == (1, 1, 0.5)
    assert result.left_out == {
        "not-a-candidate": 2,
        "one-candidate": 1,
        "none": 1,
        "not-a-term": 1,
        "unsure": 1,
    }


def test_a_learner_never_sees_the_pmid_that_it_is_scored_on():
    result = evaluated([answer(n, "AB"[n // 3 % 2], pmid=n // 3) for n in range(60)], ["memoriser"])
    assert result.reasons("memoriser") == {"unseen": 60}


def test_folds_are_stratified_seeded_and_independent_of_order():
    answers = [answer(n, "A" if n < 40 else "B") for n in range(50)]
    labels = TermGold.of("cold", answers).labels
    folds = assign_folds(labels, 5, 0)
    assert Counter(zip(folds, (label.concepts for label in labels), strict=True)) == {
        (fold, (sense,)): size for fold in range(5) for sense, size in [("A", 8), ("B", 2)]
    }
    assert assign_folds(labels[::-1], 5, 0) == folds[::-1] != assign_folds(labels[::-1], 5, 1)


def test_evaluated_pmids_are_excluded_from_what_methods_know():
    seen = []
    made = evaluator(
        [answer(1, "A", says="A"), answer(2, "", outcome="none")],
        method_for=lambda spec, knowledge: seen.append(knowledge.excluded) or method_for(spec, knowledge),
    )
    made.evaluate(["first"])
    made.set_term("CA", [answer(3, "A", "CA", says="A")])
    made.evaluate(["first"])
    assert seen[0] == {"1"} and seen[-1] == {"1", "3"}


def test_a_new_decision_recomputes_only_its_term_and_equals_a_fresh_run():
    learner = Memoriser(None)
    answers = [answer(n, "AB"[n % 2], term, says="A") for n in range(9) for term in ("cold", "CA")]
    made = evaluator(
        answers, method_for=lambda spec, k: learner if spec == "memoriser" else method_for(spec, k)
    )
    made.evaluate(["first", "memoriser"])
    learner.fits.clear()
    answers.append(answer(10, "B", "CA", says="B"))
    made.set_gold(answers)
    result = made.evaluate(["first", "memoriser"])
    assert {term for term, _ in learner.fits} == {"CA"}
    random.Random(0).shuffle(answers)
    fresh = evaluated(answers, ["first", "memoriser"])
    assert fresh.fingerprint == result.fingerprint
    assert compute_metrics(fresh).comparisons == compute_metrics(result).comparisons


def test_a_cancelled_evaluation_can_go_on():
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    made = evaluator([answer(1, "A", says="A"), answer(2, "A", "CA", says="B")])
    with pytest.raises(Cancelled):
        made.evaluate(["first"], cancel)
    assert made.evaluate(["first"]).accuracy("first") == 0.5


def test_the_jdi_set_leaves_out_terms_whose_senses_share_a_type_or_lack_one():
    answers = [
        answer(1, "A", "a", "AB", says="A"),
        answer(2, "A", "b", "AC", says="C"),
        answer(3, "A", "c", "AD", says="D"),
    ]
    metrics = compute_metrics(evaluated(answers)).methods["first"]
    assert (metrics.jdi_set_accuracy, metrics.accuracy) == (1, pytest.approx(1 / 3))


def test_no_gold_gives_no_figures():
    result = evaluated([])
    assert (len(result), result.candidate_recall, compute_metrics(result).methods) == (0, None, {})


@pytest.mark.parametrize("options", [{"folds": 1}, {"folds": 10**6}, {"seed": -1}])
def test_impossible_folds_and_seeds_are_refused(options):
    with pytest.raises(DeskError, match="must be"):
        evaluator([], **options)


def test_a_method_that_uses_no_labels_scores_only_the_new_mention():
    scored = []

    class Counting(Told):
        def score(self, mentions):
            scored.extend(mentions)
            return super().score(mentions)

    answers = [answer(n, "A", says="AB"[n % 3 == 0]) for n in range(450)]
    made = evaluator(
        answers[1:], peers=lambda term: [], method_for=lambda spec, knowledge: Counting(knowledge, 0)
    )
    made.evaluate(["first"])
    scored.clear()
    made.set_gold(answers)
    assert np.array_equal(made.evaluate(["first"]).credit("first"), evaluated(answers).credit("first"))
    assert scored == [answers[0].mention]


def test_settling_scores_anew_only_if_new_gold_took_a_pmid_out_of_the_background():
    learner = Memoriser(None)
    made = evaluator([answer(1, "A")], method_for=lambda spec, knowledge: learner)
    made.evaluate(["memoriser"])
    for pmid, overlap, refitted in [(2, 0, {"CA"}), (7, 1, {"CA", "cold"})]:
        learner.fits.clear()
        made.set_term("CA", [answer(pmid, "A", "CA")])
        made.settle()
        assert made.evaluate(["memoriser"]).overlap == overlap
        assert {term for term, _ in learner.fits} == refitted
