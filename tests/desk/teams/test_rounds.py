"""Who is where, reassigning, renaming, second opinions and second annotations."""

import json

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled, state, texts
from tests.world import BONE, COUGH
from wsd_desk.desk import Choice, Desk, curating, reviewing, teams
from wsd_desk.desk.core.licence import pseudonym
from wsd_desk.desk.exporting import Selection, export
from wsd_desk.desk.highlights import set_highlights
from wsd_desk.desk.importing import import_documents, import_files
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.desk.teams.part import part_status
from wsd_desk.errors import DeskError


@pytest.fixture(autouse=True)
def quick(desk, monkeypatch):
    monkeypatch.setattr("wsd_desk.project.backups.back_up", lambda *_: None)
    desk.configure(columns=("mfs",), suggestion="mfs")
    desk.curator = "lead"


def served(part):
    with Desk.open(part.path) as own:
        own.refresh()
        return own.lists.ordered(None, 99)


def answer(desk, part, concepts=CHILL, count=99):
    """Answer a part's first open mentions, and merge it."""
    with Desk.open(part.path) as own:
        own.refresh()
        own.decide([Choice(mention, concepts) for mention in own.lists.ordered("open", count)])
    merge(desk, part.path)


def counts(desk, *columns):
    rows = teams.team_status(desk).curators
    return {row.curator: tuple(getattr(row, column) for column in columns) for row in rows}


@pytest.fixture
def shared(desk, tmp_path):
    """The parts of `b` and `c`, who both have the three mentions of each of two documents."""
    add(desk, [0, 1])
    return split(desk, ["b", "c"], tmp_path / "parts", overlap=1)


def test_the_status_follows_a_round(desk, shared):
    columns = "assigned", "answered", "waiting", "unsure", "disputed", "compared", "gold_agreement"
    assert counts(desk, *columns, "last_back") == dict.fromkeys("bc", (6, 0, 6, 0, 0, 0, None, None))
    answer(desk, shared[0])
    assert [bool(back) for (back,) in counts(desk, "last_back").values()] == [True, False]
    with Desk.open(shared[1].path) as own:
        decide(own, ILLNESS, 0)
        decide(own, "unsure", 1)
    answer(desk, shared[1], count=2)
    assert counts(desk, *columns) == {"b": (6, 6, 0, 0, 1, 3, 2 / 3), "c": (6, 4, 2, 1, 1, 3, 2 / 3)}
    decide(desk, CHILL, 0, how="adjudicated")
    assert counts(desk, "disputed", "compared", "gold_agreement") == {"b": (0, 3, 1.0), "c": (0, 3, 2 / 3)}


def test_an_answer_that_alone_makes_the_gold_is_not_compared_with_it(desk):
    add(desk, [0])
    decide(desk, CHILL)
    assert counts(desk, "assigned", "answered", "gold_agreement") == {"lead": (0, 1, None)}


@pytest.mark.parametrize("late_first", [True, False])
def test_a_late_part_fills_the_seat_that_was_reassigned(desk, shared, tmp_path, late_first):
    answer(desk, shared[0])
    answer(desk, shared[1], count=2)
    (heir,) = teams.reassign(desk, "C", ["d"], tmp_path / "again").parts
    assert heir.mentions == 4 and counts(desk, "answered", "waiting") == {
        "b": (6, 0),
        "c": (2, 0),
        "d": (0, 4),
    }
    assert desk.lists.tally() == {"gold": 2, "waiting": 4}
    answer(desk, shared[1] if late_first else heir)
    assert desk.lists.tally() == {"gold": 6} and set(counts(desk, "waiting").values()) == {(0,)}
    answer(desk, heir if late_first else shared[1], ILLNESS)
    assert desk.lists.tally() == {"gold": 2, "disputed": 4}


@pytest.mark.parametrize("again", [False, True])
def test_what_a_successor_adds_does_not_wait_for_the_one_who_left(desk, shared, tmp_path, again):
    if again:
        (heir, _) = split(desk, ["d", "b"], tmp_path / "again", overlap=1)
    else:
        (heir,) = teams.reassign(desk, "c", ["d"], tmp_path / "again").parts
    with Desk.open(heir.path) as own:
        own.decide(Choice(added := own.add_mention(document(0), (9, 15)), (COUGH,)))
    merge(desk, heir.path)
    assert desk.mention_state(added).awaited == ("b",)


def test_a_release_lets_the_others_answers_stand_until_it_is_undone(desk, shared, tmp_path):
    answer(desk, shared[0])
    with pytest.raises(DeskError, match="stop waiting for c"):
        teams.reassign(desk, "c", ["b"], tmp_path / "again")
    assert not (tmp_path / "again").exists()
    assert teams.release_curator(desk, "c").lines() == ["6 mentions in 2 documents will do without c."]
    assert len(gold(desk)) == 6
    with pytest.raises(DeskError, match="no unfinished work"):
        teams.release_curator(desk, "c")
    desk.undo()
    assert gold(desk) == {}


