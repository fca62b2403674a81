"""A corpus's id strings are split and prefixed as their makers meant, and go out as they came in."""

import pytest

from tests.desk.helpers import gold
from wsd_desk.desk.exporting import export
from wsd_desk.desk.importing import import_text
from wsd_desk.formats import identifiers, spans
from wsd_desk.formats.corpora import bioc

TMVAR = "tmVar:p|SUB|V|600|E;HGVS:p.V600E;VariantGroup:0;CorrespondingGene:673;RS#:113488022"
CASES = [
    ("SequenceVariant", "c|Allele|G|12", ["c|Allele|G|12"]),
    ("SequenceVariant", "|Allele|G|-12", ["|Allele|G|-12"]),
    ("SequenceVariant", "c|DEL|12,13|", ["c|DEL|12,13|"]),
    ("SequenceVariant", "c|SUB|G|IVS1+1|A,p|FS|R|97||", ["c|SUB|G|IVS1+1|A", "p|FS|R|97||"]),
    ("SequenceVariant", "rs12;c|Allele|G|12;rs13", ["rs12", "c|Allele|G|12", "rs13"]),
    ("Mutation", TMVAR, [TMVAR]),
    ("Allele", "HLA-B*57:01", ["HLA-B*57:01"]),
    ("Allele", "HLA-B*57:01,HLA-DRB1*15:01:01", ["HLA-B*57:01", "HLA-DRB1*15:01:01"]),
    ("Chemical", "MESH:D005947,-", ["MESH:D005947"]),
    ("Chemical", "-,MESH:D005947, D005632,", ["MESH:D005947", "MESH:D005632"]),
    ("Chemical", "-,-", []),
    ("Gene", "19;None|20,-1", ["NCBIGene:19", "NCBIGene:20"]),
    ("Gene", "19(Tax:9606);20(Tax:10090)", ["NCBIGene:19", "NCBIGene:20"]),
    *(
        (kind, "19", ["NCBIGene:19"])
        for kind in ("GeneOrGeneProduct", "FamilyName", "STARGENE", "gene_protein", "GENE-Y", "Proteins")
    ),
    ("OrganismTaxon", "9606,10090", ["NCBITaxon:9606", "NCBITaxon:10090"]),
    ("Organisms", "9606", ["NCBITaxon:9606"]),
    ("Chemical", "D005947 D005632", ["MESH:D005947", "MESH:D005632"]),
    ("Species", "*9606", ["NCBITaxon:9606"]),
    ("CellLine", "CVCL_0030,CVCL_J260", ["CVCL_0030", "CVCL_J260"]),
    ("CellLine", "CVCL_0112;NCBITaxID:9606", ["CVCL_0112"]),
    ("cell line", "0030", ["CVCL_0030"]),
    ("CellLine", "9606", ["NCBITaxon:9606"]),
    ("Disease", "19", ["19"]),
    ("Concept", "LOCAL:her2+", ["LOCAL:her2+"]),
]


@pytest.mark.parametrize(("kind", "written", "concepts"), CASES)
def test_an_id_string(kind, written, concepts):
    assert list(identifiers.concepts_of(written, kind)) == concepts


def test_id_strings_go_out_as_they_came_in(desk, tmp_path):
    text = "".join(
        f"{n}|t|Case {n}.\n{n}|a|\n{n}\t0\t4\tCase\t{c[0]}\t{c[1]}\n\n" for n, c in enumerate(CASES, 1)
    )
    import_text(desk, text, as_gold=True)
    export(desk, tmp_path / "out", "pubtator")
    assert (tmp_path / "out").read_text("utf-8") == text


def test_labels_that_were_once_read_otherwise_add_nothing(desk, monkeypatch):
    text = "1|t|ABC1 is a gene.\n1|a|\n1\t0\t4\tABC1\tGeneOrGeneProduct\t19\n"
    with monkeypatch.context() as patch:
        patch.setattr(spans, "meaning", lambda _: ("any", ("19",)))
        import_text(desk, text, as_gold=True)
    again = import_text(desk, text, as_gold=True)
    assert (again.decisions, again.known_decisions, again.disputes, len(gold(desk))) == (0, 1, 0, 1)
    assert "an earlier import read otherwise" in "".join(again.lines())
    assert import_text(desk, text.replace("19", "20"), as_gold=True).disputes == 1


def test_an_id_whose_infon_was_once_unknown_starts_no_dispute(desk, monkeypatch):
    text = (
        "<collection><document><id>1</id><passage><offset>0</offset><text>ABC1 is a gene.</text>"
        '<annotation id="0"><infon key="NCBI Gene identifier">19</infon><infon key="type">GENERIF</infon>'
        '<location offset="0" length="4"/><text>ABC1</text></annotation></passage></document></collection>'
    )
    with monkeypatch.context() as patch:
        patch.setattr(bioc, "_ID_KEYS", ())
        import_text(desk, text, as_gold=True)
    again = import_text(desk, text, as_gold=True)
    assert (again.decisions, again.disputes, len(gold(desk))) == (0, 0, 1)
