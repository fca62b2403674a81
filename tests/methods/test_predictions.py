import json

import pytest

from tests import world
from wsd_desk.desk import predictions
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError

ILL, CHILLY = world.TERMS["cold"]
TITLE, ABSTRACT = "A 𝛽 cold spell.", "Then a cold."
HEADER = "document,start,end,concept,score\n"
FILES = {
    "table": f"{HEADER}7,4,8,{ILL},0.25\n7,4,8,{CHILLY},0.75\n",
    "as people save it": f"Our run\r\n\r\nPMID;Span;CUI;Confidence\r\n7;4-8;UMLS:{ILL};0,25\r\n;;;\r\n"
    f"7.0;4-8;{world.mesh_id(CHILLY)};0,75\r\n",
    "a line a prediction": json.dumps(
        {"document": 7, "start": 4, "end": 8, "scores": {ILL: 0.25, CHILLY: 0.75}}
    ),
    "a line a document": json.dumps(
        {
            "id": "another id",
            "text": f"{TITLE} {ABSTRACT}",
            "mentions": [
                {"start": 4, "end": 8, "text": "cold", "concepts": [ILL], "score": 0.25},
                {"start": 4, "end": 8, "cui": CHILLY, "score": 0.75},
            ],
        }
    ),
    "pubtator": f"7|t|{TITLE}\n7|a|{ABSTRACT}\n7\t4\t8\tcold\tX\t{ILL}\t0.25\n7\t4\t8\tcold\tX\t{CHILLY}\t0.75\n",
}


@pytest.fixture
def desk(desk):
    import_text(desk, f"7|t|{TITLE}\n7|a|{ABSTRACT}\n")
    desk.refresh()
    return desk


@pytest.fixture
def bring(desk, tmp_path):
    def call(content, system="other"):
        (tmp_path / "out").write_bytes(content.encode())
        return predictions.import_predictions(desk, tmp_path / "out", system)

    return call


def rankings(desk, settings=""):
    return Ranker(desk).rank(desk.lists.term_mentions("cold"), f"predictions:system=other{settings}")


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_each_layout_gives_the_same_column_and_no_gold(desk, bring, content):
    assert (bring(content).count, desk.settings.columns[-1]) == (2, "predictions:system=other")
    first, second = rankings(desk)
    assert first.scores == {ILL: 0.25, CHILLY: 0.75}
    assert second.reason == "no prediction here"
    desk.refresh()
    assert list(desk.gold()) == list(desk.lists.answered()) == []


def test_a_longer_phrase_counts_unless_spans_must_be_exact(desk, bring):
    bring(f"{HEADER}7,4,14,{CHILLY},-1000\n7,23,27,{world.COUGH},\n")
    first, second = rankings(desk)
    assert (first.winner, second.reason) == (CHILLY, "its first answer is not a candidate")
    assert not rankings(desk, ":overlap=no")[0].scores


@pytest.mark.parametrize(
    ("scores", "gold", "credit", "reciprocal"),
    [
        ({world.COUGH: 0.9, ILL: 0.1}, (ILL,), 0, 1 / 2),
        ({world.COUGH: 0.9}, (ILL,), 0, (1 / 2 + 1 / 3) / 2),
        ({world.COUGH: 0.5, ILL: 0.5}, (ILL,), 0.5, 3 / 4),
        ({world.COUGH: 0.9}, (ILL, world.COUGH), 1, 1),
    ],
)
def test_a_system_is_scored_on_its_own_first_answer_candidate_or_not(
    desk, bring, scores, gold, credit, reciprocal
):
    bring(json.dumps({"document": 7, "start": 4, "end": 8, "scores": scores}))
    shown = rankings(desk)[0]
    assert not shown.scores and "not a candidate" in shown.reason
    desk.decide(Choice(desk.lists.term_mentions("cold")[0], gold))
    evaluation = evaluate(desk, [spec := "predictions:system=other"])
    [outcome] = evaluation.outcomes[spec]
    assert (outcome["credit"], outcome["reciprocal"]) == (credit, pytest.approx(reciprocal))
    assert evaluation.name(outcome["predicted"]) == ("" if credit == 0.5 else "Cough")


