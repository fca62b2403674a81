"""Structured text that has no reader is refused by name, and prose never is."""

import pytest

from tests.formats.samples import read_all, read_content
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report, read_text

STRUCTURED = [
    ("EndNote XML", '<?xml version="1.0"?><xml><records><record/></records></xml>'),
    ("HTML", "<p>Cold stress</p>\n<p>Rats lost weight.</p>"),
    ("HTML", "<!-- saved -->\n<div><br>Cold"),
    ("RTF", "{\\rtf1 Cold}"),
    ("YAML", "- id: 1\n  title: Cold stress\n  abstract: >\n    Rats lost weight.\n"),
    ("YAML", "title: Cold stress\nabstract: Rats lost weight.\n"),
    ("CoNLL", "Cold\tB-Disease\nstress\tI-Disease\n.\tO\n\nRats\tO\n"),
    ("CoNLL", "# text = Cold\n1\tCold\tcold\tNOUN\t_\t_\t0\troot\t_\t_\n"),
    ("OBO", "[Term]\nid: X:1\nname: cold\n"),
    ("RRF", "T047|Disease|B2|x||\nT048|Other|B3|y||\n"),
    ("ARFF", "@relation weather\n@attribute cold {yes,no}\n@data\nyes\n"),
    ("DOIs", "DOI\n10.1000/cold\nhttps://doi.org/10.1000/lead\n"),
    ("PMC ids", "PMC1000001, PMC1000002"),
    ("PMIDs", "PMID\n31000001.0\n31000002.0\n"),
    ("PMIDs", "My search\n31000001\nn/a\n31000002\n"),
    ("PMIDs", "https://pubmed.ncbi.nlm.nih.gov/31000001/"),
    ("web addresses", "https://example.org/a\nhttps://example.org/b"),
    ("list of ids", "NCT00000001\nNCT00000002\n"),
    ("Ovid", "<1>\nUnique Identifier\n  31000001\nTitle\n  Cold stress\n"),
    ("Cochrane", "Record #1 of 1\nID: CN-1\nTI: Cold stress\n"),
    ("Embase", "RECORD 1\nTITLE\n  Cold stress\n"),
    ("summary text", "1: Doe A. Cold stress. J Cold. 2009;1:2. doi: 10.1000/a. PMID:\n31000001; PMCID: PMC1.\n"),
    ("tags like RIS", "TI  - Cold stress\nAB  - Rats lost weight.\n"),
    ("tagged text", "TI Cold stress\nAB Rats lost weight.\n"),
    ("a table", "31000001\tRats lost weight.\n31000002\tLead rose.\n"),
    ("a table", 'name,finding\nCold stress,"Rats, in the cold, lost much of their weight."\nLead,It rose.\n'),
    ("a table", "Cold stress;Rats lost much of their weight.\nLead in water;It rose in most of the wells.\n"),
    ("JSON", '["Rats lost weight.", "Lead rose."]'),
    ("LaTeX", "\\documentclass{article}\n\\begin{document}Cold\\end{document}"),
    ("RDF", "@prefix a: <http://example.org/> .\na:b a:c a:d .\n"),
    ("tagged text", "TI Cold\nAB Rats shivered.\nER\n\nTI Lead\nAB It rose.\nER\n"),
    ("tagged text", "PMID: 31000001\nTI: Cold\nAB: Rats shivered.\n"),
    ("tagged text", "ty  - JOUR\nti  - Cold\nab  - Rats shivered.\ner  - \n"),
    ("labelled fields", "Title: Cold\nAbstract: Rats shivered.\n\nTitle: Lead\nAbstract: It rose.\n"),
    ("Embase", "TITLE\n  Cold stress\nAUTHOR NAMES\n  Doe A.\n"),
    ("MARC", "=LDR  00000nam\n=245  10$aCold stress\n"),
    ("SMART", ".I 1\n.T\nCold stress\n.W\nRats shivered.\n"),
    ("PubMed RCT", "###31000001\nRESULTS\tRats shivered.\n"),
    ("MetaMap", "1|MMI|5.18|Cold|C9900001|[npop]|x|TX|17/4|\n"),
    ("UTF-16", "Rats shivered in the cold.".encode("utf-16-le").decode()),
    ("FASTA", ">cold\nACGTACGTACGTACGTACGTACGT\n"),
]  # fmt: skip

PROSE = [
    "BACKGROUND: Cold harms.\nMETHODS: We cooled rats.\nRESULTS: They lost weight.",
    "CC: cold\nBP 120/80\nHR 70\nRR 16\nPT 12 s\nAB negative",
    "PT A was seen today.\nRT Breast planned\nCT showed no mass.\nT1 weighted images were clear.",
    "history: a cold\nplan: rest and fluids\nreview: in a week",
    "1.\tRats were cold.\n2.\tMice were not.\n•\tNor were voles.",
    "\tRats were cold.\n\tMice were not.",
    "Of 1,200 rats, most were cold.\nOf 3,400 mice, few were.",
    "1,200 rats\n3,400 mice",
    "2,4-D harms rats.\n1,25-dihydroxyvitamin D does not.",
    "Cold harms rats,mice and voles in the north.\nLead harms fish,frogs and newts in the south.",
    "---\ntitle: Cold\n---\n\n# Cold\n\nRats lost weight.",
    "# Cold\n\n## Rats\n\n- thin\n- cold",
    "Cold stress\n\nRats lost weight.\n\ndoi: 10.1000/cold\nhttps://example.org/cold",
    "Most donors had group O\nand so did the patients, or type O",
    "Write to cold@example.org (x = 1).\n% of rats was high.",
    '["Cold" in the elderly].',
    "[1, 2] showed that rats were cold.",
    "We read this:\n@article{a,\n title={Cold}}\nand liked it.",
    "HER2\n",
    "Title: Cold stress\nAbstract: Rats lost weight.",
    "cold\nlead\nMS",
]


@pytest.mark.parametrize(("name", "content"), STRUCTURED, ids=[name for name, _ in STRUCTURED])
def test_structured_text_is_refused_by_name_pasted_or_in_a_folder(tmp_path, name, content):
    with pytest.raises(DeskError, match=f"^The pasted text: .*{name}"):
        list(read_text(content, Report()))
    (tmp_path / "a.txt").write_text(content, encoding="utf-8")
    (tmp_path / "b.txt").write_text("Cold.", encoding="utf-8")
    documents, report = read_all(tmp_path)
    assert [each.document.text for each in documents] == ["Cold."]
    assert name in report.remarks["Files passed over"][0].detail


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_never_refused(tmp_path, text):
    assert [each.document.text for each in read_content(tmp_path, text)[0]] == [text.rstrip()]


def test_a_table_with_a_row_for_each_field_is_refused(tmp_path):
    with pytest.raises(DeskError, match="a row for each field"):
        read_content(tmp_path, '"TITLE","Cold"\n"AUTHOR NAMES","Doe A."\n"ABSTRACT","Rats shivered."\n')


def test_a_text_with_annotations_may_look_like_anything(tmp_path):
    (tmp_path / "a.txt").write_text("cold\tO\nlead\tO\n", encoding="utf-8")
    (tmp_path / "a.ann").write_text("T1\tDisease 0 4\tcold\n", encoding="utf-8")
    assert len(read_all(tmp_path / "a.txt")[0][0].answers) == 1


def test_annotations_saved_as_text_are_not_their_own_text(tmp_path):
    with pytest.raises(DeskError, match=r"name it \.ann"):
        read_content(tmp_path, "T1\tDisease 0 4\tcold\n", "a.txt")
