import json

import pytest

from tests.desk.helpers import marked, mention, texts
from tests.world import BONE, COLD_TEMPERATURE, COMMON_COLD, COUGH, FIBROBLAST, RHINOVIRUS, mesh_id
from wsd_desk.desk import Choice, Desk, curating
from wsd_desk.desk.highlights import add_term, scope_text, set_highlights, unmatched_terms
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError

SICK = "A cold with cough and sniffles."
ANSWERS = {"cold": COMMON_COLD, "cough": COUGH, "Rhinovirus": RHINOVIRUS, "bone": BONE}


def confirm(desk, document, **answers):
    seen, answers = desk.document_state(document), ANSWERS | answers
    suggestions = {s.mention: answers.get(s.mention.text, "") for s in seen.states.values()}
    return curating.confirm_document(desk, seen, suggestions)


def finished(desk):
    desk.refresh()
    return [row.id for row in desk.lists.documents() if row.finished]


def test_the_scope_is_ambiguous_terms_a_list_or_every_concept(desk):
    (text,) = texts(desk, SICK)
    assert (marked(desk, text), scope_text(desk)) == (["cold"], "ambiguous terms")
    set_highlights(desk, every_concept=True)
    assert (marked(desk, text), scope_text(desk)) == (["cold", "cough"], "every concept")
    set_highlights(desk, wanted=["Cough", "sniffle", "gout"])
    assert (marked(desk, text), scope_text(desk)) == (["cough", "sniffles"], "a list of 3 terms")
    desk.refresh()
    assert unmatched_terms(desk) == ["gout"]
    set_highlights(desk, every_concept=True, groups=["Anatomy"])
    assert (marked(desk, text), scope_text(desk)) == ([], "every concept (Anatomy)")


def test_an_added_term_is_found_everywhere_with_its_senses_and_undone_in_one_step(desk):
    one, two = texts(desk, SICK, "Sniffles again.")
    desk.ignore_term("sniffle")
    assert add_term(desk, "Sniffles", [f"MESH:{mesh_id(COMMON_COLD)}"]) == "sniffle"
    assert (marked(desk, one), marked(desk, two)) == (["cold", "sniffles"], ["Sniffles"])
    assert desk.lists.digits(mention(desk, two, "Sniffles"))[COMMON_COLD] == 1
    desk.undo()
    assert (marked(desk, two), desk.finder.senses, desk.settings.highlights.ignored) == ([], {}, {"sniffle"})


@pytest.mark.parametrize("text, senses", [("…", []), ("word " * 20, []), ("sniffle", ["no such id"])])
def test_a_term_that_cannot_be_is_refused_whole(desk, text, senses):
    with pytest.raises(DeskError):
        add_term(desk, text, senses)
    assert not desk.finder.terms


def test_terms_on_the_command_line(desk, cli):
    texts(desk, SICK)
    assert cli("term", "add", desk.path, "sniffles", "--sense", COUGH) == (
        0,
        "“sniffle” has 1 mention.\n",
        "",
    )
    assert "Nothing in the project's documents matches “gout”" in cli("term", "add", desk.path, "gout")[2]
    assert cli("term", "remove", desk.path, "Gout")[0] == 0
    listed = json.loads(cli("term", "list", desk.path, "--json")[1])
    assert listed == {"term": "sniffle", "mentions": 1, "senses": [COUGH]}
    assert "matches “gout”" in cli("scope", desk.path, "--wanted", "cough,gout")[2]
    chosen = json.loads(cli("scope", desk.path, "--every-concept", "--json")[1])
    assert (chosen["every_concept"], chosen["wanted"]) == (True, [])
    assert cli("mention", "confirm", desk.path, "1", "--curator", "a")[1] == "Accepted 3 suggestions.\n"


def test_confirming_a_document_is_one_step_and_leaves_what_has_no_suggestion(desk):
    set_highlights(desk, every_concept=True)
    one, two = texts(desk, SICK, "A fibroblast in bone.")
    assert confirm(desk, one).accepted == 2
    assert [m.text for m in confirm(desk, two).left] == ["fibroblast"]
    assert finished(desk) == ["1"]
    desk.undo(), desk.undo()
    assert (finished(desk), list(desk.gold()), list(desk.gold_documents())) == ([], [], [])


def test_confirming_leaves_blind_mentions_open(desk):
    (text,) = texts(desk, SICK)
    desk.configure(blind_share=1.0)
    assert ([m.text for m in confirm(desk, text).left], list(desk.gold())) == (["cold"], [])


