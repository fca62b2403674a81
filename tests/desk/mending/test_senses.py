"""Hiding, merging and restoring senses, and editing local concepts."""

import json
import shutil

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, first, gold, marked, mention, texts
from tests.world import (
    BONE,
    CALCIUM,
    CALIFORNIA,
    CANCER,
    COLD_TEMPERATURE,
    COMMON_COLD,
    COUGH,
    MYELIN,
    VALVE,
    write_rrf,
)
from wsd_desk.desk import Desk, curating, mending, projects, sampling
from wsd_desk.desk.annotating import Annotator
from wsd_desk.desk.concepts import search_concepts
from wsd_desk.desk.desk import Choice, Topic
from wsd_desk.desk.highlights import set_highlights, unmatched_terms
from wsd_desk.desk.merging import merge
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.releases import move_project
from wsd_desk.desk.splitting import split
from wsd_desk.desk.vocabularies import import_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

TUMOUR = "A malignant tumour was staged by biopsy, and CA was treated by surgery and radiation."


@pytest.fixture
def ca(desk):
    """Five mentions of `CA`, whose senses are calcium, cancer and California."""
    documents = texts(desk, *(f"{TUMOUR} Trial {number}." for number in range(5)))
    return [mention(desk, each, "CA") for each in documents]


def digits(desk, of):
    """A mention's digits, which must not depend on whether it comes with all that is on offer."""
    desk.refresh()
    fresh = mention(desk, of.document, of.text)
    found = desk.lists.digits(fresh)
    assert found == desk.lists.digits(desk.candidates.completed(fresh))
    return found


def test_a_hidden_sense_leaves_its_digit_unused_and_its_gold_standing(desk, ca):
    desk.decide(Choice(ca[0], CANCER))
    assert Ranker(desk).suggestion(ca[1]) == CANCER
    said = mending.hide_sense(desk, "CA", "2")
    assert said == "Cancer is hidden for “CA”. Digit 2 stays unused. Its gold (1) stays."
    assert digits(desk, ca[1]) == {CALCIUM: 1, CALIFORNIA: 3}
    assert Ranker(desk).suggestion(ca[1]) in (CALCIUM, CALIFORNIA)
    assert list(gold(desk).values()) == [(CANCER,)] and projects.check(desk.path) == []
    with pytest.raises(DeskError):
        curating.concepts_at(desk, ca[1], ["2"])
    desk.add_sense("CA", BONE)
    assert digits(desk, ca[1]) == {CALCIUM: 1, CALIFORNIA: 3, BONE: 4}
    mending.renumber_senses(desk, "CA")
    assert digits(desk, ca[1]) == {CALCIUM: 1, CALIFORNIA: 2, BONE: 3}
    for _ in range(3):
        desk.undo()
    assert digits(desk, ca[1]) == {CALCIUM: 1, CANCER: 2, CALIFORNIA: 3}


@pytest.mark.parametrize("hidden", [CALCIUM, BONE, VALVE, MYELIN, COUGH])
@pytest.mark.parametrize("term", ["CA", None])
def test_no_kind_of_sense_moves_another_when_it_is_hidden_or_restored(desk, ca, hidden, term):
    desk.add_sense("CA", BONE)
    desk.add_sense("CA", VALVE)
    desk.decide(Choice(ca[0], MYELIN))
    desk.decide(Choice(ca[1], COUGH))
    before = digits(desk, ca[2])
    mending.hide_sense(desk, term, hidden)
    after = digits(desk, ca[2])
    assert len(before) == 7 and after == {id_: digit for id_, digit in before.items() if id_ != hidden}
    assert {s.concept: s.number for s in mending.term_senses(desk, "CA")} == after | {hidden: 0}
    mending.restore_sense(desk, term, hidden)
    assert digits(desk, ca[2]) == before


