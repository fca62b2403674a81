"""The lead's updates reach parts that are out, whose curators have no vocabulary."""

import gzip
import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, document, first, marked, mention, texts
from wsd_desk.desk import Choice, Desk, Ranker, curating, mending, projects, teams
from wsd_desk.desk.highlights import add_term, set_highlights
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError


@pytest.fixture
def parts(desk, tmp_path):
    """Both curators have both documents."""
    add(desk, range(2))
    desk.configure(columns=("mrd",), suggestion="mrd")
    desk.set_guideline("", "Read it all.\nThen decide.")
    return [part.path for part in split(desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1)]


@contextmanager
def bare(path):
    """Open a part on a computer with nothing installed."""
    with patch.dict(os.environ, WSD_DESK_HOME=str(path.parent / "home")), Desk.open(path) as own:
        own.refresh()
        assert own.lacks_vocabulary
        yield own


def update(desk, name="update", **options):
    return teams.write_update(desk, desk.path.with_name(f"{name}.wsdu"), **options)


def text_of(written):
    return gzip.decompress(written.path.read_bytes()).decode()


def senses(own, each):
    return [sense.concept.name for sense in curating.senses_of(own, each)]


def test_a_new_term_is_decided_without_the_vocabulary_and_comes_back_as_gold(desk, parts):
    store = desk.define_concept("Store room", "Where things are kept.")
    add_term(desk, "room", [store.id, *CHILL])
    desk.set_guideline("", "Read it all.\nThen decide, slowly.")
    written = update(desk)
    assert (written.mentions, written.curators) == (2, ("curator-b", "curator-c"))
    assert "spread" not in text_of(written) and 'Then decide."' not in text_of(written)
    for part in parts:
        with bare(part) as own:
            said = "\n".join(merge(own, written.path).lines())
            assert "2 new mentions" in said and "guidelines: The whole project" in said and "“room”" in said
            room = mention(own, document(0), "room")
            assert senses(own, room) == ["Store room", "Cold Temperature"]
            assert Ranker(own).rank([room])[0].scores.keys() == set(room.candidates)
            own.decide(Choice(room, store.id))
        merged = merge(desk, part)
        assert merged.guidelines == [] and projects.check(part) == []
        assert desk.lists.tally("room") == {"waiting" if part == parts[0] else "gold": 1, "open": 1}
    assert desk.lists.guidelines() == {("", ""): "Read it all.\nThen decide, slowly."}


def test_updates_may_be_missed_repeated_reordered_and_undone(desk, parts):
    add_term(desk, "room", CHILL)
    desk.set_guideline("", "Second.")
    early = update(desk, "early")
    desk.set_guideline("", "Third.")
    late = update(desk, "late")
    assert late.mentions == 0
    with bare(parts[0]) as own:
        assert teams.apply_update(own, late.path).mentions == 2
        last = own.project.last_entry()
        assert "nothing new" in teams.apply_update(own, late.path).lines()[0]
        assert teams.apply_update(own, early.path).outdated and own.project.last_entry() == last
        assert own.lists.guidelines() == {("", ""): "Third."}
        own.undo()
        assert "room" not in marked(own, document(0)) and "Read it all" in own.lists.guidelines()["", ""]
        assert teams.apply_update(own, early.path).mentions == 2


def test_the_scope_narrows_and_widens_but_an_answer_stays(desk, parts):
    desk.ignore_term("cold")
    assert update(desk, "narrow").withdrawn == 4
    set_highlights(desk, ignored=(), every_concept=True)
    wide = update(desk, "wide")
    with bare(parts[0]) as own:
        decide(own, CHILL)
        assert teams.apply_update(own, desk.path.with_name("narrow.wsdu")).withdrawn == 3
        assert marked(own, document(0)) == ["cold", "culture"] and marked(own, document(1)) == ["culture"]
        assert "The scope is now every concept." in teams.apply_update(own, wide.path).changes
        there = marked(own, document(1))
    assert there == marked(desk, document(1)) and there.count("cold") == 2