def test_a_curator_whose_work_was_imported_can_be_replaced(desk, tmp_path):
    import_documents(desk, [labelled(0, CHILL)], "one", curator="b")
    import_documents(desk, [labelled(0, CHILL, ((21, 25),))], "other", curator="c")
    (heir,) = teams.reassign(desk, "c", ["d"], tmp_path / "again").parts
    answer(desk, heir)
    assert gold(desk) == {("100", 4): CHILL}


def test_a_colleagues_new_span_is_not_sent_to_one_who_has_yet_to_see_the_mention(desk, shared, tmp_path):
    with Desk.open(shared[0].path) as own:
        decide(own, CHILL)
        own.resize(first(own), (0, 8))
    merge(desk, shared[0].path)
    (heir,) = teams.reassign(desk, "c", ["d"], tmp_path / "again").parts
    assert [mention.text for mention in served(heir)] == ["cold", "cold", "culture"] * 2


def test_a_mention_that_was_only_resized_is_unfinished_work(desk, shared, tmp_path):
    with Desk.open(shared[1].path) as own:
        own.resize(first(own), (0, 8))
    merge(desk, shared[1].path)
    assert counts(desk, "assigned", "answered", "waiting") == dict.fromkeys("bc", (6, 0, 6))
    assert len(reviewing.disputes(desk, "waiting")) == 1
    (heir,) = teams.reassign(desk, "c", ["d"], tmp_path / "again").parts
    assert served(heir)[0].text == "The cold" and counts(desk, "waiting")["d"] == (6,)


def test_a_new_name_holds_for_a_part_that_comes_back_later(desk, shared, tmp_path):
    answer(desk, shared[0])
    before = pseudonym(desk, "c")
    teams.rename_curator(desk, "C", "ann")
    assert desk.mention_state(first(desk)).awaited == ("ann",)
    answer(desk, shared[1])
    assert len(gold(desk)) == 6 and list(reviewing.agreement(desk).pairs) == [("ann", "b")]
    assert pseudonym(desk, "ann") == pseudonym(desk, "c") == before
    assert {event.who for event in desk.lists.history(first(desk))} == {"ann", "b"}
    export(
        desk, out := tmp_path / "c.jsonl", "jsonl", selection=Selection(curators=["c"]), curator_names=True
    )
    assert [m["curator"] for m in json.loads(out.read_text().splitlines()[0])["mentions"]] == ["ann"] * 3
    teams.rename_curator(desk, "ann", "c")
    assert teams.curators(desk) == ["b", "c", "curator-a", "lead"]


def test_joined_curators_are_one_person_until_that_is_undone(desk, shared):
    answer(desk, shared[0])
    for old, new, join, why in (
        ("c", "b", False, "join them"),
        ("c", "x", True, "no other"),
        ("x", "y", False, "has b"),
    ):
        with pytest.raises(DeskError, match=why):
            teams.rename_curator(desk, old, new, join=join)
    teams.rename_curator(desk, "c", "B", join=True)
    assert len(gold(desk)) == 6 and list(counts(desk)) == ["b"]
    desk.undo()
    assert gold(desk) == {} and list(counts(desk)) == ["b", "c"]


def test_a_renamed_curator_keeps_their_answers_notes_and_undo(desk):
    add(desk, [0])
    decide(desk, CHILL)
    desk.note(first(desk), "a room")
    teams.rename_curator(desk, "lead", "ann")
    assert desk.curator == "ann" and desk.undo_label() == "rename lead to ann"
    decide(desk, ILLNESS)
    desk.note(first(desk), "a virus")
    now = desk.mention_state(first(desk))
    assert (now.gold.concepts, now.notes) == (ILLNESS, {"ann": "a virus"})
    for _ in range(3):
        desk.undo()
    assert desk.mention_state(first(desk)).notes == {"lead": "a room"}


def test_importing_a_renamed_curators_file_again_revives_no_cleared_answer(desk):
    import_documents(desk, [labelled(0, CHILL)], "one", curator="b")
    desk.curator = "b"
    desk.retract(first(desk))
    teams.rename_curator(desk, "b", "ann")
    again = import_documents(desk, [labelled(0, CHILL)], "one", curator="ann")
    assert (gold(desk), again.decisions, again.overruled_decisions) == ({}, 0, 1)


