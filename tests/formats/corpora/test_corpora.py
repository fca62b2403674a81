"""The readers of annotated corpora."""

import pytest

from tests.formats.samples import (
    BIOC_JSON,
    BIOC_XML,
    JSONL,
    MSH_WSD,
    NLM_WSD,
    PUBTATOR,
    TEXT,
    XMI,
    read_all,
    read_content,
)
from wsd_desk.errors import DeskError
from wsd_desk.formats.identifiers import meaning
from wsd_desk.formats.spans import BAD_SPAN
from wsd_desk.records import SourceLabel


def found(documents):
    return [(a.mention.text, a.decision.outcome, a.decision.concepts) for d in documents for a in d.answers]


def lines_of(report, kind):
    return [remark.line for remark in report.remarks[kind]]


@pytest.mark.parametrize(
    ("identifier", "outcome", "concepts"),
    [
        ("UMLS:C9900001", "any", ("C9900001",)),
        (" C999001", "any", ("MESH:C999001",)),
        ("D999001|-1", "any", ("MESH:D999001",)),
        ("D999001+OMIM:999002", "all", ("MESH:D999001", "OMIM:999002")),
        ("991;992", "all", ("NCBIGene:991", "NCBIGene:992")),
        ("p|SUB|S|389|A", "any", ("p|SUB|S|389|A",)),
        ("LOCAL:salt+pepper", "any", ("LOCAL:salt+pepper",)),
        ("http://purl.obolibrary.org/obo/HP_9999001", "any", ("HP:9999001",)),
        ("-1", "none", ()),
    ],
)
def test_id_conventions(identifier, outcome, concepts):
    assert meaning([SourceLabel("Gene", identifier)]) == (outcome, concepts)


def test_pubtator_keeps_labels_verbatim_and_pools_those_on_one_span(tmp_path):
    [annotated], _ = read_content(tmp_path, PUBTATOR + "101\t41\t45\tcold\tT047,T033\tC9900001 \n")
    cold, tumours = (answer.decision for answer in annotated.answers)
    assert (cold.outcome, cold.concepts) == ("any", ("MESH:D999001", "C9900001"))
    assert cold.sources[1] == SourceLabel("T047,T033", "C9900001 ")
    assert (tumours.outcome, tumours.sources[0].extra) == ("all", "Skin tumours|lung tumours")


def test_bad_pubtator_lines_are_named_and_sink_nothing_else(tmp_path):
    bad = [
        "101\t40\t44\tcold\tX\t1",
        "101\t90\t999\trare\tX\t1",
        "101\t4x\t5\tc\tX\t1",
        "7\t0\t4\tCold\tX\t1",
    ]
    documents, report = read_content(tmp_path, PUBTATOR + "\n".join(bad) + "\n102|t|Warm\n102\t0\t4\tWarm\tX")
    assert [mention for mention, *_ in found(documents)] == ["cold", "Skin and lung tumours", "Warm"]
    assert sorted(lines_of(report, BAD_SPAN)) == [5, 6, 7, 8]


@pytest.mark.parametrize(
    "content",
    [
        BIOC_XML.replace(">24<", ">25<").replace('"41"', '"42"'),
        BIOC_JSON.replace(": 24", ": 25").replace(": 41", ": 42"),
        BIOC_XML.replace(">24<", ">0<").replace('"41"', '"17"'),
        BIOC_XML.replace(">24<", ">99999999924<").replace('"41"', '"99999999941"'),
        BIOC_XML.replace("kept in", "kept\n      in"),
        f'{{"PubTator3": {BIOC_JSON[BIOC_JSON.index("[") :]}',
        BIOC_JSON[BIOC_JSON.index("[") : -2],
        PUBTATOR.replace("\t41\t45", "\t42\t46").replace("\t68\t89", "\t69\t90"),
        PUBTATOR.replace("cells.\n", "cells. \n", 1),
    ],
    ids=[
        "bytes",
        "json bytes",
        "by passage",
        "far",
        "re-indented",
        "PubTator 3",
        "list",
        "PubTator bytes",
        "title space",
    ],
)
def test_other_producers_conventions_give_the_same_text_and_span(tmp_path, content):
    [annotated], _ = read_content(tmp_path, content)
    assert (annotated.document.text, annotated.answers[0].mention.spans) == (TEXT, ((41, 45),))


def test_xmi_counts_utf_16_units(tmp_path):
    documents, _ = read_content(tmp_path, XMI.replace("β", "𝛽").replace('"41" end="45"', '"42" end="46"'))
    assert found(documents) == [("cold", "any", ("MESH:D999001",))]