def test_a_document_without_a_mark_is_finished_by_confirming_it(desk):
    set_highlights(desk, every_concept=True)
    (text,) = texts(desk, "Nothing here.")
    assert not finished(desk)
    confirm(desk, text)
    assert finished(desk) == ["1"]


def test_a_document_finished_for_ambiguous_terms_says_nothing_of_other_concepts(desk):
    (text,) = texts(desk, SICK)
    confirm(desk, text)
    assert (finished(desk), [gold.finished for gold in desk.gold_documents()]) == (["1"], [False])
    set_highlights(desk, every_concept=True)
    assert (finished(desk), marked(desk, text)) == ([], ["cold", "cough"])


def test_the_finder_learns_from_finished_documents_and_leaves_them_as_they_are(desk):
    set_highlights(desk, every_concept=True)
    early, *taught, late = texts(
        desk, "Sniffles and cough.", *(f"Sniffles and cough in bone {n}." for n in range(7))
    )
    confirm(desk, early)
    for text in taught:
        desk.decide(Choice(desk.add_mention(text, (0, 8)), COMMON_COLD))
        desk.remove_mention(mention(desk, text, "bone"))
        confirm(desk, text)
    desk.refresh()
    assert (marked(desk, late), marked(desk, early)) == (["Sniffles", "cough"], ["cough"])
    assert desk.lists.senses(mention(desk, late, "Sniffles"))[0] == COMMON_COLD
    with Desk.open(desk.path) as again:
        assert (marked(again, late), again.refresh()) == (["Sniffles", "cough"], False)


def test_an_added_term_reopens_a_finished_document(desk):
    set_highlights(desk, every_concept=True)
    (text,) = texts(desk, SICK)
    confirm(desk, text)
    add_term(desk, "sniffles")
    assert (finished(desk), marked(desk, text)) == ([], ["cold", "cough", "sniffles"])


def test_an_imported_corpus_is_finished_even_where_it_marks_nothing(desk):
    corpus = f"1|t|{SICK}\n1|a|\n1\t12\t17\tcough\tDisease\t{COUGH}\n\n2|t|A cold bone.\n2|a|\n\n"
    import_text(desk, corpus, as_gold=True)
    assert (finished(desk), desk.lists.tally()["open"]) == (["1", "2"], 2)
    assert [(len(gold.labels), gold.finished) for gold in desk.gold_documents()] == [(1, True), (0, True)]
    set_highlights(desk, every_concept=True)
    assert (finished(desk), desk.lists.tally()["open"]) == (["1", "2"], 0)


def test_texts_without_any_annotation_are_not_finished_by_importing_them_as_gold(desk):
    import_text(desk, corpus := "2|t|A cold bone.\n2|a|\n\n")
    with pytest.raises(DeskError, match="has no annotations"):
        import_text(desk, corpus, as_gold=True)
    assert not finished(desk)


def test_a_team_finishes_documents_and_adds_terms_in_its_parts(desk, tmp_path):
    set_highlights(desk, every_concept=True)
    one, two = texts(desk, "A cold fibroblast.", SICK)
    (part,) = split(desk, ["b"], tmp_path / "parts", overlap=0)
    with Desk.open(part.path) as theirs:
        confirm(theirs, one, cold=COLD_TEMPERATURE, fibroblast=FIBROBLAST)
        add_term(theirs, "sniffles")
    merge(desk, [part.path])
    assert (finished(desk), [gold.finished for gold in desk.gold_documents()]) == (["1"], [True])
    assert marked(desk, two) == ["cold", "cough", "sniffles"]


def test_a_purge_leaves_no_span_model_that_learned_from_the_document(desk, home, cli):
    set_highlights(desk, every_concept=True)
    text, _ = texts(desk, SICK, "Bone.")
    confirm(desk, text)
    desk.refresh()
    assert list(home.rglob("spans-*"))
    assert cli("project", "purge", desk.path, "--document", "1", "--yes")[0] == 0
    assert not list(home.rglob("spans-*"))


def test_a_part_does_not_claim_that_a_term_matches_nothing(desk, tmp_path, cli):
    texts(desk, "A cold and sniffles.")
    (part,) = split(desk, ["b"], tmp_path / "parts", overlap=0)
    code, _, err = cli("term", "add", part.path, "sniffles")
    assert code == 0 and "once the part is merged" in err and "Nothing" not in err
