"""Evaluating a project: following it, slices, filters and kept runs."""

import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from tests import world
from wsd_desk.desk import evaluating_output as output
from wsd_desk.desk import runs
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.evaluating import Study, chosen_methods, evaluate, parallel
from wsd_desk.desk.evaluating.process import StudyOptions, StudyProcess
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.runs import compare, same_results
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.term_outcomes import TermOutcomes
from wsd_desk.methods import registry
from wsd_desk.progress import silent
from wsd_desk.project import predictions
from wsd_desk.records import Prediction

METHODS = ["mrd", "naive-bayes"]


@pytest.fixture
def study(gold_desk):
    made = Study(gold_desk, METHODS)
    made.refresh()
    return made


def new_mention(desk):
    import_text(desk, "The cold came with a cough and sneezing.")
    desk.refresh()
    return desk.lists.term_mentions("cold", "open")[-1]


def test_a_study_follows_decisions_and_undo_and_equals_a_fresh_one(gold_desk, study):
    before = study.evaluation
    gold_desk.decide(Choice(new_mention(gold_desk), (world.COMMON_COLD,)))
    after, fresh = study.refresh(), evaluate(gold_desk, METHODS)
    assert len(after) == len(before) + 1 == 91
    assert all(np.array_equal(after.credit(method), fresh.credit(method)) for method in fresh.methods)
    gold_desk.undo()
    assert study.refresh().fingerprint == before.fingerprint


def test_unsure_and_disputed_mentions_are_counted_beside_the_result(gold_desk, study):
    mention = new_mention(gold_desk)
    gold_desk.decide(Choice(mention, outcome="unsure"))
    assert study.refresh().left_out == {"unsure": 1}
    for gold_desk.curator, sense in [("curator-a", world.COMMON_COLD), ("curator-b", world.COLD_TEMPERATURE)]:
        gold_desk.decide(Choice(mention, (sense,)))
    assert study.refresh().left_out == {"disputed": 1}
    assert "1 disputed" in study.summary.notes[0]


def test_gold_from_suggestions_and_hard_queues_is_flagged_and_can_be_set_apart(gold_desk, study):
    assert not any("flatters" in caution for caution in study.summary.cautions)
    gold_desk.decide(
        Choice(new_mention(gold_desk), (world.COMMON_COLD,), suggested=world.COMMON_COLD),
        "accepted",
        "active",
    )
    study.refresh()
    cautions = " ".join(study.summary.cautions)
    assert all(words in cautions for words in ["Too little gold", "flatters", "harder than a random sample"])
    assert len(study.narrow("how", "assisted")) == 1
    assert len(study.narrow("kind", "abbreviations")) == 50
    assert "flatters" not in " ".join(study.summary.cautions)


def test_a_term_with_one_sense_and_a_method_that_cannot_tell_are_stated(desk):
    import_text(desk, "A cold with a cough.")
    import_text(desk, "Another cold, with sneezing.")
    desk.refresh()
    desk.decide([Choice(mention, (world.COMMON_COLD,)) for mention in desk.lists.term_mentions("cold")])
    desk.configure(columns=("predictions:system=gone",))
    study = Study(desk, desk.settings.columns)
    assert study.refresh().accuracy("mfs") == 1
    assert "Terms with one labelled sense, where always predicting it is right: cold." in study.summary.notes
    assert "gave no answer at all, so its accuracy is chance" in study.summary.cautions[-1]
    assert study.summary.as_json()["methods"]["mfs"]["caveats"] == {"only one sense is labelled": 2}


def test_a_mistake_with_a_study_is_a_desk_error(gold_desk, tmp_path):
    study, result = Study(gold_desk, "mrd"), evaluate(gold_desk, "mrd")
    for early in (lambda: study.summary, study.slices, study.curves, study.narrow):
        with pytest.raises(DeskError, match="`refresh` first"):
            early()
    for takes_a_study in (output.write_report, output.write_tables, output.plot, runs.keep, runs.run_of):
        with pytest.raises(DeskError, match="not Results"):
            takes_a_study(result, str(tmp_path / "out"))
    with pytest.raises(DeskError, match="“svm” was not evaluated"):
        result.accuracy("svm")
    output.write_tables(study, tmp_path / "out")  # which refreshes it
    assert study.evaluation.accuracy("mrd") == result.accuracy("mrd")


