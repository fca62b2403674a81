"""Gold is never silently overruled, revived, lost or left to one curator's word."""

import json
import sqlite3

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, document, first, gold, labelled, state
from tests.world import RHINOVIRUS
from wsd_desk.desk import Desk, projects, queues, reviewing
from wsd_desk.desk.desk import Choice, Outdated, Topic
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.project.batches import batch
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, SourceLabel

CORPUS = [labelled(number, CHILL, sources=(SourceLabel("Weather", CHILL[0]),)) for number in range(4)]


def import_gold(desk, corpus=CORPUS):
    return import_documents(desk, corpus, "corpus", as_gold=True)


def statuses(desk, number=0):
    return {
        spans[0]: s.status for spans, s in desk.document_state(document(number)).states.items() if s.stored
    }


@pytest.fixture
def team(desk, tmp_path):
    """Three curators' open parts, which all hold document 0."""
    add(desk, [0])
    parts = [Desk.open(part.path) for part in split(desk, ["a", "b", "c"], tmp_path / "parts", overlap=1)]
    yield parts
    for part in parts:
        part.close()


def gather(desk, parts):
    return merge(desk, [part.path for part in parts])


def test_importing_again_revives_nothing(desk):
    import_gold(desk)
    decide(desk, ILLNESS, 0)
    desk.remove_mention(first(desk, 1))
    widened = desk.resize(first(desk, 2), (0, 8))
    expected = {("100", 4): ILLNESS, ("102", 0): CHILL, ("103", 4): CHILL}
    assert gold(desk) == expected and widened.entity_type == "Weather"
    again = import_gold(desk)
    assert (again.decisions, again.known_decisions, again.overruled_decisions) == (0, 4, 3)
    assert gold(desk) == expected and len(desk.lists.imports()) == 1
    desk.remove_import(desk.lists.imports()[0].id)
    import_gold(desk)
    assert gold(desk) == expected and desk.document_state(document(2)).moved == {((4, 8),): ((0, 8),)}


@pytest.mark.parametrize("versions", [(CORPUS[:2], CORPUS), (CORPUS, CORPUS[:2])])
def test_an_annotation_stands_while_any_import_that_brought_it_does(desk, versions):
    for corpus in versions:
        import_gold(desk, corpus)
    removed = desk.remove_import(desk.lists.imports()[0].id)
    assert len(gold(desk)) == len(versions[1]) == 4 - removed.decisions


def test_a_later_version_that_differs_is_a_dispute(desk):
    import_gold(desk)
    assert import_gold(desk, [labelled(0, ILLNESS), labelled(1, CHILL, ((0, 8),))]).disputes == 3
    assert statuses(desk, 1) == {(0, 8): "disputed", (4, 8): "disputed"}
    desk.remove_import(desk.lists.imports()[0].id)
    assert gold(desk) == {("100", 4): ILLNESS, ("101", 0): CHILL}


def test_a_correction_survives_a_merge_with_the_same_gold_in_either_direction(desk):
    import_gold(desk)
    with Desk.create(desk.path.with_name("other.wsd"), "curator-b") as other:  # on another vocabulary, too
        import_gold(other)
        decide(other, ILLNESS)
        other.remove_mention(first(other, 1))
        assert merge(desk, [other.path]).decisions == 2 and merge(other, [desk.path]).decisions == 0
        assert gold(desk) == gold(other) == {("100", 4): ILLNESS, ("102", 4): CHILL, ("103", 4): CHILL}


@pytest.mark.parametrize("names", [("a", "b"), ("", "")])
@pytest.mark.parametrize("theirs", [None, (4, 6), (4, 15)])
def test_a_resize_against_a_removal_or_another_resize_is_one_dispute(desk, names, theirs):
    import_gold(desk)
    with another(desk, "other.wsd", names[1]) as other:
        import_gold(other)
        other.resize(first(other), theirs) if theirs else other.remove_mention(first(other))
    desk.curator = names[0]
    ours = desk.resize(first(desk), (6, 8))
    merge(desk, [other.path])
    assert statuses(desk) == dict.fromkeys(filter(None, [(4, 8), (6, 8), theirs]), "disputed")
    desk.curator = "lead"
    desk.decide(Choice(ours, CHILL, seen=desk.mention_state(ours)), "adjudicated")
    assert statuses(desk) == {(6, 8): "gold"}