def test_hiding_does_not_make_an_evaluation_easier(desk, ca):
    mending.hide_sense(desk, "CA", CALCIUM)
    desk.decide(Choice(mention(desk, ca[0].document, "CA"), CANCER))
    assert [answer.mention.candidates for answer in desk.gold()] == [(CALCIUM, CANCER, CALIFORNIA)]


def test_a_hidden_sense_is_no_near_match_either(desk):
    set_highlights(desk, every_concept=True)
    (document,) = texts(desk, "The cold air was warm.")
    added = desk.add_mention(document, (4, 12))
    assert COMMON_COLD in desk.lists.senses(added)
    mending.hide_sense(desk, None, COMMON_COLD)
    assert COMMON_COLD not in desk.lists.senses(added) and COLD_TEMPERATURE in desk.lists.senses(added)


def test_commands_with_a_project_do_not_suggest_a_hidden_sense(desk, ca, cli, tmp_path):
    new = Document(TUMOUR, "new")
    spans = AnnotatedDocument(new, (Answer(Mention(new, ca[0].spans, "", ()), Decision("none")),))

    def annotated():
        annotator = Annotator(desk=desk, threshold=0)
        both = (*annotator.mark([new]), *annotator.link([spans]))
        return [a.mention.candidates for each in both for a in each.answers if a.mention.text == "CA"]

    assert [CANCER in candidates for candidates in annotated()] == [True, True]
    assert cli("sense", "hide", desk.path, "CA", "MESH:D990006")[0] == 0
    desk.refresh()
    assert [CANCER in candidates for candidates in annotated()] == [False, False]
    (path := tmp_path / "new.txt").write_text(TUMOUR)
    (line,) = cli("suggest", path, "--project", desk.path, "--methods", "learned", "--json")[1].splitlines()
    assert set(json.loads(line)["scores"]["learned"]) == {CALCIUM, CALIFORNIA}


def test_a_merge_moves_the_gold_and_is_one_undo(desk, ca):
    desk.decide([Choice(ca[0], CALCIUM), Choice(ca[1], (CALCIUM, CALIFORNIA), "all"), Choice(ca[2], CANCER)])
    before = gold(desk)
    assert mending.merge_senses(desk, "CA", "1", "3").mentions == 2
    assert list(gold(desk).values()) == [(CALIFORNIA,), (CALIFORNIA,), (CANCER,)]
    assert {answer.decision.outcome for answer in desk.gold()} == {"any"}
    assert digits(desk, ca[3]) == {CANCER: 2, CALIFORNIA: 3}
    assert desk.undo().label == "merge Calcium into California"
    assert gold(desk) == before and len(digits(desk, ca[3])) == 3


def test_an_heir_that_was_no_sense_takes_the_digit_and_keeps_it(desk, ca):
    desk.decide(Choice(ca[0], CALCIUM))
    mending.merge_senses(desk, None, CALCIUM, BONE)
    assert digits(desk, ca[3]) == {BONE: 1, CANCER: 2, CALIFORNIA: 3}
    desk.add_sense("CA", VALVE)
    assert digits(desk, ca[3]) == {BONE: 1, CANCER: 2, CALIFORNIA: 3, VALVE: 4}
    with pytest.raises(DeskError, match="Restore it first"):
        mending.merge_senses(desk, "CA", BONE, CALCIUM)


def test_replacing_a_sense_that_only_gold_gave_moves_no_other(desk, ca):
    desk.decide(Choice(ca[0], BONE))
    desk.decide(Choice(ca[1], VALVE))
    mending.replace_concept(desk, BONE, CALCIUM)
    assert digits(desk, ca[3]) == {CALCIUM: 1, CANCER: 2, CALIFORNIA: 3, VALVE: 5}


