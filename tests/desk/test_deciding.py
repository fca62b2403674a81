import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled, state
from tests.world import RHINOVIRUS
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError


@pytest.fixture(autouse=True)
def _documents(desk):
    add(desk, range(3))


def log(desk):
    with closing(sqlite3.connect(desk.path)) as db:
        return db.execute("SELECT * FROM entries ORDER BY seq").fetchall()


def test_a_decision_is_on_disk_with_all_that_it_records(desk):
    desk.decide(Choice(first(desk), ILLNESS, suggested=CHILL[0]), "chosen", "random")
    with Desk.open(desk.path) as other:
        (answer,) = other.gold()
    made = answer.decision
    assert (made.curator, made.how, made.names, made.queue) == (
        "curator-a",
        "chosen",
        ("Common Cold",),
        "random",
    )
    assert made.suggested == CHILL[0] and made.release.startswith("world") and made.when and made.id
    assert desk.lists.tally() == {"gold": 1, "open": 8}


def test_undo_and_redo_append_and_survive_a_restart(desk):
    decide(desk, ILLNESS)
    decide(desk, CHILL)
    before = log(desk)
    with Desk.open(desk.path, "curator-a") as later:
        assert later.last_touched() == first(desk).key
        assert later.undo().mentions == (first(desk).key,)
        assert gold(later) == {("100", 4): ILLNESS}
        later.undo()
        assert gold(later) == {}
        later.redo()
        assert gold(later) == {("100", 4): ILLNESS}
        decide(later, "none")
        assert later.redo() is None
    assert log(desk)[: len(before)] == before
    assert [event.stands for event in desk.lists.history(first(desk))] == [False] * 5 + [True]


def test_a_bulk_decision_is_one_step(desk):
    desk.decide([Choice(mention, CHILL) for mention in desk.lists.term_mentions("cold")], "bulk")
    assert [answer.decision.how for answer in desk.gold()] == ["bulk"] * 6
    assert desk.undo().label == "decide 6 mentions"
    assert gold(desk) == {}


def test_each_curator_undoes_only_their_own(desk):
    decide(desk, ILLNESS)
    decide(desk, CHILL, 1, "curator-b")
    desk.undo()
    assert gold(desk) == {("101", 4): CHILL}


def test_a_dispute_is_not_gold_until_settled_and_a_later_change_reopens_it(desk):
    decide(desk, ILLNESS)
    decide(desk, CHILL, curator="curator-b")
    assert (state(desk), gold(desk)) == ("disputed", {})
    decide(desk, ILLNESS, curator="lead", how="adjudicated")
    assert gold(desk) == {("100", 4): ILLNESS}
    decide(desk, "none")
    assert state(desk) == "disputed"
    desk.undo()
    assert gold(desk) == {("100", 4): ILLNESS}


def test_unsure_is_neither_gold_nor_a_dispute(desk):
    decide(desk, "unsure")
    assert (state(desk), gold(desk)) == ("unsure", {})
    decide(desk, CHILL, curator="curator-b")
    assert gold(desk) == {("100", 4): CHILL}


def test_imported_gold_yields_to_a_correction_also_on_a_blind_mention(desk):
    import_documents(desk, [labelled(0, CHILL), labelled(1, CHILL)], "gold", as_gold=True)
    decide(desk, ILLNESS)
    desk.configure(blind_share=1.0)
    decide(desk, ILLNESS, 1)
    assert gold(desk) == {("100", 4): ILLNESS, ("101", 4): ILLNESS}
    assert desk.mention_state(first(desk, 1)).answers[0].how == "blind"


def test_a_resized_mention_takes_its_decision_along(desk):
    decide(desk, ILLNESS)
    desk.note(first(desk), "see the title")
    moved = desk.resize(first(desk), (4, 15))
    assert [m.text for m in desk.mentions(document(0))] == ["cold spread", "cold", "culture"]
    assert (desk.mention_state(moved).gold.concepts, desk.mention_state(moved).gold.note) == (
        ILLNESS,
        "see the title",
    )
    desk.undo()
    assert first(desk).text == "cold" and gold(desk) == {("100", 4): ILLNESS}


