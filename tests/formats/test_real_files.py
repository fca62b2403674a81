"""Files as real tools write them, with the counts that their `SOURCES.md` gives."""

import gzip

import pytest

from tests import world
from tests.formats.independent import assert_independent_reading
from tests.formats.samples import labels, read_all
from wsd_desk.desk import Desk, exporting
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_files
from wsd_desk.errors import DeskError
from wsd_desk.formats.extras import Extras, ItemKind
from wsd_desk.formats.spans import BAD_SPAN, LOOSE_QUOTE
from wsd_desk.records import AnnotatedDocument, Answer

CITATIONS = {  # documents, and those with an abstract
    "pubmed-xml/b*": (4, 4),
    "pubmed-xml/[jp]*": (2, 2),
    "pubmed-xml/tipplerow*": (7, 5),
    "pubmed-xml/nlm*": (177, 109),
    "medline-nbib/biopython*": (5, 5),
    "medline-nbib/nbib-balloon*": (75, 70),
    "medline-nbib/nbib-pmc*": (5, 4),  # one AB is empty
    "medline-nbib/p1m*": (10, 8),
    "ris/asreview*": (24, 24),
    "ris/hawc*": (10, 8),
    "ris/rispy-[mu]*": (4, 4),
    "pubmed-csv/p1m*": (74, 0),
    "pubmed-csv/colrev*": (7, 0),
    "pubmed-csv/[ar]*": (8, 8),
    "abstract-text/chr-gene*": (63, 63),
    "abstract-text/chr-drug*": (95, 95),
    "pmc-jats/*": (6, 6),
}
CORPORA = {  # documents, annotations kept, annotations skipped, relations
    "pubtator/cdr*": (50, 925, 0, 124),
    "pubtator/bconv*": (11, 94, 0, 0),
    "pubtator/jcore*": (2, 28, 0, 0),
    "bioc-xml/bconv*": (4, 55, 0, 1),
    "bioc-json/bconv*": (4, 55, 0, 1),
    "bioc-*/bioc-everything*": (4, 10, 0, 6),
    "bioc-xml/gnormplus*": (1, 16, 0, 0),
    "bioc-xml/inception*": (1, 0, 2, 1),
    "bioc-json/pubtator3*": (2, 49, 0, 17),
    "brat/bconv": (2, 49, 0, 0),
    "brat/tutorial": (1, 7, 0, 2),
    "brat/ncbi-disease": (1, 23, 0, 0),
    "uima-cas-xmi/inception*": (2, 4, 0, 1),
    "uima-cas-xmi/cassis*": (3, 5, 0, 0),
    "../corpora/bc5cdr*": (1500, 28_785, 0, 3116),
    "../corpora/ncbi*": (793, 6892, 0, 0),
}


def read_matching(data, pattern):
    results = [read_all(path) for path in sorted((data / "formats").glob(pattern))]
    return [annotated for documents, _ in results for annotated in documents], [
        report for _, report in results
    ]


@pytest.mark.parametrize("pattern", CITATIONS)
def test_citations(data, pattern):
    documents = [annotated.document for annotated in read_matching(data, pattern)[0]]
    assert (len(documents), sum(d.title_end < len(d.text) for d in documents)) == CITATIONS[pattern]


@pytest.mark.parametrize("pattern", CORPORA)
def test_corpora(data, pattern):
    documents, reports = read_matching(data, pattern)
    skipped, relations = (sum(r.counts[kind] for r in reports) for kind in (BAD_SPAN, "Relations left out"))
    relations += sum(item.kind is ItemKind.RELATION for d in documents for item in Extras.of(d).items)
    assert (len(documents), len(labels(documents)), skipped, relations) == CORPORA[pattern]


def test_known_defects_are_reported(data):
    [remark] = read_all(data / "corpora/ncbi-disease-train.pubtator.gz")[1].remarks[LOOSE_QUOTE]
    assert remark.detail.startswith("10923035 at 711-761")
    assert "15 of 16" in read_matching(data, "bioc-xml/gnormplus*")[1][0].lines()[1]
    with pytest.raises(DeskError, match="line 1: it has neither a title nor an abstract"):
        read_all(data / "formats/ris/rispy-bom.ris")
    for path in (data / "formats/webanno-tsv").iterdir():
        with pytest.raises(DeskError, match="export UIMA CAS XMI"):
            read_all(path)


@pytest.mark.parametrize("corpus", ["bc5cdr-dev", "ncbi-disease-train"])
@pytest.mark.parametrize(
    "names", [("jsonl", "pubtator"), ("bioc-xml", "bioc-json"), ("xmi",), ("brat",)], ids="+".join
)
def test_a_corpus_goes_through_a_project_and_each_format_unchanged(data, desk, tmp_path, corpus, names):
    source = data / "corpora" / f"{corpus}.pubtator.gz"
    original = sorted(set(labels(read_all(source)[0])))  # NCBI Disease has one document twice
    import_files(desk, [source], as_gold=True)
    for name in names:
        exporting.export(desk, tmp_path / name, name)
        assert labels(read_all(tmp_path / name)[0]) == original
        if name != "jsonl":
            assert_independent_reading(tmp_path / name, name, original)
    if "brat" not in names:
        return
    with Desk.create(tmp_path / "again.wsd", vocabulary="world") as again:
        import_files(again, [tmp_path / "brat"], as_gold=True)
        assert (
            labels(
                AnnotatedDocument(
                    d.document, tuple(Answer(s.mention, s.gold) for s in d.states.values() if s.gold)
                )
                for d in again.lists.answered_documents()
            )
            == original
        )


def test_bc5cdr_comes_back_line_for_line_with_a_correction_in_its_own_scheme(data, desk, tmp_path):
    source = data / "corpora/bc5cdr-dev.pubtator.gz"
    import_files(desk, [source], as_gold=True)
    [mention] = (a.mention for a in desk.gold() if a.mention.text == "AMP" and a.mention.start == 1606)
    desk.decide(Choice(mention, (world.CALCIUM,)))
    lines = set(exporting.export(desk, tmp_path / "out.pubtator").path.read_text("utf-8").splitlines())
    assert lines ^ set(gzip.decompress(source.read_bytes()).decode().splitlines()) == {
        f"18674790\t1606\t1609\tAMP\tChemical\t{id_}" for id_ in ("D000249", world.mesh_id(world.CALCIUM))
    }


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("brat/tutorial", "brat"),
        ("bioc-xml/bconv-BC5CDR-example.xml", "bioc-xml"),
        ("bioc-json/pubtator3-22663011.json", "bioc-json"),
    ],
)
def test_extras_go_through_a_project_unchanged(data, desk, tmp_path, path, name):
    def items(source):
        return [Extras.of(annotated).items for annotated in read_all(source)[0]]

    import_files(desk, [data / "formats" / path], as_gold=True)
    exported = exporting.export(desk, tmp_path / "out", name, notes=True)
    assert (items(exported.path), exported.card["remarks"]) == (items(data / "formats" / path), {})
