"""`evaluate` and `runs`, and the files that they write."""

import base64
import csv
import json

import pytest
from lxml import etree, html

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.evaluating import Study
from wsd_desk.desk.evaluating_output import plot
from wsd_desk.desk.importing import import_documents
from wsd_desk.evaluation.report.plots import PLOTS, PlotStyle
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

AWKWARD = "=<b>$x_$&\x1b𝛽"


def test_json_keeps_the_contract(cli, gold_desk):
    code, out, err = cli("evaluate", gold_desk.path, "--methods", "mrd,naive-bayes", "--json")
    result = json.loads(out)
    assert (code, result["mentions"], set(result["methods"])) == (0, 90, {"mrd", "naive-bayes"})
    mrd = result["methods"]["mrd"]
    assert result["baseline"]["accuracy"] < mrd["interval"][0] <= mrd["accuracy"] <= mrd["interval"][1]
    assert mrd["macro_accuracy"] == pytest.approx(
        sum(t["accuracy"]["mrd"] for t in result["terms"].values()) / 4
    )
    assert (
        mrd["calibration_error"] is None and 0 <= result["methods"]["naive-bayes"]["calibration_error"] <= 1
    )
    assert "Too little gold" in err


def test_text_has_the_tables_asked_for(cli, gold_desk):
    options = (
        "--per-term",
        "--pairs",
        "--slices",
        "--term",
        "ms",
        "--errors",
        "mrd,jdi",
        "--folds",
        3,
        "--seed",
        7,
        "--no-linking",
    )
    code, out, _ = cli("evaluate", gold_desk.path, "--methods", "mrd,jdi", *options)
    wanted = (
        "Accuracy by term",
        "Holm",
        "in the JDI set",
        "“MS” by jdi",
        "mrd right, jdi wrong",
        "«MS»",
        "3-fold",
        "seed 7",
    )
    assert code == 0 and [words for words in wanted if words not in out] == []


def test_no_gold_is_said_plainly(cli, desk):
    code, out, err = cli("evaluate", desk.path, "--methods", "mrd", "--json")
    assert (code, json.loads(out)["mentions"]) == (0, 0) and "no gold" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--methods", "mrdd"], "no method “mrdd”"),
        (["--folds", "1"], "from 2 to 100"),
        (["--only", "how=blind"], "It has: adjudicated"),
        (["--only", "colour=red"], "no slicing by"),
        (["--term", "heat"], "No gold of the term"),
        (["--errors", "ppr"], "evaluated methods"),
    ],
)
def test_a_mistake_gets_one_message(cli, gold_desk, options, message):
    code, out, err = cli("evaluate", gold_desk.path, "--methods", "mrd", *options)
    assert (code, out) == (1, "") and message in err


@pytest.mark.parametrize("others", [0, 3])
def test_abstracts_in_the_starters_sense_counts_are_counted_beside_the_figures(cli, tmp_path, others):
    pmids = [
        *open_background().pmids[:2].tolist(),
        *range(world.FIRST_GOLD_PMID, world.FIRST_GOLD_PMID + others),
    ]
    mention = {
        "start": 2,
        "end": 6,
        "text": "cold",
        "candidates": ["C0009264", "C0009443"],
        "concepts": ["C0009443"],
    }
    lines = [json.dumps({"id": str(n), "text": f"A cold, {n}.", "mentions": [mention]}) for n in pmids]
    (tmp_path / "gold.jsonl").write_text("\n".join(lines))
    cli("import", tmp_path / "p.wsd", tmp_path / "gold.jsonl", "--as-gold")
    _, out, err = cli("evaluate", tmp_path / "p.wsd", "--methods", "mrd", "--json")
    result = json.loads(out)
    assert (result["mentions"], result["left_out"]["in-background"], result["candidate_recall"]) == (
        others,
        2,
        1,
    )
    assert "background's sense counts" in err


def test_nothing_is_overwritten_unasked_and_never_the_project(cli, gold_desk, tmp_path):
    (tmp_path / "terms.csv").write_text("mine")
    command = "evaluate", gold_desk.path, "--methods", "mfs"
    assert "already exists" in cli(*command, "--tables", tmp_path)[2]
    assert (tmp_path / "terms.csv").read_text() == "mine" and not (tmp_path / "methods.csv").exists()
    assert "is the project" in cli(*command, "--report", gold_desk.path, "--overwrite")[2]
    assert cli(*command, "--tables", tmp_path, "--overwrite")[0] == 0
    assert gold_desk.path.exists() and (tmp_path / "methods.csv").exists()


