"""Results become rows for data frames, and short tables."""

import math

import polars
import pytest

import wsd_desk as api
from tests import world
from wsd_desk.tables import Estimate


@pytest.fixture(params=["polars", "pandas"])
def frame(request):
    return pytest.importorskip(request.param).DataFrame


@pytest.fixture
def gold(desk, tmp_path):
    api.import_files(desk, world.write_msh_wsd(tmp_path / "msh"), as_gold=True)
    return desk


def test_gold_has_a_row_for_each_decision(gold, frame):
    answers, table = list(gold.gold()), frame(api.rows(gold))
    assert list(table["text"]) == [each.mention.text for each in answers]
    assert [tuple(ids) for ids in table["concepts"]] == [each.decision.concepts for each in answers]
    assert api.rows(answers[0]) == api.rows(gold)[:1]


def test_rankings_have_a_row_for_each_method_and_candidate(desk, frame):
    (suggestion,) = api.Suggester(["fused", "knn"], desk=desk).documents("Cold.")
    found = api.rows(suggestion)
    assert frame(found).shape[0] == 2 * len(suggestion.names)
    assert [r.concept for r in found if r.rank == 1] == list(suggestion.rankings["fused"].winners)
    assert all(r.caveat and r.score is None for r in found if r.method == "knn")
    assert "Common Cold" in suggestion._repr_html_()
    bare = api.rows([api.Ranking({"a": 1.0, "b": 2.0, "c": 1.0}), api.Ranking.cannot_tell("why")])
    assert [(r.ranking, r.rank, r.caveat) for r in bare] == [
        (0, 2, None),
        (0, 1, None),
        (0, 2, None),
        (1, None, "why"),
    ]


def test_gaps_at_the_top_of_a_column_do_not_decide_its_type(frame):
    rows = [(None, None, None, 1)] * 150 + [("a", 2, Estimate(0.5, 0.4, 0.6), 1.5)]
    table = frame(api.rows(api.Table("", ["name", "count", "share", "mixed"], rows)))
    assert [table[column][150] for column in table.columns] == ["a", 2, 0.5, 0.4, 0.6, 1.5]
    assert math.isnan(table["count"][0])
    empty = api.LinkedMention(0, 0, 1, "a", None, None, None, None, [], None)
    late = polars.DataFrame(api.Rows([empty] * 150 + [empty._replace(score=0.5, candidates=["a"])]))
    assert late["score"][150] == 0.5


def test_a_notebook_shows_the_first_rows_as_text():
    found = api.Rows({"text": "<b>\x1b" + "x" * 99, "n": n} for n in range(500))
    assert "&lt;b&gt;" in found._repr_html_() and found._repr_html_().count("<tr>") == 11
    assert repr(found).endswith("[10 of 500 rows]") and "\x1b" not in repr(found) and len(repr(found)) < 1000
    assert repr(found[:1]).endswith("[1 row]") and repr(api.Rows()) == "[0 rows]"


def test_what_has_no_rows_is_refused():
    with pytest.raises(api.DeskError, match=r"Expected a Desk.*not 'gold.wsd'"):
        api.rows("gold.wsd")


def test_rows_stay_rows():
    found = api.disambiguate("Rats kept in the cold shivered.")
    assert api.rows(found) == found != []