def test_hidden_senses_go_into_parts_and_come_back(desk, ca, tmp_path):
    mending.hide_sense(desk, "CA", CALCIUM)
    (part,) = split(desk, ["curator-b"], tmp_path / "parts")
    with Desk.open(part.path) as own:
        assert digits(own, ca[0]) == {CANCER: 2, CALIFORNIA: 3}
        mending.hide_sense(own, "CA", CANCER)
        assert digits(own, ca[0]) == {CALIFORNIA: 3} and projects.check(own.path) == []
    merge(desk, [part.path])
    assert digits(desk, ca[0]) == {CALIFORNIA: 3}
    desk.undo()
    assert digits(desk, ca[0]) == {CANCER: 2, CALIFORNIA: 3}


def test_a_part_without_its_vocabulary_is_mended_too(desk, ca, tmp_path, home):
    desk.decide(Choice(ca[4], CANCER))
    (part,) = split(desk, ["curator-b"], tmp_path / "parts")
    desk.close()
    shutil.rmtree(home / "vocabularies")
    with Desk.open(part.path) as own:
        own.decide(Choice(mention(own, ca[0].document, "CA"), CALIFORNIA))
        own.refresh()
        assert "Digit 1 stays unused" in mending.hide_sense(own, "CA", "1")
        assert digits(own, ca[1]) == {CANCER: 2, CALIFORNIA: 3} and Ranker(own).suggestion(ca[1]) == CANCER
        assert mending.merge_senses(own, "CA", "3", "2").adjudicated == 0
        assert [(each.name, each.mentions) for each in mending.Catalogue(own).concepts()] == [("Cancer", 1)]
    with Desk.open(desk.path) as lead:
        lead.refresh()
        assert [each.id for each in mending.Catalogue(lead).concepts("canc")] == [CANCER]


def test_a_merged_id_that_the_vocabulary_lacks_can_be_restored(desk, ca):
    desk.decide(Choice(ca[0], "OMIM:1"))
    mending.merge_senses(desk, None, "OMIM:1", CANCER)
    mending.restore_sense(desk, None, "OMIM:1")
    assert mending.hidden_senses(desk) == []


def test_a_move_to_another_release_keeps_a_sense_hidden_and_flags_nothing(desk, ca, tmp_path):
    desk.decide(Choice(ca[0], CANCER))
    mending.hide_sense(desk, "CA", CALCIUM)
    import_vocabulary(write_rrf(tmp_path / "rrf"), "next")
    assert move_project(desk, "next").changes == () and digits(desk, ca[1]) == {CANCER: 2, CALIFORNIA: 3}


def test_files_that_merged_senses_in_opposite_ways_agree_in_any_order(desk):
    with another(desk, "b.wsd", "curator-b") as b, another(desk, "c.wsd", "curator-c") as c:
        for each, pair in ((b, (COMMON_COLD, COLD_TEMPERATURE)), (c, (COLD_TEMPERATURE, COMMON_COLD))):
            add(each, [0])
            mending.merge_senses(each, "cold", *pair)
        merge(desk, [c.path, b.path])
        merge(b, [c.path])
        assert digits(desk, first(desk)) == digits(b, first(b)) == {COMMON_COLD: 1}


def test_a_plan_wants_nothing_of_a_hidden_sense(desk):
    add(desk, range(4))
    sampling.set_plan(desk, sampling.Plan(["cold"], 2, "sense"))
    for number in range(3):
        decide(desk, ILLNESS, number)
    progress = sampling.PlanProgress(desk)
    assert sampling.progress_summary(progress.quotas()) == "2 of 4 gold mentions (50%); 0 of 1 term at quota."
    decide(desk, CHILL, 3)
    assert progress.quotas()[0].done == 3
    mending.hide_sense(desk, "cold", COLD_TEMPERATURE)
    assert (
        sampling.progress_summary(progress.quotas()) == "2 of 2 gold mentions (100%); 1 of 1 term at quota."
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("hide", "nonesuch", "1"), "has no term “nonesuch”"),
        (("hide", "", CALCIUM), "has no term “”"),
        (("hide", "CA", "7"), "“CA” has no sense 7"),
        (("hide", "CA", "calcium"), "“calcium” is no concept"),
        (("restore", "CA", "1"), "Calcium is not hidden for “CA”"),
        (("renumber", "CA"), "have no gap"),
        (("merge", "CA", "1", "1", "--curator", "a"), "cannot take its own place"),
    ],
)
def test_mistakes_are_named_and_change_nothing(desk, ca, cli, arguments, message):
    last = desk.project.last_entry()
    code, _, error = cli("sense", arguments[0], desk.path, *arguments[1:])
    assert (code, desk.project.last_entry()) == (1, last) and message in error