def test_outside_text_stays_text_in_the_report_tables_and_plots(cli, desk, tmp_path):
    senses = world.COMMON_COLD, world.COLD_TEMPERATURE
    mentions = [
        Mention(Document(f"{AWKWARD} {n}", str(n)), ((0, len(AWKWARD)),), AWKWARD, senses) for n in range(4)
    ]
    answers = [Answer(mention, Decision("any", (senses[n % 2],))) for n, mention in enumerate(mentions)]
    import_documents(
        desk, [AnnotatedDocument(a.mention.document, (a,)) for a in answers], "odd", as_gold=True
    )
    outputs = "--report", tmp_path / "r.html", "--tables", tmp_path / "t"
    code, out, _ = cli("evaluate", desk.path, "--methods", "mrd", "--per-term", *outputs)
    assert code == 0 and "\x1b" not in out

    page = html.parse(tmp_path / "r.html")
    assert not page.xpath("//b | //script | //link") and "=<b>$x_$&" in page.getroot().text_content()
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@src | //@href"))
    images = [
        etree.fromstring(base64.b64decode(source.partition(",")[2])) for source in page.xpath("//img/@src")
    ]
    assert len(images) == len(PLOTS)
    tables = {
        path.stem: list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        for path in (tmp_path / "t").iterdir()
    }
    assert tables["terms"][0]["Term"] == f"'{AWKWARD}" and len(tables["mentions"]) == 4
    assert all(float(row["mfs score"]) >= float(row["mfs gold score"]) for row in tables["mentions"])
    assert float(tables["methods"][0]["Accuracy low"]) <= float(tables["methods"][0]["Accuracy"])


def test_plots_are_written_as_png(cli, gold_desk, tmp_path):
    assert (
        cli(
            "evaluate",
            gold_desk.path,
            "--no-linking",
            "--methods",
            "mrd",
            "--plots",
            tmp_path / "p",
            "--plot-format",
            "png",
        )[0]
        == 0
    )
    assert {p.stem: p.read_bytes()[1:4] for p in (tmp_path / "p").iterdir()} == dict.fromkeys(PLOTS, b"PNG")


def test_every_point_lies_in_its_picture_and_picks_the_mentions_that_it_counts(gold_desk):
    study, look = Study(gold_desk, ["mrd", "naive-bayes"]), PlotStyle(600, 400, 1)
    evaluation = study.refresh()
    for name in PLOTS:
        spots = plot(study, name, "png", look).spots
        assert spots and all(
            0 <= s.box[0] < s.box[2] <= 600 and 0 <= s.box[1] < s.box[3] <= 400 for s in spots
        )
        if name not in ("accuracy", "learning"):
            assert all(f" {len(spot.filter.rows(evaluation))} " in f" {spot.tip}" for spot in spots), name


def test_runs_are_kept_compared_repeated_and_removed(cli, gold_desk):
    project = gold_desk.path
    for name, seed in (("one", 0), ("two", 1)):
        assert cli("evaluate", project, "--methods", "naive-bayes", "--seed", seed, "--keep", name)[0] == 0
    assert "already a run" in cli("evaluate", project, "--keep", "one")[2]
    assert "Seed: 0 → 1" in cli("runs", "compare", project, "one", "two")[1]
    assert "naive-bayes" in cli("runs", "show", project, "two")[1]
    code, out, _ = cli("runs", "repeat", project, "two")
    assert code == 0 and "identical" in out
    cli("runs", "remove", project, "one")
    assert [line.split()[0] for line in cli("runs", "list", project)[1].splitlines()[1:]] == ["two"]


def test_exported_gold_gives_the_same_evaluation(cli, gold_desk, tmp_path):
    cli("export", gold_desk.path, tmp_path / "gold.jsonl", "--format", "jsonl")
    Desk.create(tmp_path / "copy.wsd", vocabulary="world", background="world").close()
    cli("import", tmp_path / "copy.wsd", tmp_path / "gold.jsonl", "--as-gold")
    first, second = (
        json.loads(cli("evaluate", project, "--methods", "mrd,naive-bayes,corpus", "--json")[1])
        for project in (gold_desk.path, tmp_path / "copy.wsd")
    )
    assert all(first[key] == second[key] for key in ("gold_fingerprint", "terms", "comparisons"))