@pytest.mark.parametrize("step", ["reassign", "split", "opinion"])
def test_a_later_part_holds_no_colleagues_answer_and_no_old_guideline(desk, shared, tmp_path, step):
    desk.set_guideline("", "A discarded rule.")
    desk.set_guideline("", "The present rule.")
    with Desk.open(shared[0].path) as own:
        secret = own.define_concept("Secret sense", "A secret definition.")
        own.add_sense("cold", secret.id)
        own.set_entity_type(first(own), "SecretType")
        decide(own, [secret.id])
    merge(desk, shared[0].path)
    if step == "opinion":
        answer(desk, shared[1])
        (part,) = teams.second_opinion(desk, ["d"], tmp_path / "later").parts
    elif step == "split":
        own_part, part = split(desk, ["b", "c"], tmp_path / "later")
        assert b"Secret sense" in own_part.path.read_bytes()
    else:
        (part,) = teams.reassign(desk, "c", ["d"], tmp_path / "later").parts
    sent = part.path.read_bytes()
    assert b"present rule" in sent and not any(
        w in sent for w in (b"discarded", b"Secret", secret.id.encode())
    )
    answer(desk, part)
    assert desk.lists.guidelines() == {("", ""): "The present rule."}
    decide(desk, [secret.id], how="adjudicated")
    add(desk, [2])
    (last,) = split(desk, ["e"], tmp_path / "last")
    assert secret.id in next(m for m in served(last) if m.document == document(2)).candidates


def test_a_split_says_what_it_takes_from_parts_that_are_out(desk, shared, tmp_path):
    add(desk, [2])
    (part,) = split(desk, ["d"], tmp_path / "later")
    assert (part.mentions, part.dealt_before) == (9, 6) and part.summary.endswith("earlier part: 6")


def test_a_second_opinion_is_blind_to_the_answers_and_to_a_searched_sense(desk, shared, tmp_path):
    with Desk.open(shared[0].path) as own:
        curating.decide(own, Choice(first(own), (BONE,)), found=[own.concept(BONE)])
        own.note(first(own), "surely a bone")
        decide(own, CHILL, 1)
        own.resize(first(own, 1), (0, 8))
    for part in shared:
        answer(desk, part)
    with pytest.raises(DeskError, match="2 cases that all those named have answered"):
        teams.second_opinion(desk, ["b"], tmp_path / "opinions")
    unasked, part = teams.second_opinion(desk, ["b", "d"], tmp_path / "opinions").parts
    assert not unasked.mentions and [m.spans for m in served(part)] == [((4, 8),)] * 2
    assert BONE.encode() not in part.path.read_bytes() and b"surely" not in part.path.read_bytes()
    assert state(desk) == "waiting" and counts(desk, "waiting")["d"] == (2,)
    assert counts(desk, "disputed")["b"] == (2,)
    with pytest.raises(DeskError, match="1 case in which an answer is still to come"):
        teams.second_opinion(desk, ["e"], tmp_path / "more")
    answer(desk, part)
    assert state(desk) == "disputed" and len(desk.mention_state(first(desk)).answers) == 3
    assert counts(desk, "compared", "gold_agreement")["d"] == (0, None)  # the disputes were there before them
    assert reviewing.agreement(desk).pairs.keys() == {("b", "c")}
    decide(desk, (BONE,), how="adjudicated")
    assert BONE in desk.lists.senses(desk.mentions(document(0))[1]) and counts(desk, "waiting")["d"] == (0,)


def test_a_searched_sense_is_kept_from_a_curator_who_is_awaited_in_the_same_file(desk, shared):
    desk.curator = "b"
    curating.decide(desk, Choice(first(desk), (BONE,)), found=[desk.concept(BONE)])
    desk.curator = "c"
    assert BONE not in desk.lists.senses(first(desk))


def test_an_imported_corpus_is_annotated_again_and_compared(desk, tmp_path):
    corpus = [labelled(0, (BONE,)), *(labelled(number, CHILL) for number in (1, 2, 3, 4))]
    import_documents(desk, corpus, "corpus", as_gold=True)
    set_highlights(desk, wanted=["gout"])
    (part,) = teams.reannotate(desk, ["b"], tmp_path / "check").parts
    assert len(gold(desk)) == 5 and counts(desk, "assigned", "waiting") == {"b": (5, 5)}
    assert BONE.encode() not in part.path.read_bytes()
    with Desk.open(part.path) as own:
        assert own.is_blind(first(own))
        for number, concepts in enumerate((CHILL, CHILL, CHILL, "unsure", CHILL)):
            decide(own, concepts, number)
        own.resize(first(own, 2), (4, 15))
        own.decide(Choice(added := own.add_mention(document(4), (21, 25)), CHILL))
    merge(desk, part.path)
    assert [state(desk, number) for number in range(5)] == ["disputed", "gold", "disputed", "gold", "gold"]
    assert desk.mention_state(added).status == "disputed"
    assert counts(desk, "compared", "gold_agreement") == {"b": (5, 0.4)}
    decide(desk, CHILL, 0, how="adjudicated")
    desk.decide(Choice(added, CHILL), "adjudicated")
    assert teams.team_status(desk).second_annotations == [
        teams.SecondAnnotation("b", 4, 2, 1, 1, 1, 0.5, pytest.approx(-1 / 7))
    ]
    assert desk.mention_state(added).status == "gold"