@pytest.mark.parametrize("nil", ["-1", "CUI-less"])
def test_a_first_answer_of_no_concept_is_a_wrong_answer(desk, bring, nil):
    assert bring(f"{HEADER}7,4,8,{nil},0.9\n7,4,8,{ILL},0.1\n").count == 2
    desk.decide(Choice(desk.lists.term_mentions("cold")[0], ILL))
    assert evaluate(desk, [spec := "predictions:system=other"]).accuracy(spec) == 0


def test_a_quote_may_differ_in_case_and_spacing(bring):
    assert bring(f"{HEADER.strip()},text\n7,4,14,{CHILLY},1,Cold  SPELL\n").count == 1


def test_what_does_not_fit_is_reported_by_line(bring):
    rows = [
        f"7,4,8,{ILL},1,cold",
        f"8,4,8,{ILL},1,",
        f"7,5,9,{ILL},1,cold",
        f"7,4,8,{ILL},high,",
        f"7,x,8,{ILL},1,",
    ]
    imported = bring("\n".join([f"{HEADER.strip()},text", *rows]))
    said = "\n".join(imported.lines())
    assert imported.count == 1
    for part in (
        "project lacks: 1",
        "line 3: 8 4-8",
        "do not fit",
        "line 5: the score “high”",
        "line 6: it needs",
    ):
        assert part in said


@pytest.mark.parametrize(
    ("content", "system", "message"),
    [
        ("", "other", "is empty"),
        ("Just some words.", "other", "a column for document and concept"),
        (f"{HEADER}8,4,8,{ILL},1\n", "other", "no predictions about this project"),
        ('{"document": "7", "mentions": 3}\n[1]\n', "other", "is not a list"),
        (FILES["table"], "a:b", "letters, digits"),
    ],
)
def test_a_bad_file_leaves_the_earlier_predictions(desk, bring, content, system, message):
    bring(FILES["table"])
    with pytest.raises(DeskError, match=message):
        bring(content, system)
    assert predictions.systems(desk) == {"other": 2}


def test_importing_again_replaces_and_can_be_undone(desk, bring):
    bring(FILES["table"])
    bring(f"{HEADER}7,4,8,{ILL},1\n")
    assert rankings(desk)[0].winner == ILL
    desk.undo()
    assert rankings(desk)[0].winner == CHILLY


def test_importing_and_removing_with_the_column_are_one_undo_each(desk, bring):
    def state():
        return predictions.systems(desk), desk.settings.columns

    before = state()
    bring(FILES["table"])
    imported = state()
    predictions.remove_predictions(desk, "other")
    assert state() == before
    desk.undo()
    assert state() == imported == ({"other": 2}, (*before[1], "predictions:system=other"))
    desk.undo()
    assert state() == before


def test_from_the_command_line(cli, gold_desk, tmp_path):
    project, file = gold_desk.path, tmp_path / "oracle.jsonl"
    cli("export", project, file, "--format", "jsonl")
    assert "Imported 90 predictions" in cli("predictions", "import", project, file)[1]
    figures = json.loads(cli("evaluate", project, "--methods", "predictions:system=oracle", "--json")[1])
    assert figures["methods"]["predictions:system=oracle"]["accuracy"] == 1
    assert "oracle\t90" in cli("predictions", "list", project)[1]
    assert cli("predictions", "remove", project, "oracle")[0] == 0
    assert "oracle" not in cli("columns", project)[1]
    assert "Its systems: none" in cli("predictions", "remove", project, "oracle")[2]


@pytest.fixture
def suggested(gold_desk, cli, tmp_path):
    """The output of `suggest` for the gold's texts, by three methods."""
    assert cli("export", gold_desk.path, tmp_path / "texts.jsonl", "--format", "jsonl")[0] == 0
    methods = "--methods", "mrd,jdi,mrd:term=no"
    said = cli("suggest", tmp_path / "texts.jsonl", "--project", gold_desk.path, *methods, "--json")[1]
    (tmp_path / "run.jsonl").write_text(said, "utf-8")
    return tmp_path / "run.jsonl"


