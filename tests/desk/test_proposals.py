import json

import pytest

from tests.desk.helpers import another, marked, mention
from tests.world import COLD_TEMPERATURE, COMMON_COLD, COUGH, RHINOVIRUS, mesh_id
from wsd_desk.desk import Choice, Ranker
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.desk.merging import merge
from wsd_desk.errors import DeskError
from wsd_desk.records import Document, Provenance

TEXT = "A cold virus and a cold."
DOCUMENT = Document(TEXT)
ENTITY = {"cui": RHINOVIRUS, "source_value": "cold virus", "start": 2, "end": 12, "acc": 0.9}
OUTPUTS = {
    "tagger.pubtator": f"7|t|{TEXT}\n7|a|\n7\t2\t12\tcold virus\tSpecies\tMESH:{mesh_id(RHINOVIRUS)}\n",
    "tagger.medcat.json": {"text": TEXT, "entities": {"0": ENTITY}, "tokens": []},
    "tagger.trainer.json": {
        "projects": [{"documents": [{"name": "7", "text": TEXT, "annotations": [ENTITY]}]}]
    },
    "tagger.spacy.jsonl": {
        "text": TEXT,
        "ents": [{"start": 2, "end": 12, "label": "ENTITY"}],
        "underscore_span": {"kb_ents": [{"start": 2, "end": 12, "value": [[RHINOVIRUS, 0.9], [COUGH, 0.7]]}]},
    },
}
TEXTLESS = {
    "tagger.json": {"7": {"entities": {"0": ENTITY}, "tokens": []}},
    "tagger.csv": f"pmid,start,end,cui,score\n7,2,12,{RHINOVIRUS},0.9\n8,0,1,{COUGH},1\n",
}


def saved(folder, name, content):
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder / name


def only_document(desk):
    desk.refresh()
    (row,) = desk.lists.documents()
    return desk.document_state(row.hash).document


@pytest.fixture
def proposed(desk, tmp_path):
    import_files(desk, saved(tmp_path, "tagger.jsonl", OUTPUTS["tagger.spacy.jsonl"]), as_proposals=True)
    return mention(desk, DOCUMENT, "cold virus")


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_taggers_concept_is_a_candidate_and_a_column_but_not_gold(desk, tmp_path, cli, name):
    code, out, _ = cli("import", desk.path, saved(tmp_path, name, OUTPUTS[name]), "--as-proposals")
    assert (code, out.splitlines()[0]) == (0, f"Imported 1 document and 1 proposal from {name}.")
    text = only_document(desk)
    assert (marked(desk, text), list(desk.gold())) == (["cold virus", "cold"], [])
    found = desk.candidates.completed(mention(desk, text, "cold virus"))
    assert Provenance.PROPOSAL in desk.candidates.of(found)[0].provenance
    assert Ranker(desk).rank([found], desk.settings.columns[-1])[0].winner == RHINOVIRUS
    assert cli("check", desk.path)[0] == 0


@pytest.mark.parametrize("name", TEXTLESS)
def test_output_without_texts_is_laid_over_the_files_that_have_them(desk, tmp_path, name):
    output = saved(tmp_path, name, TEXTLESS[name])
    with pytest.raises(DeskError, match="needs their files"):
        import_files(desk, output, as_proposals=True)
    import_files(desk, [output, saved(tmp_path, "texts.pubtator", f"7|t|{TEXT}\n7|a|\n")], as_proposals=True)
    assert marked(desk, only_document(desk)) == ["cold virus", "cold"]


def test_proposals_go_with_one_undo_and_come_only_once(desk, proposed, tmp_path):
    assert not import_files(desk, tmp_path / "tagger.jsonl", as_proposals=True).proposals
    desk.undo()
    desk.refresh()
    assert (desk.lists.documents(), len(desk.settings.columns)) == ([], 5)


def test_a_decided_proposal_outlasts_its_import(desk, proposed):
    desk.decide(Choice(proposed, RHINOVIRUS))
    desk.remove_import(desk.lists.imports()[0].id)
    (gold,) = desk.gold()
    assert (gold.mention.text, gold.mention.entity_type) == ("cold virus", "ENTITY")


def test_a_proposal_can_be_resized_and_removed(desk, proposed):
    narrowed = desk.resize(proposed, (7, 12))
    assert marked(desk, DOCUMENT) == ["virus", "cold"]
    desk.remove_mention(narrowed)
    assert marked(desk, DOCUMENT) == ["cold"]


def test_a_proposal_gives_way_to_a_decision(desk, tmp_path):
    import_text(desk, json.dumps({"id": "7", "text": TEXT}))
    desk.decide(Choice(desk.mentions(DOCUMENT)[0], COLD_TEMPERATURE))
    rows = f"pmid,start,end,cui\n7,2,12,{RHINOVIRUS}\n7,19,23,{COUGH}\n"
    import_files(desk, saved(tmp_path, "tagger.csv", rows), as_proposals=True)
    assert marked(desk, DOCUMENT) == ["cold", "cold"]
    assert desk.lists.senses(desk.mentions(DOCUMENT)[1])[:3] == (COMMON_COLD, COLD_TEMPERATURE, COUGH)


def test_the_taggers_choice_shows_among_a_terms_own_senses(desk, tmp_path):
    tagged = {"text": TEXT, "entities": [{"cui": COLD_TEMPERATURE, "start": 19, "end": 23}]}
    import_files(desk, saved(tmp_path, "tagger.json", tagged), as_proposals=True)
    candidates = desk.candidates.of(desk.candidates.completed(desk.mentions(DOCUMENT)[1]))
    assert [each.concept for each in candidates if Provenance.PROPOSAL in each.provenance] == [
        COLD_TEMPERATURE
    ]


def test_proposals_come_along_in_a_merge(desk, proposed):
    with another(desk, "other.wsd", "b") as other:
        merge(other, [desk.path])
        assert marked(other, DOCUMENT) == ["cold virus", "cold"]


def test_proposals_are_not_also_gold(desk, tmp_path):
    with pytest.raises(DeskError, match="choose one"):
        import_files(desk, tmp_path, as_proposals=True, as_gold=True)


def test_a_folder_of_medcat_results_is_laid_over_the_texts_of_the_same_names(desk, tmp_path):
    (folder := tmp_path / "tagged").mkdir()
    saved(folder, "7.txt", TEXT)
    saved(folder, "README.txt", "The tagger's output.")
    for name in ("7.json", "8.json"):
        saved(folder, name, {"entities": {"0": ENTITY}, "tokens": []})
    assert import_files(desk, folder, as_proposals=True).lines() == [
        "Imported 1 document and 1 proposal from tagged.",
        "Proposals about documents that the project lacks: 1",
        "  8.json, line 1: 8",
    ]
    assert marked(desk, only_document(desk)) == ["cold virus", "cold"]


def test_a_span_without_an_id_is_not_said_to_be_answered_none(desk, tmp_path):
    output = saved(tmp_path, "tagger.pubtator", f"7|t|{TEXT}\n7|a|\n7\t2\t12\tcold virus\tSpecies\n")
    assert import_files(desk, output, as_proposals=True).lines() == [
        "Imported 1 document and 1 proposal from tagger.pubtator."
    ]