def test_a_withdrawn_mention_that_a_colleague_had_answered_comes_back_with_the_next_update(desk, parts):
    with bare(parts[0]) as own:
        decide(own, CHILL)
    desk.ignore_term("cold")
    add(desk, [2], "later")
    narrow = update(desk, "narrow")
    merge(desk, parts[0])
    written = update(desk)
    assert (narrow.unassigned, written.mentions, written.withdrawn) == (1, 1, 0)
    with bare(parts[1]) as own:
        merge(own, [narrow.path, written.path])
        decide(own, CHILL)
    merge(desk, parts[1])
    assert desk.lists.tally("cold") == {"gold": 1}


def test_hidden_merged_and_edited_senses_arrive_with_fresh_scores(desk, parts):
    local = desk.define_concept("Aloofness")
    mending.merge_senses(desk, "cold", ILLNESS[0], local.id)
    update(desk, "first")
    mending.edit_concept(desk, local.id, name="Coldness of manner")
    written = update(desk)
    expected = senses(desk, first(desk))
    with bare(parts[0]) as own:
        said = teams.apply_update(own, desk.path.with_name("first.wsdu")).changes
        assert "Senses merged: Common Cold into Aloofness for “cold”." in said
        assert "Local concepts edited: Coldness of manner." in teams.apply_update(own, written.path).changes
        assert senses(own, first(own)) == expected and "Common Cold" not in expected
        assert local.id in Ranker(own).rank([own.candidates.completed(first(own))])[0].scores


def test_a_colleagues_answer_is_held_back_until_all_have_answered(desk, parts):
    with bare(parts[0]) as own:
        secret = own.define_concept("Secret sense")
        own.add_sense("cold", secret.id)
        own.set_guideline("cold", "A secret rule.", secret.id)
        for each in own.mentions(document(0))[:2]:
            own.decide(Choice(each, secret.id))
        own.note(first(own), "A secret note.")
        own.decide(Choice(own.add_mention(document(0), (9, 15)), secret.id))
    merge(desk, parts[0])
    written = update(desk)
    assert "secret" not in text_of(written).lower() and secret.id not in text_of(written)
    assert "Secret sense" in written.held and "9-15" not in text_of(written)
    assert "Secret sense" in text_of(update(desk, "forced", hold_back=False))
    desk.decide(
        [Choice(m, secret.id) for m in desk.mentions(document(0)) if m.text != "culture"], "adjudicated"
    )
    later = update(desk, "later")
    with bare(parts[1]) as own:
        teams.apply_update(own, later.path)
        assert "Secret sense" in senses(own, first(own, 1)) and own.lists.tally() == {"open": 6}


def test_a_colleagues_term_goes_on_without_their_answer_or_entity_type(desk, parts):
    with bare(parts[0]) as own:
        room = own.add_mention(document(0), (26, 30))
        own.set_entity_type(room, "Secret type")
        own.decide(Choice(room, CHILL))
        add_term(own, "room", CHILL)
    merge(desk, parts[0])
    written = update(desk)
    assert "Secret" not in text_of(written) and written.held == ("Cold Temperature for “room”",)
    with bare(parts[1]) as own:
        assert teams.apply_update(own, written.path).mentions == 2
        assert CHILL[0] not in mention(own, document(0), "room").candidates


def test_a_sense_that_gold_gave_a_term_is_lent_to_the_part(desk, parts):
    culture = mention(desk, document(0), "culture")
    desk.decide(Choice(culture, CHILL), "adjudicated")
    written = update(desk)
    with bare(parts[0]) as own:
        assert teams.apply_update(own, written.path).changes == [
            "New senses: Cold Temperature for “culture”."
        ]
        assert "Cold Temperature" in senses(own, mention(own, document(1), "culture"))
    merge(desk, parts[0])
    assert desk.finder.senses == {}


def test_gold_that_is_out_for_a_second_annotation_is_not_given_away(desk, tmp_path):
    add(desk, range(2))
    culture = mention(desk, document(0), "culture")
    curating.decide(desk, Choice(culture, CHILL), found=[desk.concept(CHILL[0])])
    teams.reannotate(desk, ["curator-b"], tmp_path / "again")
    assert CHILL[0] not in text_of(update(desk))


