import json

import pytest

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled, state
from tests.vocabulary.making import row
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents, import_files, import_text, refresh_on_cores
from wsd_desk.desk.vocabularies import import_vocabulary
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel


def ids(desk):
    desk.refresh()
    return [row.id for row in desk.lists.documents()]


def size(desk):
    return [
        desk.project.file.one(f"SELECT count(*) FROM {t}") for t in ("documents", "entries", "unfinished")
    ]


def test_importing_twice_adds_nothing(desk, tmp_path):
    folder = world.write_msh_wsd(tmp_path / "gold")
    once = import_files(desk, [folder], as_gold=True)
    before = size(desk)
    twice = import_files(desk, [folder], as_gold=True)
    assert (once.decisions, twice.documents, twice.decisions, twice.known_decisions) == (90, 0, 0, 90)
    assert size(desk) == before and len(desk.lists.imports()) == 1


def test_without_a_choice_only_the_text_comes_in_and_the_summary_says_so(desk):
    imported = import_documents(desk, [labelled(0, CHILL)], "corpus")
    assert gold(desk) == {} and "Only the text came in" in "\n".join(imported.lines())


def test_a_source_code_resolves_and_its_string_is_kept(desk):
    source = SourceLabel("Disease", world.mesh_id(ILLNESS[0]))
    read = labelled(0, (f"MESH:{source.identifier}", "OMIM:1"), sources=(source,))
    imported = import_documents(desk, [read], "corpus", curator="curator-b")
    (answer,) = desk.gold()
    assert answer.decision.concepts == (*ILLNESS, "OMIM:1") and imported.unknown_concepts == {"OMIM:1"}
    assert (answer.decision.sources, answer.decision.how) == ((source,), "imported")
    assert answer.mention.term == "cold" and CHILL[0] in answer.mention.candidates


def test_an_imported_mention_displaces_found_ones_that_it_overlaps(desk):
    import_documents(desk, [labelled(0, CHILL, ((17, 25), (31, 38)))], "corpus", as_gold=True)
    assert [mention.text for mention in desk.mentions(document(0))] == ["cold", "The cold culture"]


def test_one_span_labelled_in_two_ways_is_disputed_and_reported(desk):
    imported = import_documents(desk, [labelled(0, CHILL), labelled(0, ILLNESS)], "corpus", as_gold=True)
    assert state(desk) == "disputed" and "labelled in two ways" in "\n".join(imported.lines())


def test_a_known_pmid_with_other_text_moves_no_decision(desk):
    add(desk, [0])
    decide(desk, ILLNESS)
    imported = import_documents(desk, [AnnotatedDocument(Document("A cold, revised.", "100"))], "revised")
    assert ids(desk) == ["100", "100"] and gold(desk) == {("100", 4): ILLNESS}
    assert "Known PMIDs with a different text" in "\n".join(imported.lines())


@pytest.mark.parametrize("error", [Cancelled(), DeskError("broken")])
def test_an_interrupted_import_is_never_seen_and_leaves_nothing(desk, error):
    add(desk, [0])
    before = size(desk)

    def documents():
        yield from (labelled(number, CHILL) for number in range(400))
        with Desk.open(desk.path) as meanwhile:
            assert size(meanwhile)[0] > 100 and ids(meanwhile) == ["100"] and gold(meanwhile) == {}
        raise error

    with pytest.raises(DeskError):
        import_documents(desk, documents(), "corpus", as_gold=True)
    assert size(desk) == before


def test_removing_an_import_keeps_what_another_brought_or_a_curator_decided(desk):
    add(desk, [0, 1, 3], "one")
    add(desk, [1, 2], "two")
    decide(desk, ILLNESS)
    removed = desk.remove_import(desk.lists.imports()[0].id)
    assert ids(desk) == ["100", "101", "102"] and gold(desk) == {("100", 4): ILLNESS}
    assert removed.summary == (
        "Removed 1 document and 0 decisions. Kept 1 document in which curators have made 1 decision."
    )
    desk.undo()
    assert ids(desk) == ["100", "101", "103", "102"]


