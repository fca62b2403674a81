import json
import re

import pytest
from lxml import etree

from tests.formats import articles
from wsd_desk.formats import Report, read
from wsd_desk.formats.fitting import Fitting
from wsd_desk.formats.source import BODY_LEFT_OUT
from wsd_desk.formats.writing import write
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Mention
from wsd_desk.sections import Outline

BIOC_TEXT = " ".join(text for *_, text in articles.PASSAGES)


def read_one(folder, content, **options):
    (path := folder / "article").write_text(content, encoding="utf-8")
    (annotated,) = read(path, report := Report(**options))
    return annotated, report


def headings(document):
    return [(each.level, each.title(document.text)) for each in Outline.of(document).sections]


def exported(folder, annotated, name):
    write(Fitting(name, Report()).fit([annotated]), path := folder / "exported", name)
    (back,) = read(path, Report())
    return back


@pytest.mark.parametrize("content", [articles.JATS, articles.bioc()])
def test_without_the_option_the_summary_says_that_there_was_a_body(tmp_path, content):
    annotated, report = read_one(tmp_path, content)
    assert annotated.document.text == articles.CITATION and not headings(annotated.document)
    assert report.counts == {BODY_LEFT_OUT: 1}


def test_jats_comes_whole_and_what_is_left_out_is_counted(tmp_path):
    annotated, report = read_one(tmp_path, articles.JATS, full_text=True)
    assert annotated.document.text.split("\n") == articles.LINES
    assert headings(annotated.document) == [
        (1, "A cold is common [1,2] in winter [3], a…"),
        (1, "2 Methods 𝛼"),
        (2, "Cell culture"),
        (1, "Abbreviations"),
        (1, "Fig. 2 A cold room."),
    ]
    kinds = ["Front", "Descriptions", "Formulas", "Tables", "Reference", "Attached"]
    assert [(kind.split()[0], n) for kind, n in report.counts.items()] == [(kind, 1) for kind in kinds]


def test_an_article_without_a_body_is_named(tmp_path):
    content = articles.JATS.split("<body>")[0] + "</article>"
    annotated, report = read_one(tmp_path, content, full_text=True)
    assert annotated.document.text == articles.CITATION
    assert report.counts["Articles whose file has no body"] == 1


@pytest.mark.parametrize(("annotated", "full_text"), [(False, True), (True, False), (True, True)])
def test_bioc_is_whole_and_unaltered_on_request_or_with_annotations(tmp_path, annotated, full_text):
    found, report = read_one(tmp_path, articles.bioc(annotated), full_text=full_text)
    assert found.document.text == BIOC_TEXT and not report.counts
    assert [answer.mention.text for answer in found.answers] == ["cold"] * annotated
    assert headings(found.document)[1:] == [(1, "Methods"), (2, "Cell culture"), (1, "References")]
    starts = [BIOC_TEXT.index(words) for words in ("We grew", "They were", "On ice")]
    assert list(Outline.of(found.document).paragraphs) == starts


@pytest.mark.parametrize("name", ["jsonl", "bioc-xml", "bioc-json"])
@pytest.mark.parametrize("content", [articles.JATS, articles.bioc(), articles.bioc(True)])
def test_sections_survive_an_export(tmp_path, content, name):
    annotated, _ = read_one(tmp_path, content, full_text=True)
    document = annotated.document
    for sent in (annotated, AnnotatedDocument(document)):
        back = exported(tmp_path, sent, name).document
        assert (back.text, back.title_end) == (document.text, document.title_end)
        assert Outline.of(back) == Outline.of(document) != Outline()


def test_a_mention_across_a_heading_keeps_its_section_in_bioc(tmp_path):
    document = read_one(tmp_path, articles.JATS, full_text=True)[0].document
    span = re.search("culture\nWe", document.text).span()
    answer = Answer(Mention(document, (span,), "", ()), Decision("none"))
    back = exported(tmp_path, AnnotatedDocument(document, (answer,)), "bioc-xml")
    assert back.answers[0].mention.spans == (span,)
    assert [title for _, title in headings(back.document)] == [title for _, title in headings(document)]


@pytest.mark.parametrize("value", ["2-99:1", "4-6:1 2-3:1", "Methods", [{"start": 1}]])
def test_bad_sections_in_jsonl_are_reported_and_the_text_comes_in(tmp_path, value):
    annotated, report = read_one(tmp_path, json.dumps({"id": "1", "text": "A cold day.", "sections": value}))
    assert annotated.document.metadata == {} and report.counts == {"Lists of sections left out": 1}


def test_no_word_of_a_real_body_is_lost(data):
    for path in (data / "formats/pmc-jats").iterdir():
        (annotated,) = read(path, Report(full_text=True))
        text = re.sub(r"\W", "", annotated.document.text)
        skipped = " or ".join(f"ancestor::{tag}" for tag in ("front", "ref-list", "tex-math", "object-id"))
        pieces = etree.parse(path).xpath(
            f"//*[self::body or self::back or self::floats-group]//text()[not({skipped})]"
        )
        assert len(pieces) > 200
        assert [piece for piece in pieces if re.sub(r"\W", "", piece) not in text] == []


def test_the_sections_of_a_real_bioc_article_are_found(data):
    (annotated,) = read(data / "formats/bioc-xml/bconv-CRAFT-example.xml", Report())
    titles = ["Background", "Results and discussion", "Conclusions", "Materials and methods"]
    assert headings(annotated.document) == [(1, title) for title in titles]
