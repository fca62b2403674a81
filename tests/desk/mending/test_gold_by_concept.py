"""The gold by concept: listing it, searching it, replacing a concept in it, and what an audit remembers of it."""

import json

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, document, first, gold, labelled, state
from tests.world import CELL_CULTURE, COLD_TEMPERATURE, COMMON_COLD, COUGH, HYPOTHERMIA
from wsd_desk.desk import Desk, mending, projects, reviewing
from wsd_desk.desk.audit import audit, keep
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.exporting import export
from wsd_desk.desk.importing import import_documents, import_text
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import Cancelled, DeskError

CORPUS = (
    "7|t|A cold.\n7|a|The cough.\n7\t2\t6\tcold\tDisease\tD990001\n7\t12\t17\tcough\tDisease\tD990011\n\n"
)


def found(desk, query):
    search = mending.DocumentSearch(mending.Catalogue(desk), query)
    states = [desk.document_state(row.hash) for row in desk.lists.documents(search.documents())]
    return {each.document.id: search.hits(each) for each in states}


def test_the_catalogue_counts_each_concepts_mentions_documents_and_strings(desk, cli):
    add(desk, range(3))
    cold, again, culture = desk.mentions(document(0))
    desk.decide([Choice(cold, ILLNESS), Choice(again, (*ILLNESS, *CHILL)), Choice(culture, ILLNESS)])
    decide(desk, ILLNESS, 1)
    decide(desk, "none", 2)
    catalogue = mending.Catalogue(desk)
    assert [(c.name, c.mentions, c.documents, c.terms) for c in catalogue.concepts()] == [
        ("Common Cold", 4, 2, {"cold": 3, "culture": 1}),
        ("Cold Temperature", 1, 1, {"cold": 1}),
        ("None of these", 1, 1, {"cold": 1}),
    ]
    for search in ("cultur", "common c", COMMON_COLD.lower(), "MESH:D990001"):
        assert [each.id for each in catalogue.concepts(search)] == [COMMON_COLD]
    assert [m.key for m in catalogue.mentions(COMMON_COLD, "culture")] == [culture.key]
    assert json.loads(cli("concept", "list", desk.path, "--json")[1].splitlines()[0])["mentions"] == 4
    assert cli("concept", "mentions", desk.path, "none")[1].startswith(
        "mention\tterm\tcontext\n102:4-8\tcold\tThe [cold] spread"
    )


def test_a_replacement_keeps_to_its_term_and_is_one_undo(desk, cli):
    add(desk, range(2))
    desk.decide([Choice(each, ILLNESS) for each in desk.mentions(document(0))])
    before = gold(desk)
    arguments = "concept", "replace", desk.path, COMMON_COLD, "MESH:D990011", "--curator", "curator-a"
    assert cli(*arguments, "--term", "cold")[1] == "Replaced Common Cold by Cough in 2 mentions.\n"
    assert list(gold(desk).values()) == [(COUGH,), (COUGH,), ILLNESS] and projects.check(desk.path) == []
    assert desk.mention_state(first(desk)).gold.names == ("Cough",)
    desk.undo()
    assert gold(desk) == before
    assert "in 3 mentions" in cli(*arguments)[1] and "No gold has Common Cold" in cli(*arguments)[2]


def test_a_cancelled_replacement_changes_nothing(desk):
    add(desk, range(3))
    for number in range(3):
        decide(desk, ILLNESS, number)

    def cancel(stage, done, total):
        if done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        mending.replace_concept(desk, COMMON_COLD, COUGH, progress=cancel)
    assert set(gold(desk).values()) == {ILLNESS}


def test_other_curators_gold_is_adjudicated_and_their_answers_stay(desk):
    add(desk, range(4))
    for number, answers in enumerate(
        [(ILLNESS, ILLNESS), (None, ILLNESS), (ILLNESS, CHILL), (ILLNESS, "none")]
    ):
        for curator, answer in zip(("curator-a", "curator-b"), answers, strict=True):
            if answer:
                decide(desk, answer, number, curator)
    agreement = reviewing.agreement(desk).overall
    replaced = mending.replace_concept(desk, COMMON_COLD, COUGH)
    assert (replaced.mentions, replaced.adjudicated, replaced.left) == (2, 2, 2)
    assert gold(desk) == {("100", 4): (COUGH,), ("101", 4): (COUGH,)}
    assert (
        reviewing.agreement_text(reviewing.agreement(desk)) and reviewing.agreement(desk).overall == agreement
    )
    desk.undo()
    merged = mending.merge_senses(desk, "cold", COMMON_COLD, COLD_TEMPERATURE)
    assert (merged.mentions, merged.left) == (3, 1)
    assert set(gold(desk).values()) == {CHILL} and [state(desk, n) for n in (2, 3)] == ["gold", "disputed"]