def test_a_later_version_does_not_bring_a_removed_mention_back_under_a_wider_span(desk):
    import_gold(desk, [*CORPUS, labelled(1, CHILL, ((0, 8),))])
    for number in (0, 1):
        desk.remove_mention(desk.document_state(document(number)).states[(4, 8),].mention)
    import_gold(desk, [labelled(0, CHILL, ((0, 8),)), labelled(1, CHILL, ((0, 8),))])
    assert statuses(desk) == {(0, 8): "disputed", (4, 8): "disputed"} and statuses(desk, 1) == {
        (0, 8): "gold"
    }
    desk.remove_mention(first(desk), adjudicate=True)
    assert statuses(desk) == {}


def test_ordinary_work_beside_imported_gold_is_no_dispute(desk):
    add(desk, [0, 1])
    desk.remove_mention(first(desk, 1))
    import_gold(desk, [labelled(number, CHILL, ((0, 15),)) for number in (0, 1)])
    nested = desk.resize(desk.add_mention(document(0), (4, 6)), (4, 8))
    assert desk.lists.tally()["disputed"] == 0
    desk.decide(Choice(nested, ILLNESS))
    assert gold(desk) == {("100", 0): CHILL, ("100", 4): ILLNESS, ("101", 0): CHILL}


def test_a_change_under_no_name_never_disputes_or_adjudicates(desk):
    add(desk, [0, 1])
    decide(desk, CHILL)
    desk.curator = ""
    for number, adjudicate in ((0, False), (1, True)):
        with pytest.raises(DeskError, match="curator's name"):
            desk.resize(first(desk, number), (0, 8), adjudicate=adjudicate)


def test_gold_from_before_a_split_stays_gold_when_the_lead_resizes_it(desk, tmp_path):
    import_gold(desk)
    split(desk, ["a", "b"], tmp_path / "parts", overlap=1)
    desk.resize(desk.resize(first(desk), (0, 8)), (0, 15))
    assert statuses(desk) == {(0, 15): "gold"}


def test_removing_and_adding_agrees_with_resizing_and_only_removing_does_not(desk, team):
    for part in team[:2]:
        part.decide(Choice(part.resize(first(part), (0, 8)), CHILL))
    team[2].remove_mention(first(team[2]))
    gather(desk, team)
    assert state(desk) == "disputed" and reviewing.agreement(desk).pairs["a", "c"].observed == 0
    team[2].decide(Choice(team[2].add_mention(document(0), (0, 8)), CHILL))
    gather(desk, team)
    assert statuses(desk) == {(0, 8): "gold"} and reviewing.agreement(desk).overall.observed == 1


def test_an_adjudication_is_gold_beside_a_mention_that_waits(desk, team):
    team[0].decide(Choice(team[0].add_mention(document(0), (6, 15)), CHILL))
    gather(desk, team)
    desk.decide(Choice(team[1].mentions(document(0))[0], CHILL), "adjudicated")
    assert statuses(desk) == {(4, 8): "gold", (6, 15): "waiting"}


def test_a_projects_own_export_gives_no_second_opinion(desk, team, cli, tmp_path):
    decide(team[0], CHILL)
    gather(desk, team)
    assert cli("export", desk.path, tmp_path / "all.jsonl", "--all-answers")[0] == 0
    assert cli("import", desk.path, tmp_path / "all.jsonl", "--as-gold")[0] == 0
    assert state(desk) == "waiting" and desk.lists.curators() == ["a"]


def test_a_projects_own_gold_comes_back_without_changing_it(desk, cli, tmp_path):
    add(desk, [0])
    decide(desk, CHILL, curator="curator-b")
    desk.decide(Choice(desk.mentions(document(0))[1], CHILL))
    assert cli("export", desk.path, tmp_path / "gold.jsonl")[0] == 0
    assert "already had: 2" in cli("import", desk.path, tmp_path / "gold.jsonl", "--as-gold")[1]
    assert statuses(desk) == {(4, 8): "gold", (21, 25): "gold"}


def test_a_mention_added_inside_gold_that_was_on_screen_is_no_dispute(desk):
    import_gold(desk, [labelled(0, CHILL, ((0, 15),))])
    desk.decide(Choice(desk.add_mention(document(0), (4, 8)), ILLNESS))
    assert statuses(desk) == {(0, 15): "gold", (4, 8): "gold"}


def test_an_adjudication_made_before_any_answer_reopens(desk):
    add(desk, [0])
    decide(desk, CHILL, curator="lead", how="adjudicated")
    decide(desk, ILLNESS)
    assert state(desk) == "disputed"
    decide(desk, ILLNESS, curator="lead")  # the adjudicator changes their mind
    assert desk.mention_state(first(desk)).gold.how == "adjudicated" and gold(desk) == {("100", 4): ILLNESS}


