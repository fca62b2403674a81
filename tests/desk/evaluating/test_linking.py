"""Linking on all the gold, test sets, and plug-ins that train across terms."""

import json

import numpy as np
import pytest
from scipy import stats

from tests import world
from tests.desk.evaluating.corpus import BONE, COUGH, ILL, UNUSUAL, project, pubtator, usual
from tests.methods.plugins import plug_in
from wsd_desk.desk import Desk, runs
from wsd_desk.desk.evaluating import LinkFilter, Study, evaluate, parallel
from wsd_desk.desk.evaluating.linking import FoldLinker
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.predictions import import_predictions
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.evaluation.linking.metrics import Totals, lead
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Ranking

OTHER = "predictions:system=other"


@pytest.fixture
def taught(desk):
    import_text(desk, usual(range(1, 9)), as_gold=True)
    return desk


@pytest.fixture
def test_set(world_home, tmp_path):
    return project(tmp_path / "test.wsd", UNUSUAL)


def predict(path, tmp_path, *rows):
    lines = ["document,start,end,concept,score", *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "other.csv").write_text("\n".join(lines))
    with Desk.open(path, "curator-a") as desk:
        import_predictions(desk, tmp_path / "other.csv", "other")


def test_the_figures_on_a_test_set_are_those_of_annotates_own_output(cli, taught, test_set, tmp_path):
    (texts := tmp_path / "texts.txt").write_text(UNUSUAL)
    cli(
        "annotate",
        texts,
        "--project",
        taught.path,
        "--out",
        out := tmp_path / "out.txt",
        "--format",
        "pubtator",
    )
    gold, marks = (
        {(*f[:3], f[5]) for line in x.read_text().splitlines() if len(f := line.split("\t")) > 5}
        for x in (texts, out)
    )
    code, printed, _ = cli("evaluate", taught.path, "--test", test_set, "--methods", "learned", "--json")
    linking = json.loads(printed)["linking"]
    own, right = linking["methods"]["learned"], len(gold & marks)
    assert (code, linking["mentions"], linking["none_mentions"], list(linking["methods"])) == (
        0,
        5,
        1,
        ["learned"],
    )
    assert (own["precision"], own["recall"]) == pytest.approx((right / len(marks), right / len(gold)))
    assert own["f1"] == pytest.approx(2 * right / (len(marks) + len(gold))) and 0 < own["f1"] < 1
    assert own["accuracy_at_1"] == 4 / 5  # one part of a composite is enough, and Zzz resembles nothing
    assert own["intervals"]["f1"][0] < own["f1"] < own["intervals"]["f1"][1]
    seen = {each["slice"]: each["accuracy_at_1"] for each in linking["slices"] if each["by"] == "string"}
    assert seen == {"seen": 1, "unseen": 0}


def test_an_imported_system_is_scored_on_its_own_spans_and_each_error_is_sorted(
    cli, taught, test_set, tmp_path
):
    predict(
        test_set,
        tmp_path,
        *[(101, 0, 8, BONE, 2), (101, 0, 8, ILL, 1)],  # the wrong choice
        *[(101, 13, 23, COUGH, 1), (101, 24, 32, "NIL", 1)],  # a wrong span, and rightly none
        *[(102, 8, 13, COUGH, 1), (102, 17, 21, BONE, 1)],  # half of a composite, and a spurious span
        *[(103, 13, 18, COUGH, 1), (103, 13, 18, BONE, 1)],  # a tie
    )
    linking = evaluate(taught, ["mfs"], test=test_set, linking=[OTHER]).linking
    figures = {key: estimate.value for key, estimate in linking.figures[OTHER].items()}
    assert figures == pytest.approx(
        {"accuracy_at_1": 2.5 / 5, "accuracy_at_5": 4 / 5, "accuracy_with_none": 3.5 / 6}
        | {"precision": 1.5 / 6, "recall": 1.5 / 6, "f1": 3 / 12, "span_f1": 8 / 12}
    )
    counts = {"missed span": 1, "wrong span": 1, "not on offer": 1, "wrong choice": 2, "spurious span": 1}
    assert linking.evaluation.errors(OTHER, True) == counts
    options = "--test", test_set, "--methods", OTHER, "--errors", OTHER, "--error-kind", "wrong-span"
    assert "✗ marked “cough with”" in cli("evaluate", taught.path, *options)[1]


def test_a_spurious_mark_that_is_served_blind_does_not_give_its_concept_away(taught, test_set):
    with Desk.open(test_set, "curator-a") as other:
        other.configure(blind_share=1.0)
    linking = evaluate(taught, ["mfs"], test=test_set).linking
    assert [row[3] for row in linking.errors("mfs", "spurious span", from_text=True).rows] == [
        "✗ served blind"
    ]


