"""Exports keep to the rules in the source of the tools that they are for, which each test names."""

import re
import runpy
from pathlib import Path

import cassis
import pytest

from tests.formats.samples import read_all
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.fitting import Fitting
from wsd_desk.formats.identifiers import iri, labels_for, meaning, normalised
from wsd_desk.formats.writing import write
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention, SourceLabel

ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
A, B = "C9900001", "MESH:D999002"


def marked(text, *mentions, finished=True):
    """Each mention is its spans, its type and its id strings."""
    document, answers = Document(text, "1"), []
    for spans, kind, *ids in mentions:
        labels = tuple(SourceLabel(kind, id_) for id_ in ids)
        decision = Decision(*meaning(labels), sources=labels, agreed=2, answered=3)
        answers.append(Answer(Mention(document, tuple(spans), "", ()), decision))
    return AnnotatedDocument(document, tuple(answers), finished=finished, scope="every concept")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def written(annotated, path, name):
    """Return the kinds of remark, and the document as it was fitted."""
    report = Report()
    [fitted] = Fitting(name, report).fit([annotated])
    write([fitted], path, name)
    return " ".join(report.counts), fitted


def labels(annotated):
    return [(answer.mention.spans, answer.decision.sources) for answer in annotated.answers]


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def entities(out):
    """Read with DKPro Core's own type system, which INCEpTION has, and strictly."""
    return cassis.load_cas_from_xmi(out / "1.xmi", typesystem=cassis.load_dkpro_core_typesystem()).select(
        ENTITY
    )


@pytest.mark.parametrize(
    "concept",
    [
        A,
        B,
        "DOID:10459",
        "OMIM:999001",
        "NCBIGene:19",
        "LOCAL:cold war/β",
        "19",
        "p|SUB|S|389|A",
        "HP:1 <2>",
        "urn:x:y",
    ],
)
def test_inception_gets_an_iri_that_stands_for_the_same_concept(concept):
    """`SPARQLQueryBuilder.withIdentifier` puts it between angle brackets, where SPARQL forbids these characters."""
    assert re.fullmatch(r'(https?|urn):[^\x00-\x20<>"{}|^`\\]+', iri(concept))
    assert normalised(iri(concept)) == concept


def test_inception_gets_one_entity_a_span_and_no_identifier_for_none(out):
    """`LayerFactory.namedEntityLayer` has `NO_OVERLAP`."""
    mentions = (
        ([(0, 1)], "X", "D999002"),
        ([(2, 3)], "X", "-1"),
        ([(4, 5)], "X", A, B),
        ([(6, 7)], "X", f"{A}|{B}"),
    )
    remarks, _ = written(annotated := marked("a b c d", *mentions), out, "xmi")
    cui = f"https://uts.nlm.nih.gov/uts/umls/concept/{A}"
    assert [e.identifier for e in entities(out)] == ["http://id.nlm.nih.gov/mesh/D999002", None, cui, cui]
    assert "INCEpTION shows the first" in remarks and "Overlap" not in remarks
    assert labels(read_all(out)[0][0]) == labels(annotated)


def test_inception_is_told_to_allow_overlap_where_it_must(out):
    assert (
        "Overlap set to Any" in written(marked("a b", ([(0, 3)], "X", A), ([(2, 3)], "X", A)), out, "xmi")[0]
    )


def test_an_edit_in_inception_wins_over_what_was_written(out):
    written(marked("a b", ([(0, 1)], "X", "D999002", A), ([(2, 3)], "Y", A)), out, "xmi")
    edit(out / "1.xmi", "mesh/D999002", "mesh/D999003")
    edit(out / "1.xmi", 'value="Y"', 'value="Z"')
    changed, retyped = (answer.decision for answer in read_all(out)[0][0].answers)
    assert (changed.concepts, changed.answered) == (("MESH:D999003",), 0)
    assert retyped.sources == (SourceLabel("Z", A),)


def test_brat_shows_names_without_a_database(out):
    """The client shows an N line's text only for `DB:<NONE>`. `projectconfig.py` needs `<URL>`, and cuts it at `-`."""
    ids = A, B, "LOCAL:x", "ICD-O:1"
    written(marked("abcd", *(([(n, n + 1)], "X", id_) for n, id_ in enumerate(ids))), out, "brat")
    lines = (out / "tools.conf").read_text().partition("[normalization]\n")[2].splitlines()
    assert [line.split("\t")[0] for line in lines] == ["ICD-O", "LOCAL", "MESH", "UMLS"]
    assert all(
        re.fullmatch(r"\S+\tDB:<NONE>, <URL>:[^\s,-]+(, <URLBASE>:[^\s,-]+%s)?", line) for line in lines
    )


def test_brat_gets_type_names_that_it_can_store_and_gives_ours_back(out):
    """`normalize_to_storage_form` turns any other character into `_`, and the type then matches no span."""
    kinds = "T047,T191", "Chemicals & Drugs", "Chemicals___Drugs", "Réaction", "--"
    annotated = marked("abcde", *(([(n, n + 1)], kind, A) for n, kind in enumerate(kinds)))
    assert "respelled" in written(annotated, out, "brat")[0]
    used = set(re.findall(r"^T\d+\t(\S+)", (out / "1.ann").read_text("utf-8"), re.MULTILINE))
    assert used == {"T047_T191", "Chemicals___Drugs", "R_action", "Concept"}
    assert used == set((out / "annotation.conf").read_text().partition("[relations]")[0].split()[1:])
    assert labels(read_all(out)[0][0]) == labels(annotated)