def test_replaced_predictions_are_evaluated_anew(gold_desk):
    def predict(concept):
        found = [Prediction(*answer.mention.key, concept(answer), 1.0) for answer in gold_desk.gold()]
        predictions.add(gold_desk.project, "curator-a", "other", [("other", each) for each in found])

    study = Study(gold_desk, [spec := "predictions:system=other"])
    with pytest.raises(DeskError, match="no predictions of"):
        study.refresh()
    predict(lambda answer: answer.decision.concepts[0])
    assert study.refresh().accuracy(spec) == 1
    predict(lambda answer: min({*answer.mention.candidates} - {*answer.decision.concepts}))
    assert study.refresh().accuracy(spec) == 0


def test_methods_are_chosen_once_each_with_the_baseline(gold_desk):
    assert chosen_methods(gold_desk, ["MRD", "mrd", "knn:k=5", "knn"]) == ["mrd", "knn:k=5", "mfs"]
    assert set(chosen_methods(gold_desk, ["all"])) == {*registry.LABEL_FREE, *registry.LEARNING}
    assert set(chosen_methods(gold_desk)) >= {*registry.LABEL_FREE, "mfs", "naive-bayes"}


def test_every_cell_selects_the_mentions_that_gave_its_figure(study):
    evaluation, tables = study.evaluation, study.summary.tables
    for table in (tables["terms"], tables["slices"]):
        for row, cells in enumerate(table.rows):
            for column in range(3, len(cells)):
                filter_ = table.filter_at(row, column)
                assert evaluation.credit(filter_.method)[filter_.rows(evaluation)].mean() == pytest.approx(
                    cells[column]
                )
    for row, cells in enumerate(tables["comparisons"].rows):
        lead = abs(evaluation.credit(cells[0]) - evaluation.credit(cells[1]))
        wins = [lead[tables["comparisons"].filter_at(row, column).rows(evaluation)] for column in (0, 3, 4)]
        assert all(map(np.all, wins))
        assert list(map(sum, wins)) == pytest.approx([cells[3] + cells[4], cells[3], cells[4]])


def test_learning_curves_end_at_the_evaluation_and_start_lower(study):
    points = study.curves().points
    assert list(points) == [1, 2, 5, 10, 20, None]
    assert (
        points[1].accuracy("naive-bayes")
        < points[None].accuracy("naive-bayes")
        == study.evaluation.accuracy("naive-bayes")
    )


def test_a_run_is_repeated_on_the_gold_as_it_was(gold_desk, study):
    first = runs.keep(study, "first")
    gold_desk.decide(Choice(new_mention(gold_desk), (world.COMMON_COLD,)))
    second = runs.keep(study)
    assert runs.kept_runs(gold_desk) == [first, second] and (first.mentions, second.mentions) == (90, 91)
    assert "The gold differs, so there is no paired test." in compare(first, second).note
    assert same_results(first, runs.repeat(gold_desk, "first"))
    assert same_results(second, runs.repeat(gold_desk, second.name))
    assert gold_desk.undo_label().startswith("decide")


def test_two_runs_on_the_same_gold_pair_a_method_with_its_other_settings(gold_desk):
    first, second = (
        runs.keep(Study(gold_desk, [spec], seed=seed)) for spec, seed in [("knn:k=1", 0), ("knn:k=15", 1)]
    )
    table = compare(first, second)
    method, before, after, change, p = table.rows[0]
    assert (method, change) == ("knn:k=1 → knn:k=15", after.value - before.value) and 0 < p <= 1
    assert "Seed: 0 → 1." in table.note


