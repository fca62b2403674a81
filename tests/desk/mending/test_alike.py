import json

import pytest

from tests.desk.helpers import add, decide, gold, state
from wsd_desk.desk import Desk, mending, reviewing, teams
from wsd_desk.desk.concepts import search_concepts
from wsd_desk.desk.exporting import export
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError

NAMES = {"curator-b": "Cold room", "curator-c": "cold-rooms", "curator-d": "room, cold"}


@pytest.fixture
def parts(desk, tmp_path):
    """Three curators each define the same sense, and give it to the first mention of two documents."""
    add(desk, range(3))
    parts = split(desk, list(NAMES), tmp_path / "parts", overlap=1, blind_share=1)
    for part in parts:
        with Desk.open(part.path) as own:
            concept = own.define_concept(
                NAMES[part.curator], "A chilled room." * (part.curator == "curator-c")
            )
            for number in (0, 1):
                decide(own, [concept.id], number)
    merge(desk, [part.path for part in parts])
    return parts


def test_three_like_concepts_become_one_and_their_disputes_end_in_one_step(desk, parts):
    offers = mending.alike_concepts(desk)
    assert {(a.curator, a.into_curator, a.likeness) for a in offers} == {
        ("curator-b", "curator-c", "same name"),
        ("curator-d", "curator-c", "same name"),
    }
    kept = offers[0].into.id
    assert mending.merge_alike(desk) == mending.MergedAlike(concepts=2, mentions=2, disputes=2)
    assert gold(desk) == {("100", 4): (kept,), ("101", 4): (kept,)} and mending.alike_concepts(desk) == []
    assert [each.id for each in search_concepts(desk, "cold room") if each.id in desk.defined] == [kept]
    desk.undo()
    assert state(desk) == "disputed" and mending.alike_concepts(desk) == offers


def test_answers_with_merged_concepts_agree_whenever_they_come_in(desk, parts):
    assert reviewing.agreement(desk).overall.observed == 0
    mending.merge_alike(desk)
    for part in parts:
        with Desk.open(part.path) as own:
            decide(own, list(own.defined), 2)
    assert merge(desk, [part.path for part in parts]).tally["gold"] == 3
    assert len(set(gold(desk).values())) == 1 and mending.alike_concepts(desk) == []
    assert reviewing.agreement(desk).overall.observed == 1
    assert {row.gold_agreement for row in teams.team_status(desk).curators} == {1}
    export(desk, corpus := desk.path.with_name("corpus.jsonl"))
    published = [m for line in corpus.read_text().splitlines() for m in json.loads(line)["mentions"]]
    assert [(m["names"], m["agreed"], m["answered"]) for m in published] == [(["cold-rooms"], 3, 3)] * 3
    for _ in range(2):
        desk.undo()
    assert reviewing.agreement(desk).overall.observed == 0


@pytest.mark.parametrize(
    ("one", "other", "likeness"),
    [
        (("Tumour bed", ""), ("tumor beds", "Where it lay."), "same name"),
        (("CA", "A kind of anhydrase."), ("CA", "The state of California."), "same name, other definition"),
        (("hyperammonemia", ""), ("hyperamonemia", ""), "like name"),
        (("walk-in", "A chilled room."), ("cooler", "Chilled rooms"), "same definition"),
        (("CD4+ cell", ""), ("CD4- cell", ""), "like name"),
        (("type 1 diabetes", ""), ("type 2 diabetes", ""), None),
    ],
)
def test_only_the_same_name_is_merged_unasked(desk, one, other, likeness):
    desk.define_concept(*one)
    desk.curator = "curator-b"
    desk.define_concept(*other)
    assert [each.likeness for each in mending.alike_concepts(desk)] == [likeness] * bool(likeness)
    assert mending.merge_alike(desk).concepts == (likeness == "same name")


def test_one_curators_near_concepts_are_left_alone(desk):
    near = [desk.define_concept(name).id for name in ("cold room", "cold storage room")]
    assert mending.alike_concepts(desk) == []
    with pytest.raises(DeskError, match="not among"):
        mending.merge_alike(desk, near[0])


def test_the_command_lists_and_merges(desk, parts, cli):
    rows = [json.loads(line) for line in cli("concept", "alike", desk.path, "--json")[1].splitlines()]
    assert {row["name"] for row in rows} == {"Cold room", "room, cold"}
    assert "curator's name" in cli("concept", "alike", desk.path, "--merge")[2]
    _, left, said = cli("concept", "alike", desk.path, rows[0]["id"], "--merge", "--curator", "lead")
    assert "Merged 1 local concept" in said and rows[1]["id"] in left
    assert "ended 2 disputes" in cli("concept", "alike", desk.path, "--merge", "--curator", "lead")[2]