@pytest.mark.parametrize("kept", [(0, 8), (4, 8)])
def test_a_widened_span_is_one_dispute_which_one_adjudication_settles(desk, team, kept):
    for part in team:
        decide(part, CHILL)
    team[0].resize(team[0].resize(first(team[0]), (3, 15)), (0, 8))
    gather(desk, team[:1])
    assert statuses(desk) == {(0, 8): "waiting", (4, 8): "waiting"}
    gather(desk, team)
    assert statuses(desk) == {(0, 8): "disputed", (4, 8): "disputed"}
    chosen = desk.document_state(document(0)).states[kept,]
    assert {rival.decision.curator for rival in chosen.rivals} == (
        {"a"} if kept == (4, 8) else {"a", "b", "c"}
    )
    desk.decide(Choice(chosen.mention, CHILL, seen=chosen), "adjudicated")
    assert statuses(desk) == {kept: "gold"}
    desk.undo()
    assert desk.lists.tally()["disputed"] == 2


def test_a_narrowed_span_stays_in_its_dispute_until_that_is_settled(desk, team):
    for part in team:
        decide(part, CHILL)
    narrowed = team[0].resize(first(team[0]), (5, 8))
    gather(desk, team)
    assert statuses(desk) == {(4, 8): "disputed", (5, 8): "disputed"}
    for curator in "bc":
        desk.curator = curator
        desk.decide(Choice(narrowed, CHILL))
    assert gold(desk) == {}


def test_curators_files_on_one_document_are_double_annotation(desk):
    import_documents(
        desk, [labelled(0, CHILL), labelled(0, CHILL, ((21, 25),)), labelled(1, CHILL)], "a", curator="a"
    )
    import_documents(desk, [labelled(0, CHILL)], "b", curator="b")
    assert statuses(desk) == {(4, 8): "gold", (21, 25): "waiting"} and statuses(desk, 1) == {(4, 8): "gold"}
    desk.curator = "a"
    desk.decide(Choice(desk.mentions(document(0))[1], ILLNESS))
    desk.curator = "b"
    desk.retract(first(desk))
    assert statuses(desk) == {(4, 8): "waiting", (21, 25): "waiting"}
    assert import_documents(desk, [labelled(1, CHILL, ((0, 8),))], "a, again", curator="a").disputes == 2


def test_a_mention_added_without_the_vocabulary_gets_its_senses_at_the_leads(desk, tmp_path, monkeypatch):
    add(desk, [0])
    desk.ignore_term("culture")
    parts = split(desk, ["a", "b"], tmp_path / "parts", overlap=1)
    with monkeypatch.context() as patch:
        patch.setenv("WSD_DESK_HOME", str(tmp_path / "elsewhere"))
        with Desk.open(parts[0].path) as own:
            own.decide(Choice(added := own.add_mention(document(0), (31, 38)), outcome="unsure"))
    merge(desk, [parts[0].path])
    (again,) = split(desk, ["b"], tmp_path / "again")
    with Desk.open(again.path) as own:
        assert own.mentions(document(0))[-1].candidates == desk.lists.senses(added) != added.candidates == ()


def test_a_span_that_everyone_widens_is_gold(desk, team):
    for part in team:
        part.decide(Choice(part.resize(first(part), (0, 8)), CHILL))
    gather(desk, team)
    assert statuses(desk) == {(0, 8): "gold"} and first(desk).spans == ((0, 8),)


def test_a_removal_against_an_answer_is_a_dispute(desk, team):
    team[0].remove_mention(first(team[0]))
    for part in team[1:]:
        decide(part, CHILL)
    gather(desk, team)
    assert statuses(desk) == {(4, 8): "disputed"}
    desk.remove_mention(first(desk), adjudicate=True)
    assert statuses(desk) == {} and first(desk).start == 21


def test_an_added_mention_waits_for_the_others_and_goes_to_them_with_the_next_split(
    desk, team, tmp_path, cli
):
    team[0].decide(Choice(team[0].add_mention(document(0), (9, 15)), outcome="none"))
    with another(desk, "without-the-lead.wsd", "") as other:
        assert gather(other, team).tally["waiting"] == gather(desk, team).tally["waiting"] == 1
    (waiting,) = desk.mention_states(queues.upcoming(desk, "waiting", None, 9))
    assert waiting.awaited == ("b", "c") and gold(desk) == {}
    assert (
        cli("mention", "list", desk.path, "--queue", "waiting")[1]
        .splitlines()[1]
        .startswith("100:9-15\twaiting")
    )
    for part in split(desk, ["B", "C"], tmp_path / "again", overlap=0):
        with Desk.open(part.path) as own:
            own.decide(Choice(waiting.mention, outcome="none"))
        merge(desk, [part.path])
    assert gold(desk) == {("100", 9): "none"}