def test_every_cell_selects_the_rows_that_gave_its_figure(taught, test_set):
    linking = evaluate(taught, ["learned"], test=test_set).linking
    evaluation, errors, slices = (
        linking.evaluation,
        *map(linking.tables.get, ["linking-errors", "linking-slices"]),
    )
    for row, cells in enumerate(errors.rows):
        listed = [len(errors.filter_at(row, column).rows(evaluation)) for column in range(2, len(cells))]
        assert listed == [count or 0 for count in cells[2:]]
    for row, cells in enumerate(slices.rows):
        for column in filter(
            cells.__getitem__, map(slices.headings.index, ["Accuracy at 1", "Precision", "Recall"])
        ):
            wanted = slices.filter_at(row, column)
            links = evaluation.rows(wanted.method, wanted.from_text)[wanted.rows(evaluation)]
            assert links["credit"].mean() == pytest.approx(cells[column].value)


def test_what_only_a_documents_own_gold_teaches_is_not_known_in_its_fold(taught):
    for text in ("Zzz at night.", "Zzz by day."):  # two texts of one PMID
        import_text(taught, pubtator(200, text, ("Zzz", BONE)), as_gold=True)
    taught.add_sense(taught.vocabulary.term("Zzz"), world.BONE)
    results = evaluate(taught, ["learned"], folds=2)
    rows = [row for row in results.tables["linking-mentions"].records() if row["Method"] == "learned"]
    assert {(row["Text"], row["Credit"], row["String"], row["Error"]) for row in rows} == {
        ("Sniffles", 1, "seen", ""),
        ("cough", 1, "seen", ""),
        ("Zzz", 0, "unseen", "not on offer"),
    }
    assert len(results) == 0 and "Linking: 18 gold mentions" in repr(results)


def test_a_plug_in_trains_once_a_fold_and_proposes_its_own_candidates(gold_desk, monkeypatch):
    trainings = []

    class Across(Method):
        trains = proposes = True

        def train(self, labels):
            trainings.append(labels)
            self.seen = {label.mention.document.id for label in labels}

        def propose(self, mentions):
            return [[world.BONE]] * len(mentions)

        def score(self, mentions):
            assert self.seen.isdisjoint(mention.document.id for mention in mentions)
            return [Ranking({c: float(c == world.BONE) for c in m.candidates}) for m in mentions]

    class Broken(Method):
        def score(self, mentions):
            raise RuntimeError("no luck")

    plug_in(monkeypatch, across=Across, broken=Broken)
    import_text(gold_desk, pubtator(200, "Zzz at night.", ("Zzz", BONE)), as_gold=True)
    with Study(gold_desk, ["across", "broken"], folds=3) as study:
        choice, linking = study.refresh(), study.linking(from_text=False)
    assert (choice.accuracy("across"), choice.coverage("across")) == (0, 1)
    assert (linking.figure("across"), linking.figure("mfs", "accuracy_at_5")) == pytest.approx(
        (1 / 91, 90 / 91)
    )
    assert len(trainings) == 3 and sum(map(len, trainings)) == 2 * 91
    assert all(len({label.mention.term for label in labels}) >= 4 for labels in trainings)
    assert "broken" not in linking.figures and "no luck" in linking.cautions[0]


def test_a_benchmarks_own_lists_are_its_candidates_and_are_not_linked_again(desk, monkeypatch):
    mention = {"start": 0, "end": 3, "text": "Zzz", "candidates": [world.BONE, world.COUGH]}
    lines = (
        {
            "id": str(n),
            "text": f"Zzz {n}.",
            "mentions": [mention | {"concepts": [mention["candidates"][n > 4]]}],
        }
        for n in range(1, 7)
    )
    import_text(desk, "\n".join(map(json.dumps, lines)), as_gold=True)
    monkeypatch.delattr(FoldLinker, "run")
    results = evaluate(desk, ["mfs"])
    assert results.linking.figure("mfs") == results.accuracy("mfs") > 0.5
    assert (results.linking.figure("mfs", "accuracy_at_5"), results.linking.figure("mfs", "f1")) == (1, None)


@pytest.mark.parametrize(
    "shared",
    [
        pubtator(3, "Another cough.", ("cough", COUGH)),
        usual([3])
        .replace("3|", "9|")
        .replace("3\t0", "9\t0")
        .replace("3\t13", "9\t13")
        .replace("bone 3.", "bone  3"),
    ],
    ids=["pmid", "text"],
)
def test_a_test_set_that_shares_a_document_is_refused(cli, taught, tmp_path, shared):
    code, out, err = cli("evaluate", taught.path, "--test", project(tmp_path / "t.wsd", UNUSUAL + shared))
    assert (code, out) == (1, "") and "shares 1 document" in err
    assert "its own test set" in cli("evaluate", taught.path, "--test", taught.path)[2]


def test_a_corpus_file_is_not_taken_for_a_damaged_test_set(cli, desk, tmp_path):
    (corpus := tmp_path / "test.txt").write_text(UNUSUAL)
    assert "first import it" in cli("evaluate", desk.path, "--test", corpus)[2]


