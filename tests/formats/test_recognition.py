"""Formats are told by content, however the file was saved or packed."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from tests.formats.samples import (
    CITATIONS,
    CORPORA,
    MEDLINE,
    PUBMED_XML,
    PUBTATOR,
    TEXT,
    TITLE,
    read_all,
    read_content,
)
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats import Report, read, read_text

SAMPLES = CITATIONS | CORPORA


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED = {
    "plain": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped(inner=text),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_document_however_it_was_saved(tmp_path, name, saved):
    [annotated], report = read_content(tmp_path, SAVED[saved](SAMPLES[name]), "misleading.txt")
    assert list(report.formats) == [name]
    assert (annotated.document.id, annotated.document.text) == ("101", TEXT)
    assert [answer.mention.spans for answer in annotated.answers[:1]] == (
        [((41, 45),)] if name in CORPORA else []
    )
    if name in CITATIONS:
        assert annotated.document.title_end == len(TITLE)


@pytest.mark.parametrize(
    "text",
    [
        "<5% of cold rooms were damp.",
        "[A translated title].\n\nCold, damp rooms.",
        "Title\nCold rooms, and more\nAbstract\nThey were cold, damp and dark.",
        "Abstract, as submitted in spring to the journal\nRooms were cold, damp.",
        "1. Rooms were cold.\n\n2. Mice were not.\n\nPMID: 101",
        "<i>E. coli</i> grows in the cold.",
    ],
)
def test_prose_that_resembles_a_format_stays_plain_text(tmp_path, text):
    [annotated], _ = read_content(tmp_path, text)
    assert annotated.document.text == text


def test_windows_1252_is_read_but_never_preferred_to_utf_8(tmp_path):
    for text, encoding in (("Café at 5 °C – cold", "cp1252"), ("Ã©\u2063§¶ ±µ‰", "utf-8"), ("5° a", "utf-8")):
        assert read_content(tmp_path, text.encode(encoding))[0][0].document.text == text


@pytest.mark.parametrize("name", [name for name, text in SAMPLES.items() if not text.startswith("<")])
def test_an_encoding_can_be_chosen_and_any_but_utf_8_is_named(tmp_path, name):
    (tmp_path / "greek").write_bytes(SAMPLES[name].encode("cp1253"))
    report = Report(encoding="Windows-1253")
    assert [annotated.document.text for annotated in read(tmp_path / "greek", report)] == [TEXT]
    assert report.counts["Files read as cp1253, not UTF-8"] == 1
    assert (
        read_content(tmp_path, SAMPLES[name].encode("utf-16"))[1].counts["Files read as utf-16, not UTF-8"]
        == 1
    )


@pytest.mark.parametrize("name", [name for name, text in SAMPLES.items() if not text.startswith("<")])
def test_a_bad_byte_is_replaced_and_its_line_reported_in_every_text_format(tmp_path, name):
    (tmp_path / "bad").write_bytes(SAMPLES[name].encode().replace("β".encode(), b"\xff"))
    report = Report(encoding="utf-8")
    assert [a.document.text for a in read(tmp_path / "bad", report)] == [TEXT.replace("β", "\ufffd")]
    [[remark]] = [remarks for kind, remarks in report.remarks.items() if "\ufffd" in kind]
    assert "β" in SAMPLES[name].split("\n")[remark.line - 1]


def test_a_character_across_the_end_of_the_sample_leaves_a_file_utf_8(tmp_path):
    text = "a" * ((1 << 20) - 1) + "β"
    assert read_content(tmp_path, text)[0][0].document.text == text


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(DeskError, match="There is no encoding"):
        Report(encoding=encoding)


@pytest.mark.parametrize("name", ["JSONL", "PubTator", "MEDLINE"])
def test_a_file_cut_inside_a_character_keeps_its_other_records(tmp_path, name):
    content = SAMPLES[name].encode()
    documents, report = read_content(tmp_path, content + content[: content.index("β".encode()) + 1])
    assert documents[0].document.text == TEXT
    assert report.remarks


def test_pasted_text_is_recognised_and_named_in_remarks():
    report = Report()
    assert [a.document.text for a in read_text(PUBTATOR + "junk\n", report)] == [TEXT]
    assert report.lines() == ["Lines that belong to no record: 1", "  The pasted text, line 5: junk"]
    with pytest.raises(DeskError, match=r"^The pasted text: is empty"):
        list(read_text(" \n", report))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "is a PDF"),
        (bytes(range(256)), "is not text"),
        ("#FORMAT=WebAnno TSV 3.3\n", "export UIMA CAS XMI"),
        ("<!DOCTYPE html><html>", "web page"),
        ("<DescriptorRecordSet/>", "is a vocabulary"),
        ("<PubmedArticleSet/>", "holds no documents"),
        ('{"name": "settings"}', "holds no documents"),
        ('{"text": "x", "format_version": 2}', "newer WSD Desk"),
        (PUBMED_XML[:-30], "broken or cut short"),
        (CORPORA["BioC JSON"][:-8], "line 5: the JSON is broken"),
        (gzip.compress(MEDLINE.encode())[:-12], "damaged, cut short"),
        (zipped(a="x")[:-9], "damaged, cut short"),
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_wrong_or_broken_file_gets_one_message_that_names_it(tmp_path, content, message):
    with pytest.raises(DeskError, match=message) as raised:
        read_content(tmp_path, content)
    assert str(raised.value).startswith(str(tmp_path / "sample"))


def test_a_name_counts_only_against_plain_text(tmp_path):
    assert read_content(tmp_path, "Abstract\nCold.\nWarm.\n", "one.csv")[1].documents == 2
    for name, message in (("odd.csv", "no column headed"), ("odd.XML", "name it .txt")):
        with pytest.raises(DeskError, match=message):
            read_content(tmp_path, "Cold, damp.\n", name)


def test_a_folder_is_read_deeply_and_names_what_it_passed_over(tmp_path):
    (tmp_path / "more").mkdir()
    for name, content in {
        "more/a.xml": PUBMED_XML,
        "b.TXT": "Cold.",
        "README.txt": "Hi",
        "c.pdf": "%PDF-",
    }.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    documents, report = read_all(tmp_path)
    assert [a.document.id for a in documents] == ["b", "101"]
    assert [remark.file for remark in report.remarks["Files passed over"]] == [
        str(tmp_path / name) for name in ("README.txt", "c.pdf")
    ]


def test_an_archive_is_a_folder_that_its_members_cannot_leave(tmp_path):
    escape = tmp_path / "escaped.txt"
    with tarfile.open(tmp_path / "corpus.tgz", "w:gz") as archive:
        for name, content in {f"../..{escape}": b"Cold.", "in.zip": zipped(p=PUBTATOR + "junk\n")}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    documents, report = read_all(tmp_path / "corpus.tgz")
    assert {a.document.text for a in documents} == {"Cold.", TEXT}
    assert not escape.exists()
    assert report.lines()[1] == f"  {tmp_path / 'corpus.tgz' / 'in.zip' / 'p'}, line 5: junk"


@pytest.mark.parametrize("name", ["PubMed XML", "PubTator", "BioC JSON", "table of citations"])
def test_reading_can_be_cancelled(tmp_path, name):
    def cancel(*_):
        raise Cancelled

    (tmp_path / "file").write_text(SAMPLES[name], encoding="utf-8")
    with pytest.raises(Cancelled):
        list(read(tmp_path / "file", Report(), cancel))