def test_a_blind_mention_gets_no_scores_and_its_suggestion_stays_with_the_lead(desk, tmp_path):
    add(desk, [0])
    desk.configure(columns=(), suggestion="mrd")
    (part,) = split(desk, ["curator-b"], tmp_path / "parts", blind_share=1)
    add_term(desk, "room", CHILL)
    written = update(desk)
    assert [each["rankings"] for each in json.loads(text_of(written))["documents"].values()] == [{}]
    with bare(part.path) as own:
        teams.apply_update(own, written.path)
        own.decide(Choice(mention(own, document(0), "room"), CHILL))
    merge(desk, part.path)
    assert [(a.decision.how, a.decision.suggested) for a in desk.gold("room")] == [("blind", CHILL[0])]


def test_new_mentions_follow_reassigning_and_renaming(desk, parts, tmp_path):
    teams.rename_curator(desk, "curator-b", "curator-e")
    teams.reassign(desk, "curator-c", ["curator-d"], tmp_path / "more")
    add_term(desk, "room", CHILL)
    written, counts = update(desk), []
    for part in (*parts, *(tmp_path / "more").iterdir()):
        with bare(part) as own:
            counts.append(teams.apply_update(own, written.path).mentions)
    assert counts == [2, 0, 2]


def test_what_an_update_is_not_for_refuses_it(desk, parts, tmp_path, cli):
    written = update(desk)
    with another(desk, "other.wsd", "lead") as other:
        add(other, range(2))
        with pytest.raises(DeskError, match="no parts out"):
            update(other, "none")
        (stranger,) = split(other, ["curator-b"], tmp_path / "others")
    assert "was split from another project" in cli("merge", stranger.path, written.path)[2]
    assert "is no curator's part" in cli("merge", desk.path, written.path)[2]
    assert "merge the update" in cli("update", parts[0], tmp_path / "x.wsdu")[2]
    assert "is no update" in cli("update", desk.path, parts[0], "--overwrite")[2]
    assert not (tmp_path / "none.wsdu").exists()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"[]",
        lambda data: gzip.decompress(data).replace(b'["guideline"', b'["setting"'),
        lambda data: gzip.decompress(data).replace(b'"26-30"', b'"26-3000"'),
        lambda data: gzip.decompress(data).replace(b'"origin":', b'"other":'),
    ],
)
def test_a_damaged_update_changes_nothing(desk, parts, cli, spoil):
    add_term(desk, "room", CHILL)
    path = update(desk).path
    path.write_bytes(spoil(path.read_bytes()))
    code, _, said = cli("merge", parts[0], path)
    with Desk.open(parts[0]) as own:
        assert code == 1 and path.name in said and own.undo_label() is None and not own.finder.terms


def test_a_bare_part_offers_what_it_knows_for_a_new_span_and_leaves_the_scope_to_the_lead(desk, tmp_path):
    (text,) = texts(desk, "A cold spread. Common colds are no fun.")
    (part,) = split(desk, ["curator-b"], tmp_path / "parts", blind_share=1)
    with bare(part.path) as own:
        assert own.add_mention(text, (15, 27)).candidates == ILLNESS
        assert "2 mentions to go" in teams.part_status(own).next_step
        for change in (
            lambda: own.ignore_term("cold"),
            lambda: set_highlights(own, every_concept=True),
            lambda: own.set_guideline("", "Mine."),
        ):
            with pytest.raises(DeskError, match="Only the lead"):
                change()


@pytest.mark.parametrize(("content", "why"), [(b"%PDF-1.7 rules", "not plain text"), (b" \n", "empty")])
def test_a_guideline_comes_from_a_text_file_and_from_no_other(desk, tmp_path, cli, content, why):
    (file := tmp_path / "rules.txt").write_text("One.\n\nTwo.\n")
    cli("guideline", desk.path, "--file", file)
    file.write_bytes(content)
    assert why in cli("guideline", desk.path, "--file", file)[2]
    assert cli("guideline", desk.path, "--full")[1] == "== The whole project ==\nOne.\n\nTwo.\n\n"


@pytest.mark.filterwarnings("ignore:.*older format")
def test_a_part_of_format_1_takes_its_leads_update(world_home, tmp_path):
    fixtures = Path(__file__).parents[1] / "fixtures"
    with Desk.open(shutil.copy(fixtures / "format-1.wsd", tmp_path), "lead") as lead:
        lead.set_guideline("", "New rules.")
        written = update(lead)
    with Desk.open(shutil.copy(fixtures / "format-1-part.wsd", tmp_path)) as own:
        teams.apply_update(own, written.path)
        assert own.lists.guidelines()["", ""] == "New rules."