def test_an_edited_concept_is_found_by_its_synonyms_and_shown_by_its_new_name(desk, cli):
    one, two = texts(desk, "The cold lasted for decades.", "An iron curtain fell.")
    local = desk.define_concept("Cold Wra")
    desk.decide(Choice(mention(desk, one, "cold"), local.id))
    changes, ranker = [], Ranker(desk)
    assert ranker.knowledge.concept(local.id).types == ()
    desk.subscribe(changes.append)
    edited = mending.edit_concept(
        desk, local.id, name="Cold War", synonyms=["iron curtain"], semantic_type="idea or concept"
    )
    assert Topic.SETTINGS in changes[0].topics and [each.id for each in edited.types] == ["T078"]
    assert ranker.knowledge.concept(local.id) == edited == search_concepts(desk, "iron curtain")[0]
    assert [answer.decision.names for answer in desk.gold()] == [("Cold War",)]
    assert desk.lists.senses(mention(desk, two, "iron curtain"))[0] == local.id

    code, shown, _ = cli("concept", "edit", desk.path, local.id, "--drop-synonym", "iron curtain")
    desk.refresh()
    assert (code, marked(desk, two)) == (0, []) and "Idea or Concept" in shown and "curtain" not in shown
    assert cli("undo", desk.path)[0] == 0
    desk.refresh()
    assert marked(desk, two) == ["iron curtain"] and desk.undo().label == "edit “Cold War”"
    assert (desk.concept(local.id), marked(desk, two), projects.check(desk.path)) == (local, [], [])


def test_only_a_local_concept_can_be_edited_and_only_with_a_known_type(desk):
    local = desk.define_concept("Cold War")
    for concept, changes in ((CANCER, {}), (local.id, {"semantic_type": "war"}), (local.id, {"name": " "})):
        with pytest.raises(DeskError):
            mending.edit_concept(desk, concept, **changes)
    assert desk.undo_label() == "define “Cold War”"


def test_edits_made_apart_merge_alike_in_either_order(desk):
    local = desk.define_concept("Cold War")
    with another(desk, "b.wsd", "curator-b") as b:
        merge(b, [desk.path])
        mending.edit_concept(desk, local.id, name="One", synonyms=["iron curtain"])
        mending.edit_concept(b, local.id, name="Two", synonyms=["arms race"])
        merge(b, [desk.path])
        merge(desk, [b.path])
        assert unmatched_terms(desk) == []
        assert desk.concept(local.id) == b.concept(local.id) == b.defined[local.id]
    assert {"iron curtain", "arms race"} < {name.text for name in desk.concept(local.id).names}


def test_a_method_ranks_a_local_concept_by_what_it_has_been_given(desk):
    (text,) = texts(
        desk, "The cold between the superpowers brought missiles, spies and an arms race to Berlin."
    )
    local, ranker = desk.define_concept("Geopolitics"), Ranker(desk)
    desk.add_sense("cold", local.id)
    cold = mention(desk, text, "cold")
    before = ranker.rank([cold], "fused")[0].scores[local.id]
    mending.edit_concept(
        desk, local.id, definition="Rivalry of superpowers, with missiles and spies in Berlin."
    )
    assert ranker.rank([cold], "fused")[0].scores[local.id] > before
