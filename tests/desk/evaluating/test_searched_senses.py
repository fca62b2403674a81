"""A sense that a curator had to search for was not among the candidates, in any figure."""

import json
import random

import pytest

from tests import world
from wsd_desk.desk import papers, runs
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.evaluating import Study
from wsd_desk.desk.importing import import_text


@pytest.fixture
def searched(desk):
    """Nine mentions of `cold` mean a sense that was not on offer, and three of `culture` one that was."""
    for number in range(9):
        import_text(desk, f"A cold with a cough, case {number}.")
    for number in range(3):
        import_text(desk, f"A culture of cells in a dish, case {number}.")
    desk.refresh()
    desk.add_sense("cold", world.COUGH)
    desk.refresh()
    for term, sense in (("cold", world.COUGH), ("culture", world.CELL_CULTURE)):
        desk.decide([Choice(mention, (sense,)) for mention in desk.lists.term_mentions(term)])
    return desk


def test_nine_wrong_suggestions_of_nine_lower_candidate_recall_and_earn_nothing(cli, searched, tmp_path):
    options = "--methods", "mrd,learned", "--json", "--keep", "one", "--report", tmp_path / "r.html"
    result = json.loads(cli("evaluate", searched.path, *options)[1])
    assert (list(result["terms"]), result["left_out"]["not-a-candidate"]) == (["culture"], 9)
    assert result["candidate_recall"] == 0.25
    assert "candidates for 25.0%" in (tmp_path / "r.html").read_text("utf-8")
    assert runs.kept_run(searched, "one").mentions == 3


def test_the_papers_tables_count_them_so_too(searched):
    assert "candidates for 25.0%" in papers.jimeno_yepes_2010(searched).text()


def test_adding_a_sense_changes_no_score(desk):
    rng = random.Random(0)
    for sense in world.TERMS["cold"] * 15:
        import_text(desk, world.sentence(sense, rng, "cold"))
    desk.refresh()
    desk.decide([Choice(mention, (world.COMMON_COLD,)) for mention in desk.lists.term_mentions("cold")[:4]])
    before = Study(desk, ["corpus"]).refresh().outcomes["corpus"]["confidence"]
    desk.add_sense("cold", world.COUGH)
    assert Study(desk, ["corpus"]).refresh().outcomes["corpus"]["confidence"] == pytest.approx(
        before, rel=1e-9
    )
