import json
import shutil
from contextlib import ExitStack

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, document, first, gold, state
from wsd_desk.desk import Desk, projects, queues, sampling
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.merging import merge
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.project import store

TEAM = ["curator-b", "curator-c"]


@pytest.fixture
def parts(desk, tmp_path):
    add(desk, range(10))
    return split(desk, TEAM, tmp_path / "parts", overlap=0.4)


def answer_all(part, concepts):
    with Desk.open(part.path, part.curator) as own:
        own.refresh()
        own.decide([Choice(mention, concepts) for mention in own.lists.term_mentions("cold")])


def test_parts_overlap_as_asked_and_hold_no_answers(desk, tmp_path):
    add(desk, range(10))
    for number in range(10):
        decide(desk, ILLNESS, number)
    with ExitStack() as stack:
        desks = [
            stack.enter_context(Desk.open(p.path)) for p in split(desk, TEAM, tmp_path / "parts", overlap=0.4)
        ]
        for own in desks:
            own.refresh()
            assert own.lists.tally() == {"open": 14} and own.undo_label() is None
            assert b'curator-a"' not in own.path.read_bytes() and projects.check(own.path) == []
        one, two = ({row.id for row in own.lists.documents()} for own in desks)
    assert (len(one & two), len(one | two), len(gold(desk))) == (4, 10, 10)


def test_a_shared_mention_is_gold_only_when_all_have_answered(desk, parts):
    answer_all(parts[0], CHILL)
    answer_all(parts[1], CHILL)
    merge(desk, [parts[0].path])
    assert desk.lists.tally("cold") == {"gold": 6, "waiting": 8, "open": 6}
    merge(desk, [parts[1].path])
    assert desk.lists.tally("cold") == {"gold": 20} and len(desk.lists.imports()) == 1


def test_neither_order_nor_clocks_nor_repeats_change_a_merge(desk, parts, monkeypatch):
    answer_all(parts[0], ILLNESS)
    monkeypatch.setattr(store, "now", lambda: "1999-01-01T00:00:00+00:00")
    answer_all(parts[0], CHILL)
    answer_all(parts[1], ILLNESS)
    shutil.copy(desk.path, twin_path := desk.path.with_name("twin.wsd"))
    merge(desk, [part.path for part in parts])
    with Desk.open(twin_path) as twin:
        for part in (parts[1], parts[0], parts[1]):
            lines = merge(twin, [part.path]).lines()
        assert list(twin.lists.answered()) == list(desk.lists.answered()) and lines[0].startswith(
            "Nothing to merge"
        )
    assert desk.lists.tally("cold") == {"gold": 12, "disputed": 8}


def test_a_merge_is_backed_up_undone_and_made_again(desk, parts):
    answer_all(parts[0], CHILL)
    merge(desk, [parts[0].path])
    merged = gold(desk)
    desk.undo()
    assert gold(desk) == {} and projects.backups(desk.path)[0].reason == "merge"
    merge(desk, [parts[0].path])
    assert gold(desk) == merged != {}


def test_a_curators_undo_travels_but_their_removals_do_not(desk):
    add(desk, [0, 1])
    with another(desk, "other.wsd", "curator-b") as other:
        add(other, [0, 1, 2])
        decide(other, CHILL)
        merge(desk, [other.path])
        assert gold(desk) == {("100", 4): CHILL}
        other.undo()
        other.remove_document(document(1))
        merge(desk, [other.path])
    assert gold(desk) == {} and len(desk.lists.documents()) == 3


def test_one_curators_two_copies_that_differ_are_a_dispute_which_they_can_end(desk):
    add(desk, [0])
    with another(desk, "laptop.wsd", "curator-a") as laptop:
        add(laptop, [0])
        decide(laptop, CHILL)
    decide(desk, ILLNESS)
    merge(desk, [laptop.path])
    assert state(desk) == "disputed"
    decide(desk, CHILL)
    assert state(desk) == "gold"