@pytest.mark.parametrize(
    ("text", "spans", "fragments"),
    [
        ("common\n  cold", [(0, 13)], "0 6;9 13"),
        ("common \r\n\r\ncold", [(0, 15)], "0 6;11 15"),
        ("common\n  cold", [(0, 6), (9, 13)], "0 6;9 13"),
        ("common\tcold\n", [(0, 12)], "0 6;7 11"),
    ],
)
def test_brat_gets_fragments_for_a_mention_across_a_line_break(out, text, spans, fragments):
    """`annotation.py` reads by the line, and wants the quote to be the fragments joined by one space."""
    written(annotated := marked(text, (spans, "X", A)), out, "brat")
    assert (out / "1.ann").read_text().splitlines()[0] == f"T1\tX {fragments}\tcommon cold"
    assert labels(read_all(out)[0][0]) == labels(annotated)


def test_an_edit_in_brat_wins_over_our_notes(out):
    written(marked("a b", ([(0, 1)], "A B", "D999002"), ([(2, 3)], "X", "-1")), out, "brat")
    edit(out / "1.ann", "MESH:D999002", "MESH:D999003")
    edit(out / "1.ann", "T1\tA_B", f"N9\tReference T2 UMLS:{A}\tb\nT1\tY")
    assert [answer.decision.sources for answer in read_all(out)[0][0].answers] == [
        labels_for("any", ("MESH:D999003",), "Y"),
        labels_for("any", (f"UMLS:{A}",), "X"),
    ]


@pytest.mark.parametrize("name", ["bioc-xml", "bioc-json"])
def test_teamtat_s_splitting_of_a_discontinuous_mention_is_told(out, name):
    """`Document#detach_annotations_relations` makes an annotation for each location."""
    assert "TeamTat splits" in written(marked("a b c", ([(0, 1), (4, 5)], "X", A)), out, name)[0]


def test_conll_has_bio_tags_last_and_no_sentence_end_inside_a_mention(out):
    mentions = ([(0, 10)], "A b", A, B), ([(18, 22)], "X", "-1"), ([(22, 27)], "X", f"{A}|{B}")
    remarks, _ = written(marked("St. John's it is. Antiviral", *mentions), out, "conll")
    assert out.read_text().split("\n") == [
        *("-DOCSTART- -X- O O", ""),
        *(f"St\t0\t2\t{A};{B}\tB-A_b", f".\t2\t3\t{A};{B}\tI-A_b", f"John\t4\t8\t{A};{B}\tI-A_b"),
        *(f"'\t8\t9\t{A};{B}\tI-A_b", f"s\t9\t10\t{A};{B}\tI-A_b"),
        *("it\t11\t13\t_\tO", "is\t14\t16\t_\tO", ".\t16\t17\t_\tO", ""),
        *("Anti\t18\t22\t-1\tB-X", f"viral\t22\t27\t{A}|{B}\tB-X", "", ""),
    ]
    assert "inside a word" in remarks
    with pytest.raises(DeskError, match="is CoNLL"):
        read_all(out)


@pytest.mark.parametrize(
    ("other", "remark", "finished"),
    [
        ([(2, 3)], "Nested", True),
        ([(4, 7)], "overlap a longer", False),
        ([(0, 1), (6, 7)], "Discontinuous", False),
    ],
)
def test_conll_keeps_the_longest_mention_and_owns_up_to_a_gap(out, other, remark, finished):
    remarks, fitted = written(marked("a b c d", (other, "Y", A), ([(0, 5)], "X", A)), out, "conll")
    assert [line.split()[-1] for line in out.read_text().splitlines()[2:-1]] == ["B-X", "I-X", "I-X", "O"]
    assert (remark in remarks, fitted.finished) == (True, finished)


def test_the_manual_s_recipe_for_spacy(tmp_path, monkeypatch):
    spacy = pytest.importorskip("spacy")
    page = (Path(__file__).parents[3] / "docs" / "other-tools.md").read_text("utf-8")
    (tmp_path / "recipe.py").write_text(re.search(r"```py\n(.*?)```", page, re.DOTALL)[1])
    mentions = ([(0, 11)], "X", A), ([(7, 11)], "Y", A), ([(20, 25)], "X", B)
    both = [marked("Common cold and antiviral", *mentions, finished=finished) for finished in (True, False)]
    write(both, tmp_path / "train.jsonl", "jsonl")
    monkeypatch.setattr("sys.argv", ["recipe.py", str(tmp_path / "train.jsonl")])
    runpy.run_path(str(tmp_path / "recipe.py"))
    docs = list(spacy.tokens.DocBin().from_disk(tmp_path / "train.spacy").get_docs(spacy.blank("en").vocab))
    assert [[token.ent_iob_ for token in doc] for doc in docs] == [["B", "I", "O", ""], ["B", "I", "", ""]]
    assert [(entity.label_, entity.kb_id_) for entity in docs[0].ents] == [("X", A)]
