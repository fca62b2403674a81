"""Whatever is written comes back unchanged, or the writer names the document and the character."""

import csv
import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.independent import assert_independent_reading
from tests.formats.samples import TEXT, TITLE, labels, read_all
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.corpora import pubtator as our_pubtator
from wsd_desk.formats.corpora.standoff import Standoff
from wsd_desk.formats.fitting import Fitting, NeedsSimplifying
from wsd_desk.formats.registry import WRITERS
from wsd_desk.formats.writing import write
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

AWKWARD = [
    *"ab .|\"'&<>\\,;%=\t\n\r\0\x0b\x85\xa0\u2028\ufeff\uffff\u0301İß𝛽😀",
    "<e>",
    "&amp;",
    "|t|",
    "\r\n",
    "]]>",
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), min_size=1, max_size=12).map(
    "".join
)
CONCEPTS = ["C9900001", "MESH:D999001", "LOCAL:cold-war"]


def answer(document, spans, concepts=("C9900001",), outcome="any", term="cold"):
    return Answer(Mention(document, tuple(spans), term, tuple(CONCEPTS)), Decision(outcome, tuple(concepts)))


@st.composite
def annotated_documents(draw, several):
    text = draw(TEXTS)
    document = Document(text, draw(TEXTS | st.just("101")), draw(st.integers(0, len(text))))
    answers = {}
    for _ in range(draw(st.integers(1, 3))):
        ends = sorted(draw(st.sets(st.integers(0, len(text)), min_size=2, max_size=4)))
        spans = tuple(zip(ends[::2], ends[1::2], strict=False))
        concepts = draw(
            st.lists(st.sampled_from(CONCEPTS), unique=True, min_size=not several, max_size=1 + several)
        )
        outcome = draw(st.sampled_from(["any", "all"])) if concepts[1:] else "any" if concepts else "none"
        answers[spans] = answer(document, spans, concepts, outcome, draw(TEXTS))
    return AnnotatedDocument(document, tuple(answers.values()))


def meanings(documents):
    return sorted(
        (d.document.text, a.mention.spans, a.decision.outcome, a.decision.concepts)
        for d in documents
        for a in d.answers
    )


def written(documents, path, name, simplify=False):
    fitted = list(Fitting(name, Report(), simplify).fit(documents))
    if fitted:
        write(fitted, path, name)
    return fitted


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=60)
@given(data=st.data())
def test_any_text_and_spans_come_back_or_are_refused_by_name(name, data):
    documents = data.draw(st.lists(annotated_documents(several=name != "msh-wsd"), min_size=1, max_size=2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out")
        try:
            written(documents, path, name)
        except NeedsSimplifying as refusal:
            assert any(str(refusal).startswith(f"Document {d.document.id}: ") for d in documents)
            assert re.search(r"\(U\+[0-9A-F]{4}\) at character \d|discontinuous mention", str(refusal))
            if not (documents := written(documents, path, name, simplify=True)):
                return
        if name == "csv":
            with path.open(encoding="utf-8-sig", newline="") as file:
                cells = [cell for row in csv.reader(file) for cell in row]
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
        elif name == "conll":
            rows = [line.split("\t") for line in path.read_text("utf-8").split("\n") if "\t" in line]
            assert "".join(row[0] for row in rows) == "".join(
                "".join(d.document.text.split()) for d in documents
            )
        elif name == "standoff":
            corpus = Standoff(path, Report())
            for annotated in documents:
                corpus.offer(annotated.document)
            assert meanings(corpus.documents()) == meanings(documents)
        else:
            assert meanings(read_all(path)[0]) == meanings(documents)


def test_a_writer_that_loses_something_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(our_pubtator, "title_and_abstract", lambda document: (document.text.upper(), ""))
    with pytest.raises(DeskError, match="Document 101 did not read back the same"):
        written([AnnotatedDocument(Document(TEXT, "101"))], tmp_path / "out", "pubtator")


@pytest.mark.parametrize("name", ["brat", "xmi"])
def test_ids_neither_collide_nor_leave_the_folder(tmp_path, name):
    ids = ["../../up", "/root", "Doc", "doc", "doc_2", "doc", "CON", "x" * 400, ""]
    written(
        [AnnotatedDocument(Document(f"Text {n}", id_)) for n, id_ in enumerate(ids)], tmp_path / "out", name
    )
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    files = [path.name.lower() for path in (tmp_path / "out").iterdir()]
    assert len(set(files)) == len(files)
    read = {each.document.text: each.document.id for each in read_all(tmp_path / "out")[0]}
    assert len(read) == len(ids)
    assert [read[f"Text {n}"] for n in range(7)] == ids[:7]  # no file can be named after the last two


def test_terms_that_differ_in_case_get_files_that_windows_tells_apart(tmp_path):
    document = Document("CA, Ca", "101")
    answers = answer(document, [(0, 2)], term="CA"), answer(document, [(4, 6)], term="Ca")
    written([AnnotatedDocument(document, answers)], tmp_path / "out", "msh-wsd")
    assert len({path.name.lower() for path in (tmp_path / "out").glob("*.arff")}) == 2
    assert {d.answers[0].mention.term for d in read_all(tmp_path / "out")[0]} == {"CA", "Ca"}


@pytest.mark.parametrize("name", ["pubtator", "bioc-xml", "bioc-json", "brat", "xmi"])
def test_independent_readers_find_the_same_spans(tmp_path, name):
    document = Document(TEXT.replace("β", "𝛽"), "101", len(TITLE))
    answers = answer(document, [(0, 4)]), answer(document, [(41, 45)], CONCEPTS[:2], "all")
    fitted = written([AnnotatedDocument(document, answers)], tmp_path / "out", name)
    assert_independent_reading(tmp_path / "out", name, labels(fitted))


def test_the_top_of_a_jsonl_file_shows_every_column_type(tmp_path):
    """Arrow types a list that is always empty as null, and then fails on the first that is not."""
    bare = [AnnotatedDocument(Document(f"{n} " * 1000, str(n))) for n in range(400)]
    document = Document(TEXT, "101")
    written([*bare, AnnotatedDocument(document, (answer(document, [(0, 4)]),))], tmp_path / "out", "jsonl")
    [mention] = json.loads((tmp_path / "out").read_text("utf-8").partition("\n")[0])["mentions"]
    assert all(value not in ([], None) for value in mention.values())
