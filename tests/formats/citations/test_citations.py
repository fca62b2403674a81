"""The readers of citations."""

import openpyxl
import pytest

from tests.formats.samples import (
    ABSTRACT,
    ABSTRACT_TEXT,
    MEDLINE,
    PUBMED_XML,
    RIS,
    TEXT,
    TITLE,
    read_all,
    read_content,
)
from wsd_desk.errors import DeskError
from wsd_desk.formats.citations.pubmed_xml import Deletion, citations

MATH = """<m:math xmlns:m="http://www.w3.org/1998/Math/MathML">
  <m:msup> <m:mn>10</m:mn> <m:mn>3</m:mn> </m:msup></m:math>"""


def texts(documents):
    return [(annotated.document.id, annotated.document.text) for annotated in documents]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("<AbstractText>Ca<sup>2+</sup>, m<sup>2</sup>, 10<sup>-5</sup></AbstractText>", "Ca2+, m2, 10^-5"),
        (f"<AbstractText>Of {MATH} cells</AbstractText>", "Of 10^3 cells"),
        ("<AbstractText>H<sub><i>2</i></sub>O &alpha; 5\u00a0g</AbstractText>", "H2O α 5\u00a0g"),
        (
            '<AbstractText Label="AIM">A.</AbstractText><AbstractText Label="RESULT">B.</AbstractText>',
            "AIM: A. RESULT: B.",
        ),
    ],
)
def test_pubmed_markup_keeps_its_meaning(tmp_path, parts, expected):
    before, after = PUBMED_XML.split("<Abstract>")[0], PUBMED_XML.split("</Abstract>")[1]
    documents, _ = read_content(tmp_path, f"{before}<Abstract>{parts}</Abstract>{after}")
    assert texts(documents) == [("101", f"{TITLE} {expected}")]


def test_books_and_deletions(tmp_path):
    more = (
        "<PubmedBookArticle><BookDocument><PMID>102</PMID><Book><BookTitle>Colds</BookTitle></Book></BookDocument>"
        "</PubmedBookArticle><DeleteCitation><PMID>103</PMID></DeleteCitation></PubmedArticleSet>"
    )
    documents, report = read_content(tmp_path, PUBMED_XML.replace("</PubmedArticleSet>", more))
    assert texts(documents) == [("101", TEXT), ("102", "Colds")]
    assert report.lines()[1].endswith("line 10: PMID 103")
    article, _, deletion = citations(tmp_path / "sample")
    assert (article.headings, article.journal, deletion) == ((("D999001", "Mice"),), "0012", Deletion("103"))


def test_medline_records_part_without_an_empty_line_and_pmc_ids_do_not_part_them(tmp_path):
    content = f"{MEDLINE}PMID- 102\nTI  - Only a title.\n\nPMC - PMC9\nPMID- 103\nTI  - Third.\n\nPMID- 104\nDP  - 2020"
    documents, report = read_content(tmp_path, content)
    assert texts(documents) == [("101", TEXT), ("102", "Only a title."), ("103", "Third.")]
    assert "line 14: it has neither a title nor an abstract" in report.lines()[1]


def test_ris_keeps_a_record_without_an_end_and_takes_no_foreign_number_for_a_pmid(tmp_path):
    content = (
        RIS.replace("ER  -\n", "") + "TY  - JOUR\nTI  - p < 0.05 &amp; n > 3\nAN  - 2003114\nDB  - Embase"
    )
    assert texts(read_content(tmp_path, content)[0]) == [("101", TEXT), ("sample-7", "p < 0.05 & n > 3")]


def test_abstract_text_with_a_title_only_a_book_and_no_number(tmp_path):
    bare = "2. J Inv. 2021;2:3.\n\n[No abstract].\n\n[Article in French]\n\nGamma C.\n\nPMID: 102\n"
    book = (
        "3. Colds.\n\nDelta D(1).\n\nIn: A Book [Internet]. Town: Press; 2024.\n\nA chapter.\n\nPMID: 103\n"
    )
    documents, report = read_content(tmp_path, f"{ABSTRACT_TEXT}\n\n{bare}\n\n{book}")
    assert texts(documents) == [("101", TEXT), ("102", "[No abstract]."), ("103", "Colds. A chapter.")]
    assert report.lines() == []
    assert texts(read_content(tmp_path, ABSTRACT_TEXT.removeprefix("1. "))[0]) == [("101", TEXT)]


def test_plain_text_parts_at_two_empty_lines(tmp_path):
    documents, _ = read_content(tmp_path, "Title\r\n\r\nFirst 𝛽.\r\n\r\n \r\nSecond.\r\n", "notes.txt")
    assert texts(documents) == [("notes", "Title\n\nFirst 𝛽."), ("notes-2", "Second.")]
    assert [annotated.document.title_end for annotated in documents] == [5, 0]


@pytest.mark.parametrize(
    "table",
    [
        f"My search\n\nPubMed ID;ARTICLE TITLE; abstract \n;;\n101.0;{TITLE};{ABSTRACT}\n",
        f'Abstract\n\nabstract\tnotes\ttitle\tpmid\n{ABSTRACT}\t"a" b\t{TITLE}\t101\n',
        f'sep=,\nPMID, Title, Abstract,\n"101", "{TITLE}", "{ABSTRACT}",\n'.replace(" Skin", "\r\nSkin"),
    ],
    ids=["semicolons under a title", "tabs", "quoted"],
)
def test_tables_as_people_save_them(tmp_path, table):
    assert texts(read_content(tmp_path, table)[0]) == [("101", TEXT)]


def test_a_tsv_may_quote_its_cells_or_not(tmp_path):
    documents, _ = read_content(
        tmp_path, 'pmid\ttitle\n1\t"Cold" rooms\n2\t"A ""cold""\nroom"\n3\t5" nails\n'
    )
    assert texts(documents) == [("1", '"Cold" rooms'), ("2", 'A "cold" room'), ("3", '5" nails')]


def test_a_row_that_spills_over_is_skipped_and_an_open_quote_is_refused(tmp_path):
    documents, report = read_content(tmp_path, "pmid,title\n1,Cold, damp\n2,Warm\n")
    assert texts(documents) == [("2", "Warm")]
    assert "line 2: 3 cells under a header of 2" in "\n".join(report.lines())
    with pytest.raises(DeskError, match="line 2: a quotation mark is never closed"):
        read_content(tmp_path, 'pmid,title\n1,"Cold\n2,Warm\n')


def test_excel_on_a_later_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Abstract"], [], ["PMID", "Title", "Abstract"], [101, TITLE, ABSTRACT]):
        sheet.append(row)
    book.save(tmp_path / "search.xlsx")
    assert texts(read_all(tmp_path / "search.xlsx")[0]) == [("101", TEXT)]


def test_a_table_without_abstracts_says_so_and_lists_what_to_fetch(tmp_path):
    documents, report = read_content(tmp_path, f"PMID,Title,Authors\n101,{TITLE},A\n102,Second.,B\n")
    assert texts(documents) == [("101", TITLE), ("102", "Second.")]
    assert report.to_fetch == ["101", "102"]
    assert "without abstracts" in report.lines()[0]