def test_removing_an_import_ends_the_dispute_that_it_started(desk):
    add(desk, [0])
    decide(desk, ILLNESS)
    assert import_documents(desk, [labelled(0, CHILL)], "mine", curator="curator-a").disputes == 1
    decide(desk, "none")
    assert gold(desk) == {("100", 4): "none"}
    desk.undo()
    assert state(desk) == "disputed"
    desk.remove_import(desk.lists.imports()[1].id)
    assert gold(desk) == {("100", 4): ILLNESS}


def test_a_removed_document_comes_back_by_undo_or_by_import(desk):
    add(desk, [0, 1])
    mention = first(desk)
    decide(desk, ILLNESS)
    desk.remove_document(document(0))
    assert ids(desk) == ["101"]
    with pytest.raises(DeskError, match="not in the project"):
        desk.add_mention(mention.document, (0, 3))
    desk.undo()
    assert ids(desk) == ["100", "101"]
    desk.redo()
    assert add(desk, [0]).documents == 1 and gold(desk) == {("100", 4): ILLNESS}


def test_pasted_text_is_a_document(desk):
    imported = import_text(desk, "A cold spell.")
    assert [mention.text for mention in desk.mentions(imported.first)] == ["cold"]


def test_a_sample_keeps_imported_mentions_apart_from_those_found_around_them(desk):
    add(desk, range(20))
    import_documents(desk, [labelled(n, CHILL, ((21, 25),)) for n in range(3)], "corpus", as_gold=True)
    desk.refresh()
    drawn = desk.lists.term_mentions("cold", sample=5)
    assert [(m.origin, m.start) for m in drawn] == [("imported", 21)] * 3 + [("found", 4)] * 5


def test_a_descriptor_of_several_concepts_resolves_to_the_one_that_the_text_names(desk, tmp_path):
    (folder := tmp_path / "rrf").mkdir()
    names = [("C9900101", "MH", "Chill"), ("C9900102", "PEP", "cold room")]
    common = {"LAT": "ENG", "SAB": "MSH", "CODE": "D990100", "SDUI": "D990100", "SRL": "0", "SUPPRESS": "N"}
    rows = [row("MRCONSO", CUI=cui, TTY=kind, STR=name, **common) for cui, kind, name in names]
    (folder / "MRCONSO.RRF").write_text("\n".join(rows) + "\n")
    import_vocabulary(folder, "mesh")
    desk.configure(vocabulary="mesh")
    read = [labelled(0, ("MESH:D990100",), (span,)) for span in ((9, 15), (21, 30))]
    import_documents(desk, read, "corpus", as_gold=True)
    assert gold(desk) == {("100", 9): ("C9900101",), ("100", 21): ("C9900102",)}


def test_an_earlier_starters_id_is_not_counted_as_lacking(tmp_path):
    ids = ["LOCAL:hazard-ratio", "LOCAL:1f2e3d4c"]
    marks = [{"start": 0, "end": 2, "concepts": ids, "term": "HR", "candidates": ids}]
    with Desk.create(tmp_path / "starter.wsd", "a") as desk:
        result = import_text(desk, json.dumps({"text": "HR was 2.", "mentions": marks}), as_gold=True)
        assert result.unknown_concepts == {"LOCAL:1f2e3d4c"}
        assert [gold.decision.concepts for gold in desk.gold()] == [("C2985465", "LOCAL:1f2e3d4c")]


def test_terms_that_workers_find_are_those_found_here(desk, tmp_path):
    texts = [AnnotatedDocument(Document(f"The cold raised CA in culture {n}.", str(n))) for n in range(210)]
    with Desk.create(tmp_path / "other.wsd", vocabulary="world", background="world") as other:
        for each, workers in ((desk, 1), (other, 2)):
            import_documents(each, texts, "texts")
            refresh_on_cores(each, workers)
        rows = [each.index.rows("SELECT * FROM mentions") for each in (desk, other)]
    assert rows[0] == rows[1] and len(rows[0]) == 630