def test_removing_a_mention_disputes_another_curators_answer(desk):
    decide(desk, ILLNESS, curator="curator-b")
    desk.remove_mention(first(desk))
    desk.remove_mention(first(desk, 1))
    answers = desk.mention_state(first(desk)).answers
    assert state(desk) == "disputed" and [a.concepts or a.outcome for a in answers] == ["removed", ILLNESS]
    assert first(desk, 1).start == 21


def test_an_added_mention_is_trimmed_and_can_take_a_local_concept(desk):
    mention = desk.add_mention(document(0), (25, 31))
    local = desk.define_concept("Walk-in refrigerator", "A room that is kept cold.")
    desk.decide(Choice(mention, (local.id,)))
    assert mention.text == "room" and local.id.startswith("LOCAL:")
    assert desk.mention_state(mention).gold.names == ("Walk-in refrigerator",)
    with pytest.raises(DeskError, match="needs some"):
        desk.add_mention(document(0), (3, 4))


def test_an_added_sense_takes_the_next_digit_everywhere(desk):
    before = first(desk, 2).candidates
    desk.add_sense("cold", RHINOVIRUS)
    desk.refresh()
    assert {m.candidates for m in desk.lists.term_mentions("cold")} == {(*before, RHINOVIRUS)}


@pytest.mark.parametrize(
    "change",
    [
        lambda desk: desk.ignore_term("cold"),
        lambda desk: desk.configure(vocabulary="starter"),
        lambda desk: desk.configure(
            highlights=replace(desk.settings.highlights, wanted=frozenset({"culture"}))
        ),
    ],
)
def test_finding_terms_another_way_drops_no_decision(desk, change):
    decide(desk, ILLNESS)
    change(desk)
    assert gold(desk) == {("100", 4): ILLNESS}
    desk.undo()
    desk.refresh()
    assert desk.lists.tally("cold") == {"gold": 1, "open": 5}


def test_a_project_opens_and_gives_its_gold_without_its_vocabulary(desk, tmp_path, monkeypatch):
    decide(desk, ILLNESS)
    monkeypatch.setenv("WSD_DESK_HOME", str(tmp_path / "elsewhere"))
    with Desk.open(desk.path) as elsewhere:
        (answer,) = elsewhere.gold()
        assert answer.decision.names == ("Common Cold",) and set(answer.mention.candidates) >= {
            *ILLNESS,
            *CHILL,
        }
        assert "vocabulary “world”" in elsewhere.warnings()[0]
        assert "vocabulary “world”" in Ranker(elsewhere).rank([answer.mention], "mrd")[0].reason


def test_the_ranker_follows_decisions_and_undo(desk):
    ranker, other = Ranker(desk), first(desk, 2)
    assert ranker.rank([other], "mfs")[0].winner is None
    decide(desk, CHILL)
    assert ranker.rank([other], "mfs")[0].winner == CHILL[0]
    decide(desk, ILLNESS)
    assert ranker.rank([other], "mfs")[0].winner == ILLNESS[0]
    desk.undo()
    assert ranker.rank([other], "mfs")[0].winner == CHILL[0]


@pytest.mark.parametrize(
    ("search", "numbers"),
    [("trial 1", [1, 2, 3]), ("tri 2", [3]), ("101", [2]), ('NOT "', []), ("-*", [1, 2, 3])],
)
def test_searching_takes_any_text_as_words(desk, search, numbers):
    assert desk.lists.document_numbers(search) == numbers


def test_the_blind_share_is_about_what_was_asked(desk):
    add(desk, range(3, 200))
    desk.configure(blind_share=0.3)
    blind = [desk.is_blind(mention) for mention in desk.lists.term_mentions("cold", sample=200)]
    assert 0.2 < sum(blind) / len(blind) < 0.4