@pytest.mark.parametrize(
    ("damage", "name", "problem"),
    [
        ("json_set(json, '$.format', 99)", "bad", "from a newer WSD Desk"),
        ("json_remove(json, '$.seed')", "bad", "damaged"),
        ("json_set(json, '$.methods', json('{}'))", "bad", "damaged"),
        ("json_set(json, '$.methods.mfs.accuracy', 'high')", "bad", "damaged"),
        ("'[]'", "unnamed", "damaged"),
        ("substr(json, 1, 40)", "unnamed", "damaged"),
    ],
)
def test_a_run_that_cannot_be_read_blocks_nothing_and_can_be_removed(cli, gold_desk, damage, name, problem):
    study, project = Study(gold_desk, ["mfs"]), gold_desk.path
    runs.keep(study, "bad")
    with closing(sqlite3.connect(project)) as file, file:
        file.execute(f"UPDATE entries SET json = {damage} WHERE kind = 'run'")
    good = runs.keep(study, "good")
    (listed, said, *_), _ = runs.listing(gold_desk).rows
    assert listed.startswith(name) and said == problem and runs.kept_runs(gold_desk) == [good]
    assert problem in cli("runs", "list", project)[1] and problem in cli("runs", "show", project, listed)[2]
    assert cli("runs", "remove", project, listed)[0] == 0
    assert [row[0] for row in runs.listing(gold_desk).rows] == ["good"]


def stumble(study, progress):
    return len(study.evaluation) / 0


def test_a_study_in_its_own_process_logs_a_bug_and_goes_on(gold_desk, home):
    options = StudyOptions()
    with closing(StudyProcess(gold_desk)) as process:
        assert process.refresh(options, silent).mentions == 90
        with pytest.raises(DeskError, match="ZeroDivisionError"):
            process.call(stumble, silent)
        assert "stumble" in (home / "logs/errors.log").read_text("utf-8")
        assert process.refresh(options, silent).mentions == 90


def die(*_):
    os._exit(1)


def test_a_dead_worker_is_reported(gold_desk, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_WORK", 0)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(parallel, "_choose", die)
    with pytest.raises(DeskError, match="worker process died"):
        Study(gold_desk, METHODS).refresh(parallel=True)


def test_worker_processes_give_the_same_outcomes(gold_desk, study, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_WORK", 0)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(TermOutcomes, "run", lambda *_: [])  # in this process only
    shared = Study(gold_desk, METHODS).refresh(parallel=True)
    for method, outcomes in study.evaluation.outcomes.items():
        assert np.array_equal(shared.outcomes[method]["confidence"], outcomes["confidence"], equal_nan=True)


def test_workers_go_on_from_turn_to_turn(gold_desk, study, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_WORK", 0)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr("wsd_desk.desk.evaluating.turns.QUICK", 0)
    pools, start = [], parallel.process_pool
    monkeypatch.setattr(parallel, "process_pool", lambda *given: pools.append(given) or start(*given))
    with Study(gold_desk, ["mrd", "jdi"]) as shared:
        assert shared.take_turn(silent, advance=False) == ["jdi", "mrd"]
        monkeypatch.setattr(TermOutcomes, "run", lambda *_: [])  # in this process only
        assert shared.take_turn(silent, advance=True) == ["mrd"]
        assert shared.take_turn(silent, advance=True) == []
    assert len(pools) == 1 and shared.whole.accuracy("mrd") == study.whole.accuracy("mrd")


def test_other_folds_leave_the_methods_without_labels_alone(gold_desk, monkeypatch):
    study = Study(gold_desk, ["mrd", "naive-bayes"])
    before = study.refresh()
    study.seed, study.folds = 3, 4
    after, afresh = study.refresh(), Study(gold_desk, ["naive-bayes"], seed=3, folds=4).refresh()
    assert np.array_equal(after.outcomes["mrd"]["seconds"], before.outcomes["mrd"]["seconds"])
    assert np.array_equal(*(each.outcomes["naive-bayes"]["score"] for each in (after, afresh)))
