import json
import shutil

import pytest

from tests.vocabulary.making import atom, built, entry, path_of, release, two_releases
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.projects import check
from wsd_desk.desk.queues import upcoming
from wsd_desk.desk.releases import move_project, preview_move
from wsd_desk.desk.vocabularies import import_vocabulary, open_vocabulary
from wsd_desk.vocabulary import Highlights

ANSWERS = ["X1", "X2", "X3", "X4", "X5"]


@pytest.fixture
def desk(tmp_path):
    two_releases(tmp_path)
    with Desk.create(tmp_path / "p.wsd", "curator-a", vocabulary="old") as desk:
        import_text(desk, "A chill, a chill, a thaw, a thaw, a frost and a frost.")
        desk.refresh()
        desk.decide([Choice(m, (c,)) for m, c in zip(upcoming(desk, count=5), ANSWERS, strict=True)])
        yield desk


def gold(desk):
    return [concept for answer in desk.gold() for concept in answer.decision.concepts]


def test_the_preview_says_what_would_change_and_changes_nothing(desk):
    before = desk.path.read_bytes()
    move = preview_move(desk, "new")
    assert move.counts() == {"unchanged": 1, "merged": 1, "deleted": 1, "split": 1, "gained": 3}
    assert move.summary()[0] == ("merged", "chill", "Sense X2 (X2) is now Sense X20 (X20)", 1)
    assert desk.path.read_bytes() == before


def test_merged_concepts_move_the_rest_are_queued_and_one_undo_takes_it_back(desk):
    desk.set_guideline("chill", "Shivering.", "X2")
    move_project(desk, "new")
    assert gold(desk) == ["X1", "X20", "X3", "X4", "X5"]
    moved = list(desk.gold())[1].decision
    assert (moved.curator, moved.how, moved.names, moved.release) == (
        "curator-a",
        "chosen",
        ("Sense X20",),
        "new",
    )
    assert desk.lists.guidelines() == {("chill", "X20"): "Shivering."}
    flagged = desk.mention_states(upcoming(desk, "flagged", count=9))
    assert [state.gold.concepts for state in flagged] == [("X3",), ("X4",), ("X5",)]
    assert flagged[2].flag == "new candidate: Sense X7 (X7)"
    assert check(desk.path) == []
    desk.undo()
    assert (gold(desk), desk.settings.vocabulary, upcoming(desk, "flagged")) == (ANSWERS, "old", [])


def test_a_filter_loses_the_sources_that_the_new_vocabulary_lacks(desk):
    desk.configure(highlights=Highlights(sources=frozenset({"GONE"}), ignored=frozenset({"thaw"})))
    move_project(desk, "new")
    assert desk.settings.highlights == Highlights(ignored=frozenset({"thaw"}))


def test_a_settled_dispute_stays_settled(desk):
    mention = desk.lists.term_mentions("chill")[1]
    with Desk.open(desk.path, "curator-b") as other:
        other.decide(Choice(mention, ("X1",)))
    desk.decide(Choice(mention, ("X1",)), "adjudicated")
    move_project(desk, "new")
    state = desk.mention_state(mention)
    assert (state.status, state.gold.concepts) == ("gold", ("X1",))
    assert [answer.concepts for answer in state.answers] == [("X20",), ("X1",)]


def test_imported_gold_moves_with_its_candidates_and_local_concepts_stay(desk):
    mention = {"start": 0, "end": 4, "text": "Cool", "candidates": ["X1", "X2"], "concepts": ["X2"]}
    import_text(desk, json.dumps({"id": "2", "text": "Cool air.", "mentions": [mention]}), as_gold=True)
    local = desk.define_concept("Rigor").id
    desk.decide(Choice(desk.lists.term_mentions("chill")[0], (local,)))
    assert move_project(desk, "new").counts()["deleted"] == 1
    first, *_, last = desk.gold()
    assert (first.decision.concepts, last.decision.concepts) == ((local,), ("X20",))
    assert last.mention.candidates == ("X1", "X20")


@pytest.mark.parametrize("replaced", [True, False])
def test_moving_needs_no_copy_of_the_old_release(desk, replaced):
    expected = preview_move(desk, "new").counts()
    path_of("old").unlink()
    if replaced:
        shutil.copy(path_of("new"), path_of("old"))
    with Desk.open(desk.path, "curator-a") as reopened:
        assert move_project(reopened, "old" if replaced else "new").counts() == expected
        assert reopened.warnings() == []


@pytest.fixture
def on_starter(tmp_path):
    """Gives a function that decides each mention of a text as one concept, in a project on the starter."""
    with Desk.create(tmp_path / "starter.wsd", "curator-a") as desk:

        def decided(text, concept):
            import_text(desk, text)
            desk.refresh()
            desk.decide([Choice(mention, (concept,)) for mention in upcoming(desk, count=9)])
            return desk

        yield decided


def test_a_local_sense_moves_to_the_concept_that_has_its_name(on_starter, tmp_path):
    names = [("C0009264", "cold"), ("C9900001", "Cold Sensation"), ("C9900001", "cold")]
    import_vocabulary(release(tmp_path, MRCONSO=[atom(*name) for name in names]), "umls")
    desk = on_starter("They felt cold. It was cold.", "LOCAL:cold-sensation")
    desk.set_guideline("cold", "As it is felt.", "LOCAL:cold-sensation")
    change = "Cold Sensation (LOCAL:cold-sensation) is now Cold Sensation (C9900001)"
    assert move_project(desk, "umls").summary() == [("merged", "cold", change, 2)]
    assert gold(desk) == ["C9900001"] * 2
    assert desk.lists.guidelines() == {("cold", "C9900001"): "As it is felt."}


@pytest.mark.parametrize(("rival", "kind"), [("chill", "merged"), ("cold", "split")])
def test_of_two_namesakes_only_a_sense_of_the_term_succeeds(on_starter, rival, kind):
    built(entry("X1", "Cold Sensation", "cold"), entry("X2", "Cold Sensation", rival), name="new")
    desk = on_starter("They felt cold.", "LOCAL:cold-sensation")
    assert move_project(desk, "new").summary()[0][0] == kind
    assert gold(desk) == ["X1" if kind == "merged" else "LOCAL:cold-sensation"]


@pytest.mark.parametrize(("name", "moves"), [("Sense X20", True), ("Sense X1", False)])
def test_a_projects_concept_gives_way_only_to_one_that_was_missing(desk, name, moves):
    local = desk.define_concept(name).id
    desk.decide(Choice(desk.lists.term_mentions("chill")[0], (local,)))
    move_project(desk, "new")
    assert gold(desk)[0] == ("X20" if moves else local)


@pytest.mark.parametrize("earlier", ["LOCAL:lead-to-result-in", "MESH:D007854"])
def test_a_cui_of_the_starter_is_found_under_its_earlier_id(on_starter, earlier):
    built(entry(earlier, "As it was lent", "lead"), name="new")
    desk = on_starter("It may lead.", *open_vocabulary().resolve(earlier))
    assert move_project(desk, "new").to_review == []
    assert gold(desk) == [earlier]