def test_each_method_of_suggest_becomes_a_system_in_one_step_of_undo(gold_desk, suggested):
    desk, before = gold_desk, gold_desk.settings.columns
    made = ["run.mrd", "run.jdi", "run.mrd-term-no"]
    for _ in range(2):
        assert sorted(predictions.import_predictions(desk, suggested).counts) == sorted(made)
    mentions, ranker = desk.candidates.complete(desk.lists.term_mentions("CA")), Ranker(desk)
    for method, system in zip(["mrd", "jdi", "mrd:term=no"], made, strict=True):
        own, imported = (ranker.rank(mentions, spec) for spec in (method, predictions.spec_for(system)))
        assert [r.scores for r in imported] == [pytest.approx(r.scores) for r in own]
    predictions.remove_predictions(desk, "run.jdi")
    assert len(predictions.systems(desk)) == len(desk.settings.columns) - len(before) == 2
    predictions.remove_predictions(desk, "run")
    assert predictions.systems(desk) == {}
    for _ in range(3):
        desk.undo()
    assert sorted(predictions.systems(desk)) == sorted(made)
    desk.undo()
    assert (predictions.systems(desk), desk.settings.columns) == ({}, before)


def test_some_methods_of_suggest_can_be_chosen(gold_desk, suggested, cli):
    command = "predictions", "import", gold_desk.path, suggested, "--methods"
    assert "has no scores of ppr. Its methods: " in cli(*command, "jdi,ppr")[2]
    assert predictions.systems(gold_desk) == {}
    assert "as the method predictions:system=run.jdi." in cli(*command, "jdi")[1]


def test_a_method_that_could_not_tell_has_no_prediction(desk, bring):
    line = {"document": "7", "start": 4, "end": 8, "scores": {"a": None, "b": {ILL: 1}}}
    broken = line | {"scores": {"b": {ILL: {"c": {ILL: 1}}}}}
    imported = bring(f"{json.dumps(line)}\n{json.dumps(broken)}\n")
    assert imported.counts == {"other.b": 1}
    assert "is not a number" in imported.remarks[-1]


@pytest.mark.parametrize("format", ["jsonl", "pubtator", "bioc-xml"])
def test_annotate_comes_in_with_its_own_spans_and_order(desk, cli, tmp_path, format):
    (texts := tmp_path / "texts.txt").write_text(f"7|t|{TITLE}\n7|a|{ABSTRACT}\n", "utf-8")
    for name, kind in (("all.jsonl", "jsonl"), ("silver", format)):
        options = "--out", tmp_path / name, "--format", kind, "--threshold", "0", "--project", desk.path
        assert cli("annotate", texts, *options)[0] == 0
    written = json.loads((tmp_path / "all.jsonl").read_text("utf-8"))["mentions"]
    predictions.import_predictions(desk, tmp_path / "silver")
    linked = predictions.linked(desk, "silver", desk.lists.term_mentions("cold")[0].document.hash)
    depth = None if format == "jsonl" else 1
    assert [(spans, [*answers][:depth]) for spans, answers in linked.items()] == [
        (((each["start"], each["end"]),), each["candidates"][:depth]) for each in written
    ]
    assert max(len(each["candidates"]) for each in written) > 1


def test_annotate_may_answer_none_and_keep_a_span_in_pieces(desk, bring):
    said = {"start": 4, "end": 27, "spans": [[4, 8], [23, 27]], "text": "cold cold", "how": "suggested"}
    said |= {"concepts": [], "outcome": "none", "candidates": [ILL], "score": 0.6}
    bring(json.dumps({"id": "7", "text": f"{TITLE} {ABSTRACT}", "mentions": [said]}))
    document = desk.lists.term_mentions("cold")[0].document.hash
    assert predictions.linked(desk, "other", document) == {((4, 8), (23, 27)): {"NIL": 0.6, ILL: -1}}
