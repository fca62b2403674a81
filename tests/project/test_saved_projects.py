"""Projects saved by released versions open whole. The files in tests/fixtures are never made again."""

import shutil
from pathlib import Path

import pytest

from tests.desk.helpers import CHILL, ILLNESS, decide, document, first, gold, labelled, state
from tests.world import RHINOVIRUS
from wsd_desk.desk import Desk, projects, runs, sampling, teams
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.ranker import Ranker
from wsd_desk.project import predictions, schema

FIXTURES = Path(__file__).parent.parent / "fixtures"


def test_every_format_has_a_saved_project():
    assert all((FIXTURES / f"format-{n}.wsd").exists() for n in range(1, schema.version() + 1))


def test_a_project_of_format_1(tmp_path):
    path = shutil.copy(FIXTURES / "format-1.wsd", tmp_path)
    with Desk.open(path, "curator-a") as desk:
        (local,) = gold(desk)["100", 26]
        assert gold(desk) == {
            ("100", 4): ILLNESS,
            ("100", 26): (local,),
            ("101", 4): CHILL,
            ("106", 4): (*ILLNESS, "OMIM:1"),
        }
        assert desk.concept(local).name == "Cold store" and (state(desk, 2), state(desk, 3)) == (
            "disputed",
            "waiting",
        )
        assert [row.id for row in desk.lists.documents()] == ["100", "101", "102", "103", "104", "106"]
        noted, imported = desk.mention_state(first(desk)), desk.mention_state(first(desk, 6))
        assert (noted.gold.note, noted.flag, len(desk.lists.history(noted.mention))) == (
            "It spreads.",
            "flagged",
            4,
        )
        assert (imported.mention.spans, imported.gold.sources[0].identifier) == (
            ((4, 8), (21, 25)),
            "D1|OMIM:1",
        )
        settings = desk.settings
        assert (settings.columns, settings.blind_share) == (("mrd", "knn:k=3"), 0.25)
        assert settings.highlights.ignored == {"culture"} and sampling.plan_of(desk).quota == 3
        assert desk.lists.guidelines() == {("cold", ""): "Rooms are never ill."}
        assert predictions.read(desk.project, "other", document(0).hash)[0].score == 0.75
        assert [run.name for run in runs.kept_runs(desk)] == ["first"]
        desk.redo()
        assert desk.mention_state(first(desk, 4)).answers[0].concepts == CHILL
    assert projects.check(path) == []


def test_a_curators_part_of_format_1(tmp_path):
    with Desk.open(shutil.copy(FIXTURES / "format-1-part.wsd", tmp_path), "curator-b") as part:
        assert Ranker(part).rank([first(part, 4)], "mrd")[0].scores
        decide(part, CHILL, 4)
        assert gold(part) == {("103", 4): "not-a-term", ("104", 4): CHILL}
        assert part.concept(CHILL[0]).name == "Cold Temperature"


def test_format_1_lists_the_gold_that_the_rules_now_dispute(world_home, tmp_path):
    """The file has corrected gold, an import over a correction, a removed import and a shared document."""
    with pytest.warns(UserWarning, match="3 mentions"):
        desk = Desk.open(shutil.copy(FIXTURES / "format-1-overruled.wsd", tmp_path), "lead")
    with desk:
        assert {(s.mention.document.id, s.mention.spans[0]): s.status for s in desk.migrated} == {
            ("103", (4, 8)): "disputed",
            ("106", (9, 15)): "waiting",
            ("106", (21, 30)): "disputed",
        }
        expected = {("100", 4): ILLNESS, ("102", 0): CHILL, ("104", 4): ILLNESS, ("106", 4): (RHINOVIRUS,)}
        assert gold(desk) == expected and "105" not in {row.id for row in desk.lists.documents()}
        corrected, *_, searched = desk.gold()
        assert corrected.mention.entity_type == "Kind" and RHINOVIRUS not in searched.mention.candidates
        again = import_documents(
            desk, [labelled(number, CHILL) for number in range(3)], "corpus", as_gold=True
        )
        assert gold(desk) == expected and again.overruled_decisions == 3
        desk.remove_import(desk.lists.imports()[0].id)
        assert gold(desk) == expected
    with Desk.open(desk.path) as reopened:
        assert reopened.migrated == [] and projects.check(desk.path) == []


def test_a_part_of_format_1_merges_and_is_left_as_it_was(desk, tmp_path):
    part = Path(shutil.copy(FIXTURES / "format-1-part.wsd", tmp_path))
    merge(desk, [part])
    assert gold(desk) == {("103", 4): "not-a-term"} and not merge(desk, [part]).changes
    assert part.read_bytes() == (FIXTURES / part.name).read_bytes()


def test_a_project_of_format_2(tmp_path):
    with Desk.open(shutil.copy(FIXTURES / "format-2.wsd", tmp_path), "Lead") as desk:
        assert gold(desk) == {("100", 4): ILLNESS, ("102", 0): CHILL, ("103", 4): CHILL}
        assert desk.lists.tally() == {"gold": 3, "disputed": 2, "waiting": 1}
        assert desk.undo().hidden == 4 and projects.check(desk.path) == []


def test_a_teams_project_part_and_update_of_format_2(world_home, tmp_path):
    """Work was reassigned, a curator renamed, gold handed out again, a term added and a sense hidden."""
    with Desk.open(shutil.copy(FIXTURES / "format-2-team.wsd", tmp_path), "lead") as desk:
        assert gold(desk) == {("100", 4): ILLNESS, ("101", 4): CHILL}
        assert desk.lists.tally() == {"open": 12, "gold": 2, "disputed": 1, "waiting": 1}
        status = {row.curator[-1]: (row.answered, row.waiting) for row in teams.team_status(desk).curators}
        assert [status[letter] for letter in "bce"] == [(1, 0), (0, 13), (2, 12)]
        assert desk.lists.guidelines() == {("", ""): "Mark the word alone.\nAsk if unsure."}
        assert desk.finder.terms == {"spread"} and [key[0] for key in desk.finder.hidden.records] == [
            "culture"
        ]
        assert len(desk.by_concept.audited()) == 1 and runs.kept_run(desk, "first").name == "first"
        with Desk.open(shutil.copy(FIXTURES / "format-2-part.wsd", tmp_path)) as part:
            assert (
                "You have 4 new mentions to decide."
                in teams.apply_update(part, FIXTURES / "format-2-team.wsdu").lines()
            )
            decide(part, CHILL, 3)
        merge(desk, [part.path])
        assert [(a.curator, a.concepts) for a in desk.mention_state(first(desk, 3)).answers] == [
            ("curator-e", CHILL)
        ]
    assert projects.check(desk.path) == []


@pytest.mark.filterwarnings("ignore:.*older format")
def test_format_1_with_two_versions_of_a_corpus(tmp_path):
    """The second version has the first's annotations, one of which had been removed. A third import is only text."""
    with Desk.open(shutil.copy(FIXTURES / "format-1-versions.wsd", tmp_path), "lead") as desk:
        assert [(s.mention.document.id, s.status) for s in desk.migrated] == [("101", "disputed")]
        v1, v2, _ = desk.lists.imports()
        desk.remove_import(v1.id)
        assert gold(desk) == {("100", 4): CHILL, ("102", 4): CHILL}
        desk.remove_import(v2.id)
        assert gold(desk) == {}