@pytest.mark.parametrize("blind", [0.0, 1.0])
def test_a_part_works_where_the_vocabulary_is_missing(desk, tmp_path, monkeypatch, blind):
    add(desk, [0])
    desk.set_guideline("cold", "Rooms are never ill.")
    expected = Ranker(desk).rank([first(desk)], "mrd")[0].scores
    (part,) = split(desk, ["../curator-b"], tmp_path / "parts", blind_share=blind)
    monkeypatch.setenv("WSD_DESK_HOME", str(tmp_path / "elsewhere"))
    with Desk.open(part.path, part.curator) as own:
        assert part.path.parent == tmp_path / "parts" and own.warnings() and own.lists.guidelines()
        assert own.concept(CHILL[0]).name == "Cold Temperature"
        assert Ranker(own).rank([first(own)], "mrd")[0].scores == ({} if blind else expected) and expected
        decide(own, CHILL)
        assert next(own.gold()).decision.names == ("Cold Temperature",)


def test_splitting_again_hands_unanswered_mentions_over(desk, parts, tmp_path):
    (part,) = split(desk, ["curator-d"], tmp_path / "again")
    answer_all(part, CHILL)
    merge(desk, [part.path])
    assert desk.lists.tally("cold") == {"gold": 20}


def test_a_plan_limits_what_is_shared_out(desk, tmp_path):
    add(desk, range(10))
    sampling.set_plan(desk, sampling.Plan(["cold"], 4))
    planned = queues.upcoming(desk, "plan", None, 10)
    (part,) = split(desk, ["curator-b"], tmp_path / "parts")
    with Desk.open(part.path) as own:
        own.refresh()
        assert set(own.lists.term_mentions("cold")) == set(planned) and own.lists.tally().total() == 4


def test_a_bad_split_writes_nothing(desk, tmp_path):
    add(desk, [0])
    with pytest.raises(DeskError, match="name of their own"):
        split(desk, ["b", "B"], tmp_path / "parts")
    assert not (tmp_path / "parts").exists()


def test_the_team_commands(cli, desk, tmp_path):
    add(desk, range(4))
    assert json.loads(cli("agreement", desk.path, "--json")[1])["cohen_kappa"] is None
    assert "No shared mentions" in cli("agreement", desk.path)[1]
    assert cli("split", desk.path, tmp_path / "parts", *TEAM, "--overlap", 1)[0] == 0
    files = sorted((tmp_path / "parts").iterdir())
    for file, curator, digits in zip(files, TEAM, ("1122", "1112"), strict=True):
        for number, digit in enumerate(digits):
            assert cli("mention", "decide", file, f"{100 + number}:4-8", digit, "--curator", curator)[0] == 0
    assert "disputed: 1" in cli("merge", desk.path, *files)[1]
    figures = json.loads(cli("agreement", desk.path, "--json")[1])
    assert (figures["mentions"], figures["observed"], figures["cohen_kappa"]) == (4, 0.75, 0.5)
    assert (
        cli("mention", "list", desk.path, "--queue", "disputed")[1]
        .splitlines()[1]
        .startswith("102:4-8\tdisputed")
    )
    cli("mention", "decide", desk.path, "102:4-8", "2", "--curator", "lead", "--adjudicate")
    assert len(gold(desk)) == 4
    assert "unknown" in cli("blind-report", desk.path)[1]


@pytest.mark.parametrize("asked", [False, True])
def test_umls_definitions_can_be_kept_back(desk, tmp_path, asked):
    add(desk, [0])
    (part,) = split(desk, ["curator-b"], tmp_path / "parts", definitions=asked, blind_share=1)
    assert (desk.concept(CHILL[0]).definitions[0].text.encode() in part.path.read_bytes()) == asked


def test_a_part_cannot_be_split(desk, cli, tmp_path):
    add(desk, [0])
    (part,) = split(desk, ["curator-b"], tmp_path / "parts")
    code, _, said = cli("split", part.path, tmp_path / "again", "curator-c")
    assert code == 1 and "Only the lead" in said and not (tmp_path / "again").exists()