def test_one_sure_answer_in_a_shared_document_is_not_gold(desk, team):
    for part, answer in zip(team, (CHILL, "unsure", "unsure"), strict=True):
        decide(part, answer)
    gather(desk, team)
    assert queues.upcoming(desk, "unsure") == [first(desk)] and gold(desk) == {}


def test_a_curator_who_settles_their_own_part_gives_only_one_answer(desk, team):
    decide(team[0], "unsure")
    decide(team[0], CHILL, how="adjudicated")
    gather(desk, team)
    assert desk.mention_state(first(desk)).awaited == ("b", "c")


def test_a_name_in_another_case_is_the_same_curator(desk):
    add(desk, [0])
    decide(desk, CHILL, curator="Curator Z")
    decide(desk, ILLNESS, curator=" curator  z")
    with another(desk, "laptop.wsd", "CURATOR Z") as laptop:
        add(laptop, [0, 1])
        decide(laptop, CHILL, 1)
    merge(desk, [laptop.path])
    decide(desk, ILLNESS, 1, curator="curator z")
    assert gold(desk) == {("100", 4): ILLNESS, ("101", 4): ILLNESS} and desk.lists.curators() == ["Curator Z"]


def test_a_decision_that_was_not_on_screen_is_never_overwritten(desk):
    add(desk, [0])
    seen, changes = desk.mention_state(first(desk)), []
    desk.subscribe(changes.append)
    with Desk.open(desk.path, "curator-a") as other:
        decide(other, CHILL)
    with pytest.raises(Outdated):
        desk.decide(Choice(seen.mention, ILLNESS, seen=seen))
    desk.follow()
    assert [(c.topics, c.mentions, c.external) for c in changes] == [
        ({Topic.DECISIONS}, (seen.mention.key,), True)
    ]
    assert gold(desk) == {("100", 4): CHILL}


def test_actions_nest_into_one_step_and_one_change(desk):
    add(desk, [0])
    changes = []
    desk.subscribe(changes.append)
    with desk.action("search and decide"):
        desk.add_sense("cold", RHINOVIRUS)
        decide(desk, (RHINOVIRUS,))
    assert [(c.topics, c.external) for c in changes] == [({Topic.DECISIONS, Topic.SENSES}, False)]
    assert desk.undo().label == "search and decide" and RHINOVIRUS not in first(desk).candidates


def test_a_part_that_comes_back_to_a_removed_import_shows_its_decisions(desk, team):
    decide(team[0], CHILL)
    assert desk.remove_import(desk.lists.imports()[0].id).documents == 1
    merged = gather(desk, team)
    assert (merged.decisions, merged.documents, state(desk)) == (1, 1, "waiting")
    assert desk.undo().hidden == 1 and desk.refresh() and desk.lists.tally() == {}


def test_a_removed_document_stays_away_until_an_unseen_decision_arrives(desk, team):
    decide(team[0], CHILL)
    gather(desk, team)
    assert desk.remove_document(document(0)).decisions == 1 and not gather(desk, team).documents
    decide(team[1], CHILL)
    assert gather(desk, team).documents == 1 and len(desk.mention_state(first(desk)).answers) == 2


def test_a_parts_guideline_stands_beside_the_leads_with_a_notice(desk, tmp_path):
    add(desk, [0])
    desk.set_guideline("cold", "Rooms are never ill.")
    (part,) = split(desk, ["a"], tmp_path / "parts")
    for text in ("Rooms may be ill.", "Rooms can be ill."):
        with Desk.open(part.path) as own:
            own.set_guideline("cold", text)
        assert "guideline for “cold”" in merge(desk, [part.path]).lines()[-1]
        assert desk.lists.guidelines()["cold", ""] == f"Rooms are never ill.\n\n{text}"


def test_a_choice_takes_one_id_as_one_concept(desk):
    add(desk, [0])
    desk.decide(Choice(first(desk), CHILL[0]))
    assert gold(desk) == {("100", 4): CHILL}
    (code,) = (code for code in desk.concept(ILLNESS[0]).codes if code.startswith("MESH:"))
    for typed in (code, code.removeprefix("MESH:")):
        desk.decide(Choice(first(desk), typed))
        assert gold(desk) == {("100", 4): ILLNESS}
    for bad in ("", [CHILL], [None]):
        with pytest.raises(DeskError):
            Choice(first(desk), bad)


