"""Hostile files are refused at once, and read nothing else."""

import gzip
import zipfile

import pytest

from tests.formats.samples import MEDLINE, PUBMED_XML, TEXT, read_all, read_content
from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.names import file_name
from wsd_desk.formats import Report, read

ARTICLE = "<MedlineCitation><PMID>1</PMID><ArticleTitle>&e9;</ArticleTitle></MedlineCitation>"


def test_entity_expansion(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(DeskError, match="declares XML entities"):
        read_content(tmp_path, f'<!DOCTYPE MedlineCitation [<!ENTITY e0 "ha">{entities}]>{ARTICLE}')


@pytest.mark.parametrize("declaration", ['<!ENTITY e9 SYSTEM "{}">', '<!ENTITY % e SYSTEM "{}"> %e;'])
def test_external_entities(tmp_path, declaration):
    (tmp_path / "secret").write_text("<<< not a DTD")
    doctype = f"<!DOCTYPE MedlineCitation [{declaration.format((tmp_path / 'secret').as_uri())}]>"
    with pytest.raises(DeskError, match="declares XML entities"):
        read_content(tmp_path, doctype + ARTICLE)


def test_a_dtd_is_never_opened(tmp_path):
    (tmp_path / "broken.dtd").write_text("<<< not a DTD")
    documents, _ = read_content(
        tmp_path, PUBMED_XML.replace("pubmed.dtd", (tmp_path / "broken.dtd").as_uri())
    )
    assert documents[0].document.text == TEXT


@pytest.mark.parametrize(
    "start",
    ["", MEDLINE, "1|t|", '{"text": "', '{"documents": [{"id": "', "pmid,title\n1,", "<collection><a>"],
)
def test_an_endless_line(tmp_path, start):
    filler = b"<b/>" + b" " * 60 if start.startswith("<") else b"a" * 64
    content = start.encode() + filler * (streams.RECORD_LIMIT // 64 + 20_000)
    with pytest.raises(DeskError, match="longer than the limit of 16 MB"):
        read_content(tmp_path, gzip.compress(content, 1))


@pytest.mark.parametrize(
    "content", ["<collection>" + "<a>" * 5000, '{"documents": [' + "[" * 50_000], ids=["xml", "json"]
)
def test_deep_nesting(tmp_path, content):
    with pytest.raises(DeskError, match="broken"):
        read_content(tmp_path, content)


def test_marks_that_are_never_closed_take_no_quadratic_time(tmp_path):
    with pytest.raises(DeskError, match="no term is marked"):
        read_content(tmp_path, f'@RELATION A_B\n@DATA\n1,"{"<e>x" * 300_000}",M1')


def test_bombs(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_FREE_EXPANSION", 1 << 20)
    lines = b"cold\n\n\n" * 2_000_000
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", lines)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(lines))
    for name in ("bomb.zip", "bomb.gz"):
        with pytest.raises(DeskError, match="expands to more than 500 times"):
            next(read(tmp_path / name, Report()))


def test_archives_within_archives(tmp_path):
    path = tmp_path / "0.txt"
    path.write_text("Cold.")
    for depth in (1, 2, 3):
        with zipfile.ZipFile(tmp_path / f"{depth}.zip", "w") as archive:
            archive.write(path, path.name)
        path = tmp_path / f"{depth}.zip"
    with pytest.raises(DeskError, match="nested more than 2 deep"):
        read_all(path)


@pytest.mark.parametrize(
    ("text", "name"),
    [("../a", "%2E.%2Fa"), ("C:\\x.", "C%3A%5Cx%2E"), ("nul", "%6Eul"), ("β cell", "β cell")],
)
def test_file_names(text, name):
    assert file_name(text) == name