def test_a_test_set_with_another_vocabulary_is_read_with_the_projects(taught, test_set, tmp_path):
    with Study(taught, ["mfs"], test=project(tmp_path / "starter.wsd", UNUSUAL, "starter")) as study:
        study.refresh()
        assert study.linking().figures == evaluate(taught, ["mfs"], test=test_set).linking.figures
        assert "has the vocabulary “starter”, and is read here with “world”" in study.warnings()[0]
    foreign = project(tmp_path / "foreign.wsd", pubtator(300, "A cough.", ("cough", "X:1")), "starter")
    with pytest.raises(DeskError, match="only 0 of the test set's 1 gold concepts"):
        evaluate(taught, ["mfs"], test=foreign)


def test_a_run_keeps_its_linking_and_is_repeated_on_its_test_set_as_it_was(cli, taught, test_set, tmp_path):
    files = "--report", tmp_path / "report.html", "--tables", tmp_path / "tables"
    assert (
        cli("evaluate", taught.path, "--test", test_set, "--methods", "mfs", "--keep", "one", *files)[0] == 0
    )
    assert "Errors in linking" in (tmp_path / "report.html").read_text("utf-8")
    assert "spurious span" in (tmp_path / "tables/linking-marks.csv").read_text("utf-8")
    import_text(taught, pubtator(20, "Zzz at night.", ("Zzz", ILL)), as_gold=True)
    with Study(taught, ["mfs"], test=test_set) as study:
        second = runs.keep(study, "two")
    table = runs.compare(runs.kept_run(taught, "one"), second)
    assert table.rows[0][0] == "mfs · Accuracy at 1" and table.rows[0][3:] == pytest.approx((1 / 5, 1))
    assert "Training gold: " in table.note
    with Desk.open(test_set, "curator-a") as other:
        import_text(other, usual([50]), as_gold=True)
    code, out, _ = cli("runs", "repeat", taught.path, "one")
    assert code == 0 and "identical" in out
    assert json.loads(cli("runs", "list", taught.path, "--json")[1].splitlines()[1])["accuracy_at_1"] == 1


def test_the_list_of_runs_gives_each_figure_to_the_method_that_earned_it(taught, test_set):
    with Study(taught, ["mrd"], test=test_set, linking=["learned"]) as study:
        run = runs.keep(study)
    (row,) = runs.listing(taught).records()
    assert (row["Best linking"], row["F1"]) == ("learned", run.linked("learned")["f1"].value)


def test_a_method_is_not_given_the_entity_type_that_it_is_to_find(taught, monkeypatch):
    given = []

    class Peek(Method):
        prepares = True

        def prepare(self, term, mentions):
            given.extend(mentions)

        def score(self, mentions):
            given.extend(mentions)
            return [Ranking.cannot_tell("only looking")] * len(mentions)

    plug_in(monkeypatch, peek=Peek)
    with Study(taught, ["peek"]) as study:
        assert all(answer.mention.entity_type for answer in study.refresh().answers)
        study.linking(from_text=False)
    assert {mention.entity_type for mention in given} == {""}


def test_linking_goes_on_where_it_was_cancelled_and_follows_the_gold(taught, monkeypatch):
    chunks, answer = [], FoldLinker._answer
    monkeypatch.setattr(FoldLinker, "_answer", lambda *given: (answer(*given), chunks.append(given[1])))

    def cancel(*_):
        if chunks:
            raise Cancelled

    study = Study(taught, ["mfs"], folds=2)
    study.refresh()
    with pytest.raises(Cancelled):
        study.linking(cancel)
    assert len(study.linking().evaluation) == 16 and chunks == [0, 1, 0, 1]
    taught.configure(columns=("jdi",))
    study.refresh()
    assert len(study.mentions(LinkFilter("mfs", True)).mentions) == 16 and len(chunks) == 4
    import_text(taught, usual([9]), as_gold=True)
    study.refresh()
    assert len(study.linking(from_text=False).evaluation) == 18


def test_worker_processes_link_alike(taught, test_set, monkeypatch):
    alone = evaluate(taught, ["mfs"], test=test_set).linking.figures
    monkeypatch.setattr(parallel, "MIN_LINKED", 0)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.delattr(FoldLinker, "_answer")  # in this process only
    with Study(taught, ["mfs"], test=test_set) as study:
        study.refresh()
        assert study.linking(parallel=True).figures == alone


def test_the_paired_test_of_f1_agrees_with_swapping_whole_documents():
    draw = np.random.default_rng(1)
    gold = draw.integers(5, 30, 80)
    right = np.array([draw.binomial(gold, recall) for recall in (0.8, 0.77)])
    rows = gold + right + np.array([draw.poisson(extra, 80) for extra in (3, 3)])

    def difference(a, b, axis=-1):
        first, second = (2 * right.ravel()[x].sum(axis) / rows.ravel()[x].sum(axis) for x in (a, b))
        return first - second

    swapped = stats.permutation_test(
        tuple(np.arange(160).reshape(2, 80)), difference, permutation_type="samples", random_state=0
    )
    estimate, p = lead(*map(Totals, 2 * right, rows))
    assert (
        estimate.value == pytest.approx(swapped.statistic) and estimate.low < estimate.value < estimate.high
    )
    assert p == pytest.approx(swapped.pvalue, abs=0.015) and 0.005 < p < 0.5