@pytest.mark.parametrize("changes", [{"columns": ("nonsense",)}, {"suggestion": "mrd:no=1"}, {"colums": ()}])
def test_a_mistaken_setting_is_refused(desk, changes):
    with pytest.raises(DeskError):
        desk.configure(**changes)
    desk.configure(columns="mrd")
    assert desk.settings.columns == ("mrd",)


def test_a_searched_sense_was_never_on_offer(desk):
    add(desk, [0, 1])
    offered = first(desk).candidates
    desk.add_sense("cold", RHINOVIRUS)
    desk.add_sense("cold", CHILL[0])
    decide(desk, (RHINOVIRUS,), 1)
    assert [answer.mention.candidates for answer in desk.gold()] == [offered] != [first(desk).candidates]


def test_the_lead_fills_in_the_suggestion_that_a_blind_part_never_had(desk, tmp_path, monkeypatch):
    add(desk, [0])
    suggested = Ranker(desk).rank([first(desk)])[0].winner
    (part,) = split(desk, ["a"], tmp_path / "parts", blind_share=1)
    with monkeypatch.context() as patch:
        patch.setenv("WSD_DESK_HOME", str(tmp_path / "elsewhere"))
        with Desk.open(part.path) as own:
            decide(own, CHILL)
            assert next(own.gold()).decision.suggested == ""
    merge(desk, [part.path])
    assert next(desk.gold()).decision.suggested == suggested is not None
    assert reviewing.blind_report(desk) != reviewing.blind_report(another(desk, "empty.wsd", ""))


def test_blindness_is_drawn_for_a_term_in_a_document(desk):
    add(desk, range(60))
    desk.configure(blind_share=0.5)
    drawn = [{desk.is_blind(m) for m in desk.mentions(document(n)) if m.term == "cold"} for n in range(60)]
    assert {True, False} not in drawn and 15 < drawn.count({True}) < 45
    assert [{desk.is_blind(desk.resize(first(desk, n), (0, 8)))} for n in range(60)] == drawn


def test_a_part_holds_nothing_of_a_removed_import(desk, tmp_path):
    add(desk, [0])
    import_documents(desk, [AnnotatedDocument(Document("A private cold."))], "private-notes.txt")
    desk.remove_import(desk.lists.imports()[1].id)
    (part,) = split(desk, ["a"], tmp_path / "parts")
    assert b"private" not in part.path.read_bytes()


def test_a_files_several_curators_come_in_as_their_decisions(desk):
    mention = labelled(0, CHILL).answers[0].mention
    answers = tuple(
        Answer(mention, Decision("any", c, curator=who)) for who, c in (("a", CHILL), ("b", ILLNESS))
    )
    import_gold(desk, [AnnotatedDocument(mention.document, answers)])
    assert state(desk) == "disputed" and reviewing.agreement(desk).overall.observed == 0


def test_a_full_cache_never_fails_a_saved_decision(desk):
    add(desk, range(3))
    desk.index._connection.execute("PRAGMA max_page_count = 1")
    add(desk, range(3, 200))
    decide(desk, CHILL)
    assert desk.index.path is None and desk.lists.tally() == {"gold": 1, "open": 599}


def test_an_index_that_is_damaged_inside_is_rebuilt_for_an_export(desk, cli, tmp_path):
    import_gold(desk)
    desk.refresh()
    desk.close()
    with sqlite3.connect(desk.index.path) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'documents'").fetchone()
    db.close()
    with desk.index.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert cli("export", desk.path, tmp_path / "out.jsonl", "--format", "jsonl")[0] == 0
    assert [len(json.loads(line)["mentions"]) for line in (tmp_path / "out.jsonl").open()] == [1] * 4


def test_a_bug_is_not_reported_as_damage(desk, monkeypatch):
    add(desk, [0])
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        desk.index.rows("SELECT mistyped FROM mentions")
    monkeypatch.setattr("wsd_desk.desk.core.state_reader.reading_of", lambda: None)
    with pytest.raises(TypeError):
        desk.document_state(document(0))


def test_a_colleague_who_opens_the_project_leaves_a_running_import_alone(desk, tmp_path, monkeypatch):
    with batch(desk.project, "import", "") as writing:
        writing.add(document(0), [writing.entry("document", "", True)])
        writing.flush()
        with monkeypatch.context() as patch:
            patch.setenv("WSD_DESK_HOME", str(tmp_path / "colleague"))
            Desk.open(desk.path).close()
        writing.finish("import", {"name": "texts"})
    assert desk.mentions(document(0)) and projects.check(desk.path) == []
