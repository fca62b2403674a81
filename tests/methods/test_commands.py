"""`methods`, `columns`, `explain` and `paper`."""

import csv
import json
import re
import shutil

import pytest

from tests import world
from wsd_desk.desk import Desk, papers
from wsd_desk.desk.curating.addresses import address
from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.importing import import_files
from wsd_desk.methods import registry


def test_methods_lists_them_all_and_their_settings(cli):
    assert [line.split("\t")[0] for line in cli("methods")[1].splitlines()[1:]] == list(registry.names())
    assert "k=5\n    How many neighbours" in cli("methods", "knn")[1]


def test_the_project_keeps_a_method_twice_with_different_settings(cli, desk):
    assert cli("columns", desk.path, "--methods", "ppr, knn:K=3,knn", "--suggestion", "knn:k=3")[0] == 0
    with Desk.open(desk.path) as again:
        assert (again.settings.columns, again.settings.suggestion) == (("ppr", "knn:k=3", "knn"), "knn:k=3")


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("knn,knn:k=5", "twice with the same settings"),
        ("", "from 1 to 20"),
        ("knn:k=x", "k must be"),
        ("predictions:system=x", "no predictions of “x”"),
    ],
)
def test_bad_columns_change_nothing(cli, desk, methods, message):
    before = cli("columns", desk.path)
    code, _, err = cli("columns", desk.path, "--methods", methods)
    assert code == 1 and message in err
    assert cli("columns", desk.path) == before


def test_explain_shows_the_winner_or_a_chosen_sense(cli, gold_desk):
    answer = next(a for a in gold_desk.gold("cold") if a.decision.concepts == (world.COMMON_COLD,))
    place = address(gold_desk, answer.mention)
    out = cli("explain", gold_desk.path, place, "--methods", "mrd,ppr")[1]
    assert f"mrd: Common Cold ({world.COMMON_COLD}) 0." in out and "→ Common Cold" in out
    out = cli(
        "explain", gold_desk.path, place, "--methods", "linear", "--sense", world.COLD_TEMPERATURE, "--json"
    )[1]
    found = json.loads(out)
    assert found["concept"] == world.COLD_TEMPERATURE
    assert sum(clue["value"] for clue in found["sections"][0]["clues"]) == pytest.approx(found["score"])


def test_the_first_papers_tables_from_a_corpus_folder(cli, world_home, world_gold, gold_desk, tmp_path):
    options = "--vocabulary", "world", "--background", "world", "--csv", tmp_path / "out"
    code, out, _ = cli("paper", "jimeno-yepes-2010", world_gold, *options)
    assert code == 0
    assert re.findall(r"^Table (\d)", out, re.MULTILINE) == list("3456")
    with (tmp_path / "out" / "table-3.csv").open(encoding="utf-8-sig") as file:
        rows = {row["Method"]: row for row in csv.DictReader(file)}
    results = evaluate(gold_desk, ["jdi", "naive-bayes"], folds=10)
    assert float(rows["naive-bayes"]["All"]) == pytest.approx(results.macro_accuracy("naive-bayes"))
    on_jdi_set = [
        a for t, a in zip(results.terms.names, results.term_accuracy("jdi"), strict=True) if t != "MS"
    ]
    assert float(rows["jdi"]["JDI set"]) == pytest.approx(sum(on_jdi_set) / 3)
    assert "already exists" in cli("paper", "jimeno-yepes-2010", gold_desk.path, "--csv", tmp_path / "out")[2]


def test_a_paper_writes_no_table_if_one_is_in_the_way(cli, gold_desk, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "table-5.csv").write_text("another paper's")
    code, _, message = cli("paper", "jimeno-yepes-2010", gold_desk.path, "--csv", out)
    assert code == 1 and "table-5.csv already exists" in message
    assert [path.name for path in out.iterdir()] == ["table-5.csv"]


def test_the_second_papers_tables_have_a_column_for_each_background(desk, tmp_path):
    (gold := tmp_path / "gold").mkdir()
    for kept in ("benchmark_mesh.txt", "cold_pmids_tagged.arff"):
        shutil.copy(world.write_msh_wsd(tmp_path / "all") / kept, gold)
    import_files(desk, [gold], as_gold=True)
    tables = papers.antunes_2017(desk, ["world", "starter"]).tables
    assert [(len(t.rows), len(t.columns)) for t in tables] == [(5, 4), (5, 3), (5, 3), *[(4, 3)] * 5]
    assert tables[1].headings[1].startswith("world (S100, W")
    assert tables[0].rows[4][1].startswith(f"{evaluate(desk, ['svm']).accuracy('svm'):.4f} (")


def test_no_gold_is_said_plainly(cli, desk):
    code, _, err = cli("paper", "antunes-2017", desk.path)
    assert code == 1 and "no gold" in err