@pytest.mark.parametrize("opened", ["", "101.ann", "101.txt"])
def test_brat_from_its_folder_or_either_file(tmp_path, opened):
    (tmp_path / "101.txt").write_bytes(TEXT.replace(". ", ".\r\n").encode())
    (tmp_path / "101.ann").write_text(
        "N1\tReference T1 MESH:D999002\tname\nT1\tDisease 68 72;82 89\tSkin tumours\n#1\tAnnotatorNotes T1\tsure\n"
        "T2\tDisease 0 4\tWarm\nR1\tCauses Arg1:T1 Arg2:T2\nT3\tOverlapping 0 4;1 3\tCold ol\n"
    )
    documents, report = read_all(tmp_path / opened)
    assert found(documents) == [("Skin tumours", "any", ("MESH:D999002",))]
    assert documents[0].answers[0].decision.note == "sure"
    assert lines_of(report, BAD_SPAN) == [4, 6]


def test_msh_wsd_as_the_real_corpus_is_written(tmp_path):
    (tmp_path / "benchmark_mesh.txt").write_text("Heat stroke\tC9900001\tC9900002\n")
    rows = '1,"A &lt;b&gt; \\ "é" <e>heat strokes</e> \xff.",M2\n2,"No mark",M1\n3,"<e>x</e>",M3\n4,"cut'
    content = f"@RELATION C9900001_C9900002\n@DATA\n{rows}".encode().replace("\xff".encode(), b"\xff")
    [annotated], report = read_content(tmp_path, content, "Heat stroke_pmids_tagged.arff")
    mention = annotated.answers[0].mention
    assert annotated.document.text == 'A <b> \\ "é" heat strokes \ufffd.'
    assert (mention.term, mention.candidates) == ("Heat stroke", ("C9900001", "C9900002"))
    assert found([annotated]) == [("heat strokes", "any", ("C9900002",))]
    assert lines_of(report, "Records skipped") == [4, 5, 6]


def test_msh_wsd_whose_two_lists_of_senses_disagree_is_refused(tmp_path):
    (tmp_path / "benchmark_mesh.txt").write_text("cold\tC9900002\tC9900001\n")
    with pytest.raises(DeskError, match="@RELATION has"):
        read_content(
            tmp_path, MSH_WSD.replace("D999001_D999009", "C9900001_C9900002"), "cold_pmids_tagged.arff"
        )


def test_nlm_wsd_with_and_without_its_choices(tmp_path):
    older = NLM_WSD.replace("M2", "None").replace("PMID- 101", "UI  - 101").replace("64|67", "63|66")
    cut = "".join(NLM_WSD.replace("M2", "M1").splitlines(True)[:5])
    (tmp_path / "results" / "cold").mkdir(parents=True)
    documents, report = read_content(tmp_path / "results" / "cold", f"{NLM_WSD}\n{older}\n{cut}", "cold_set")
    assert found(documents) == [
        ("cold", "any", ("LOCAL:cold-M2",)),
        ("cold", "none", ()),
        ("cold", "any", ("LOCAL:cold-M1",)),
    ]
    assert [annotated.document.text for annotated in documents] == [TEXT, TEXT, NLM_WSD.split("\n")[1]]
    assert "kept as their sentence" in report.lines()[2]
    (tmp_path / "cold.choices").write_text(
        "M1|Chill|npop, Natural|C9900001\nM2|Cold|dsyn, Disease|C9900002\nM3|Also|x|C9900002\n"
    )
    answer = read_all(tmp_path)[0][0].answers[0]
    assert (answer.mention.candidates, answer.decision.concepts) == (("C9900001", "C9900002"), ("C9900002",))


def test_bad_jsonl_lines_and_mentions_are_named_and_sink_nothing_else(tmp_path):
    changes = [("41", "40"), ("41", "-1"), ("41", "[]"), ('"concepts"', '"outcome": "none", "concepts"')]
    content = JSONL + '{"text": "cut\n[]\n' + "".join(JSONL.replace(*change) for change in changes)
    documents, report = read_content(tmp_path, content)
    assert (len(documents), found(documents)) == (5, [("cold", "any", ("MESH:D999001",))])
    assert (lines_of(report, "Records skipped"), lines_of(report, BAD_SPAN)) == ([2, 3], [4, 5, 6, 7])


def test_counts_of_curators_survive_a_table_library(tmp_path):
    mention = '{"start": 0, "end": 1, "concepts": [], "agreed": 2.0, "answered": 3.0}'
    (tmp_path / "a.jsonl").write_text(f'{{"text": "a", "finished": 1.0, "mentions": [{mention}]}}')
    [annotated] = read_all(tmp_path / "a.jsonl")[0]
    decision = annotated.answers[0].decision
    assert (annotated.finished, decision.agreed, decision.answered) == (True, 2, 3)