def test_nobody_gets_their_own_gold_or_the_sense_that_was_searched_for_it(desk, tmp_path):
    add(desk, [0])
    curating.decide(desk, Choice(first(desk), (BONE,)), found=[desk.concept(BONE)])
    with pytest.raises(DeskError, match="no gold to hand out"):
        teams.reannotate(desk, ["lead"], tmp_path / "check")
    own, other = teams.reannotate(desk, ["lead", "b"], tmp_path / "check").parts
    assert (own.mentions, other.mentions) == (0, 1) and BONE.encode() not in other.path.read_bytes()
    (heir,) = teams.reassign(desk, "b", ["c"], tmp_path / "again").parts
    assert BONE.encode() not in heir.path.read_bytes() and state(desk) == "gold"
    answer(desk, heir)
    assert [(each.curator, each.other_concept) for each in teams.team_status(desk).second_annotations] == [
        ("c", 1)
    ]


def test_a_document_with_nothing_found_is_finished_when_all_have_read_it(desk, tmp_path):
    set_highlights(desk, every_concept=True)
    (empty,) = texts(desk, "It was so.")
    parts = split(desk, ["b", "c"], tmp_path / "parts", overlap=1)
    for part, unread in zip(parts, (["c"], []), strict=True):
        assert not desk.document_state(empty).finished
        with Desk.open(part.path) as own:
            own.refresh()
            assert own.settings.highlights == desk.settings.highlights and not part_status(own).done
            curating.confirm_document(own, own.document_state(empty), {})
            assert part_status(own).done
        merge(desk, part.path)
        assert [name for name, (count,) in counts(desk, "unread").items() if count] == unread
    assert desk.lists.documents()[0].finished


@pytest.mark.parametrize("scope", [{"wanted": ["cough"]}, {"every_concept": True}])
def test_a_shared_document_is_finished_when_all_have_answered_its_scope(desk, tmp_path, scope):
    set_highlights(desk, **scope)
    (text,) = texts(desk, "A cold with cough.")
    for part in split(desk, ["b", "c"], tmp_path / "parts", overlap=1):
        assert [m.spans for m in served(part)] == [m.spans for m in desk.mentions(text)]
        assert not desk.document_state(text).finished
        answer(desk, part, (COUGH,))
    assert desk.document_state(text).finished


def test_proposals_go_into_parts_with_their_concepts(desk, tmp_path):
    (tagged := tmp_path / "tagger.pubtator").write_text(
        f"7|t|It was so.\n7|a|\n7\t7\t9\tso\tFinding\t{COUGH}\n"
    )
    import_files(desk, tagged, as_proposals=True)
    for part in split(desk, ["b", "c"], tmp_path / "parts", overlap=1):
        assert [(m.text, m.origin, COUGH in m.candidates) for m in served(part)] == [("so", "proposed", True)]
        assert gold(desk) == {}
        answer(desk, part, (COUGH,))
    assert gold(desk) == {("7", 7): (COUGH,)} and desk.lists.documents()[0].finished


def test_a_blind_split_ranks_only_a_sample(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_desk.desk.teams.dealing._BLIND_SAMPLE", 4)
    add(desk, range(5))
    (part,) = split(desk, ["b"], tmp_path / "parts", blind_share=1)
    assert (part.mentions, len(desk.withheld)) == (15, 4)


def test_the_team_commands(cli, desk, shared, tmp_path):
    answer(desk, shared[0])
    assert cli("team", "rename", desk.path, "c", "ann")[1] == "The work of c is now under ann.\n"
    assert (
        "6 mentions in 2 documents, for d"
        in cli("team", "reassign", desk.path, tmp_path / "2", "ann", "d")[1]
    )
    rows = [json.loads(line) for line in cli("team", "status", desk.path, "--json")[1].splitlines()]
    assert [(row["curator"], row["answered"], row["waiting"]) for row in rows] == [
        ("ann", 0, 0),
        ("b", 6, 0),
        ("d", 0, 6),
    ]
    code, _, message = cli("team", "second-opinion", desk.path, tmp_path / "3", "e")
    assert code == 1 and "no disputes" in message
    assert cli("team", "release", desk.path, "d")[0] == 0
    assert "3 mentions" in cli("team", "reannotate", desk.path, tmp_path / "3", "e", "--share", 0.5)[1]
    assert "No second annotation" in cli("team", "compare", desk.path)[2]


def test_a_lone_answer_is_counted_in_numbers(desk):
    add(desk, [0])
    decide(desk, CHILL, 0)
    assert json.dumps(counts(desk, "assigned", "answered", "disputed")) == '{"lead": [0, 1, 0]}'