def test_imported_gold_goes_out_in_its_own_scheme_and_is_not_revived(desk, tmp_path):
    import_text(desk, CORPUS, as_gold=True)
    assert mending.replace_concept(desk, "D990001", HYPOTHERMIA).adjudicated == 0
    import_text(desk, CORPUS, as_gold=True)
    export(desk, tmp_path / "out.txt", "pubtator")
    assert (tmp_path / "out.txt").read_text().strip() == CORPUS.replace("D990001", "D990012").strip()


def test_imported_gold_on_a_mention_that_was_given_out_stays_gold(desk, tmp_path):
    add(desk, [0])
    split(desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1)
    import_documents(desk, [labelled(0, ILLNESS, how="adjudicated")], "corpus", as_gold=True)
    mending.replace_concept(desk, COMMON_COLD, COUGH)
    assert gold(desk) == {("100", 4): (COUGH,)}


def test_a_replacement_merges_and_a_blind_decision_stays_blind(desk):
    add(desk, [0])
    desk.configure(blind_share=1)
    desk.decide(Choice(first(desk), ILLNESS, suggested=COLD_TEMPERATURE))
    with another(desk, "copy.wsd", "curator-b") as copy:
        merge(copy, [desk.path])
        mending.replace_concept(desk, COMMON_COLD, COUGH)
        merge(copy, [desk.path])
        (answer,) = copy.gold()
    assert (answer.decision.concepts, answer.decision.how) == ((COUGH,), "blind")
    assert answer.decision.suggested == COLD_TEMPERATURE


def test_changing_gold_needs_a_name(desk):
    add(desk, [0])
    decide(desk, ILLNESS)
    desk.curator = ""
    with pytest.raises(DeskError, match="curator's name"):
        mending.merge_senses(desk, "cold", COMMON_COLD, COUGH)
    assert mending.hidden_senses(desk) == []


def test_search_finds_words_concepts_and_notes_but_no_suggestion(desk, cli):
    add(desk, range(3))
    decide(desk, CHILL, 0)
    desk.note(desk.mentions(document(1))[2], "Ask about the temperature")
    for query in (COLD_TEMPERATURE, "mesh:d990002", "D990002", "concept: temp", "cold temperature"):
        assert found(desk, query) == {"100": [(4, 8)]}, query
    assert found(desk, "temperature") == {"100": [(4, 8)], "101": [(31, 38)]}
    assert found(desk, "note:") == found(desk, "Note: ask") == {"101": [(31, 38)]}
    assert found(desk, "spre 2") == {"102": [(9, 15), (53, 54)]}
    assert found(desk, CELL_CULTURE) == found(desk, "text: temperature") == found(desk, '"; drop') == {}
    assert cli("project", "documents", desk.path, "--search", "ask", "--hits")[1].startswith(
        "mention\tcontext\n101:31-38\t"
    )
    desk.undo()
    assert found(desk, "note:") == {}


def test_sealed_answers_and_notes_are_neither_listed_nor_found(desk, tmp_path):
    add(desk, [0])
    parts = split(desk, ["curator-a", "curator-b", "curator-c"], tmp_path / "parts", overlap=1)
    with Desk.open(parts[1].path) as theirs:
        decide(theirs, ILLNESS)
        theirs.note(first(theirs), "surely the illness")
    merge(desk, [parts[1].path])
    desk.refresh()
    assert mending.Catalogue(desk).concepts() == []
    assert found(desk, "surely") == found(desk, "note:") == found(desk, COMMON_COLD) == {}
    assert found(desk, "trial") == {"100": [(47, 52)]}
    assert mending.merge_senses(desk, "cold", COMMON_COLD, COUGH).left == 0
    desk.undo()
    decide(desk, CHILL)
    assert found(desk, "surely") == found(desk, COLD_TEMPERATURE) == {"100": [(4, 8)]}
    assert found(desk, COMMON_COLD) == {} and state(desk) == "waiting"


def test_the_audit_remembers_what_was_kept_until_it_changes(desk, cli):
    add(desk, range(3))
    for number in range(3):
        decide(desk, ILLNESS, number)

    def listed(on=desk, **options):
        return {suspect.mention.document.id for suspect in audit(on, **options)}

    keep(desk, first(desk))
    assert cli("mention", "keep", desk.path, "101:4-8", "--curator", "curator-b")[0] == 0
    assert (listed(), len(listed(again=True)), projects.check(desk.path)) == ({"102"}, 3, [])
    assert "checked and kept" in cli("mention", "history", desk.path, "100:4-8")[1]
    assert "no gold" in cli("mention", "keep", desk.path, "100:21-25", "--curator", "curator-b")[2]
    with another(desk, "copy.wsd", "curator-c") as copy:
        merge(copy, [desk.path])
        assert listed(copy) == {"102"}
    decide(desk, CHILL, 1)
    assert listed() == {"101", "102"}
    desk.undo()
    desk.undo()
    assert listed() == {"100", "102"}
