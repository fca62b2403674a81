"""The exports of databases and reference managers give the ids and the texts that PubMed would."""

import json

import openpyxl
import pytest

from tests.formats.samples import read_all, read_content
from wsd_desk.formats.citations.latex import from_latex
from wsd_desk.formats.citations.notices import without_notices
from wsd_desk.formats.citations.record import MAYBE_PMIDS, NOTICES, UNREAD

TEXT = "Cold stress Rats lost weight."
EXPORTS = {
    "Web of Science text": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Doe, A\n   Roe, B\n"
    "TI Cold\n   stress\n"
    "ID COLD; RATS\nAB Rats lost\n   weight. (C) 2009 Cold River Ltd. All rights reserved.\nPY 2009\n"
    "PM 31000001\nER\n\nEF",
    "BibTeX": '% Encoding: UTF-8\n@string{y = "20"}\n@ARTICLE{Doe 2009,\n Title = "{Cold} " # {stress},\n'
    ' year = y # "09",\n'
    " note = {x}, note = {y},\n%abstract = {Old},\n abstract = {Rats \\emph{lost}\n  weight.},\n"
    " pubmed_id={31000001}}\n",
    "EndNote tagged text": "%0 Journal Article\n%A Doe, A\n%T Cold stress\n%D 2009\n%X Rats lost\n\n"
    "weight.\n%M 31000001\n%W NLM\n",
    "RefWorks tagged text": "RT Journal Article\nSR Electronic(1)\nID 7\nT1 Cold stress\nYR 2009\n"
    "AB Rats lost\nweight.\n"
    "NO PMID: 31000001\n",
    "MEDLINE": "<1. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 600000001\nPM  - 31000001 [https://example.org]\n"
    "TI  - Cold <em>stress</em>\nAB  - <p>Rats lost weight.</p> Copyright © 2009 Cold River.\nYR  - 2009\n",
    "Europe PMC JSON": '{"hitCount": 1, "resultList": {"result": [{"id": "31000001", '
    '"source": "MED", "pubYear": "2009",'
    '"title": "Cold &lt;i&gt;stress&lt;/i&gt;", "abstractText": "Rats lost weight.", '
    '"authorList": {"author": []}}]}}',
    "JSONL": '[{"id": "http://example.org/1", "title": "Cold stress", "abstract": "Rats lost weight. © 2009 Press",\n'
    '"note": "PMID: 31000001", "author": [{"family": "van der Doe"}], "issued": {"date-parts": [[2009, 3]]}}]',
    "RIS": "TY  - JOUR\nTI  - Cold stress\nAB  - Rats lost weight.\nDO  - 10.1000/a\nC2  - 31000001\nDB  - Scopus\n"
    "Y1  - Spring 2009\nER  - \n",
    "table of citations": "PT\tTI\tID\tAB\tPY\tUT\n"
    "J\tCold stress\tCOLD; RATS\tRats lost weight.\t2009\tMEDLINE:31000001\n",
}


def found(tmp_path, content):
    return [(each.document.id, each.document.text) for each in read_content(tmp_path, content)[0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_the_same_citation(tmp_path, name, encoding):
    [each], report = read_content(tmp_path, EXPORTS[name].replace("\n", "\r\n").encode(encoding), "saved.txt")
    assert (each.document.id, each.document.text, each.document.metadata["year"]) == (
        "31000001",
        TEXT,
        "2009",
    )
    assert list(report.formats) == [name]
    assert set(report.counts) <= {NOTICES, "Files read as utf-16, not UTF-8"}


@pytest.mark.parametrize("name", EXPORTS)
def test_two_exports_that_were_joined_give_both_citations(tmp_path, name):
    content = EXPORTS[name] + "\n" + EXPORTS[name].replace("31000001", "31000002")
    assert found(tmp_path, content) == [("31000001", TEXT), ("31000002", TEXT)]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("AN  - pmid:31000001", "31000001"),
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/31000001/", "31000001"),
        ("C2  - PMID: 31000001", "31000001"),
        ("DB  - Ovid MEDLINE(R)\nID  - 31000001", "31000001"),
        ("PMID- 31000001", "31000001"),
        ("PMID  - 31000001", "31000001"),
        ("DB  - cmedm\nDP  - EBSCOhost\nAN  - 31000001", "31000001"),
        ("N1  - PMID: NLM31000001.", "31000001"),
        ("C3  - PUBMED 31000001,EMBASE 600000001", "31000001"),
        ("L1  - https://www.ncbi.nlm.nih.gov/pubmed/?term=31000001", "31000001"),
        (
            "UR  - http://www.ncbi.nlm.nih.gov/entrez/query.fcgi?db=PubMed&dopt=Citation&list_uids=31000001",
            "31000001",
        ),
        ("UR  - https://www.ncbi.nlm.nih.gov/pubmed/?term=2009", "10.1000/a"),
        ("C2  - 31000001", "10.1000/a"),
        ("DB  - PubMed Central\nAN  - 31000001", "10.1000/a"),
        ("N1  - Comment in: J Cold. 2009; PMID: 31000002", "10.1000/a"),
        ("N1  - A duplicate of PMID 31000002", "10.1000/a"),
    ],
)
def test_a_number_is_a_pmid_only_where_the_record_says_so(tmp_path, tags, expected):
    content = f"TY  - JOUR\nTI  - Cold\nDO  - https://doi.org/10.1000/a\n{tags}\nER  - \n"
    assert found(tmp_path, content) == [(expected, "Cold")]


@pytest.mark.parametrize("column", ["PubMed ID (PMID)", "article_pmid", "PM", "MEDLINE"])
def test_other_headings_for_a_pmid(tmp_path, column):
    assert found(
        tmp_path, f"Article name,Abstract (English),{column}\nCold stress,Rats lost weight.,31000001\n"
    ) == [("31000001", TEXT)]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("TY  - JOUR\nTI  - Cold\nC2  - 31000001\nER  - \n", "C2"),
        ("Title,Year,uid\nCold,2009,31000001\n", "uid"),
    ],
)
def test_a_number_that_may_be_a_pmid_is_named(tmp_path, content, name):
    assert [remark.detail for remark in read_content(tmp_path, content)[1].remarks[MAYBE_PMIDS]] == [name]


@pytest.mark.parametrize("column", ["PubMed ID", "ID", "DOI"])
@pytest.mark.parametrize(
    "junk",
    [
        "0",
        "0.0",
        "-1",
        "N/A",
        "n.a.",
        "NaT",
        "not found",
        "doe@example.org",
        "?",
        "#REF!",
        "3.1E+07",
        "https://example.org/a?id=5",
    ],
)
def test_junk_is_no_id(tmp_path, column, junk):
    content = f"{column},Title\n{junk},Cold\n{junk},Lead\n"
    assert found(tmp_path, content) == [("sample-2", "Cold"), ("sample-3", "Lead")]


@pytest.mark.parametrize(
    "abstract",
    [
        "Rats lost weight. © 2024 Cold River Press. All rights reserved.",
        "Rats lost weight.Copyright © 2024, The Author(s), under exclusive licence to Cold River B.V.",
        "Rats lost weight. (PsycInfo Database Record (c) 2024 APA, all rights reserved)",
        "Rats lost weight. © 2024 Doe et al. This is an open access article under the CC BY license.",
        "Rats lost weight. [ABSTRACT FROM AUTHOR]",
        "© 2024 Cold River B.V. All rights reserved.Rats lost weight.",
        "© 2024 The Authors. Rats lost weight.",
        "Rats lost weight. Â© 2024 Cold River.",
        "Rats lost weight. ? 2024 Cold River Ltd. All rights reserved.",
        "Rats lost weight. © 2024 Cold River SAS. Tous droits réservés.",
        "Rats lost weight. This is an open access article under the CC BY license.",
        "Rats lost weight. Published 2024. This article is a U.S. Government work and is in the public domain.",
        "Rats lost weight. Graphical abstract: [Figure not available: see fulltext.] © 2024, Cold River.",
    ],
)
def test_a_notice_is_left_out(abstract):
    assert without_notices(abstract)[0] == "Rats lost weight."


@pytest.mark.parametrize(
    "abstract",
    [
        "We used the ColdCare© scale. It was valid.",
        "Groups were (a) cold, (b) warm. (c) 2000 rats were kept as controls.",
        "Journals differ. Copyright law hinders mining.",
        "We used ColdStat (© 2009 Cold River) for all tests.",
        "Rats were cold. © 2024 Cold River. A second study found that they lost weight.",
        "No abstract thinking was impaired.",
    ],
)
def test_text_that_resembles_a_notice_stays(abstract):
    assert without_notices(abstract) == (abstract, "")


@pytest.mark.parametrize(
    "abstract",
    ["No summary available.", "An abstract is unavailable.", "Abstract not available for this article"],
)
def test_other_placeholders(abstract):
    assert without_notices(abstract) == ("", abstract)


def test_a_placeholder_is_no_abstract_and_a_heading_is_a_label(tmp_path):
    content = (
        "Title,Abstract\nA,[No abstract available]\nB,Not available.\nC,<h4>Aim</h4>Cold.<h4>End</h4>Hot."
    )
    assert [text for _, text in found(tmp_path, content)] == ["A", "B", "C Aim: Cold. End: Hot."]


def test_pubmed_gives_one_text_in_xml_and_in_medline(tmp_path):
    abstract = "Rats lost weight. Copyright 1999 Cold River."
    xml = (
        f"<MedlineCitation><PMID>7</PMID><ArticleTitle>Cold.</ArticleTitle><Abstract><AbstractText>{abstract}"
        "</AbstractText></Abstract><PubDate><MedlineDate>Winter 2009-2010</MedlineDate></PubDate></MedlineCitation>"
    )
    assert found(tmp_path, xml) == found(tmp_path, f"PMID- 7\nOWN - NLM\nTI  - Cold.\nAB  - {abstract}\n")
    assert read_content(tmp_path, xml)[0][0].document.metadata["year"] == "2009"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"5% of rats & mice, IL_6 at ~5 mm, for $5 or US$10",
            "5% of rats & mice, IL_6 at ~5 mm, for $5 or US$10",
        ),
        (
            r"TNF-$\alpha$ and IL-1{\textbeta} in M{\"u}ller\'{e} na\"{\i}ve",
            "TNF-α and IL-1β in Mülleré naïve",
        ),
        (r"p {\textless} 0.05, p$<$0.01, 5\% {[}CI{]} \& $\geq$2", "p < 0.05, p<0.01, 5% [CI] & ≥2"),
        (r"H$_{2}$O, Ca$^{2+}$, $10^5$", "H2O, Ca<sup>2+</sup>, 10<sup>5</sup>"),
        (r"\textit{E.~coli} 5'' end, ``cold'' 1--2", "E. coli 5” end, “cold” 1–2"),
        (r"the 5'' end of \unknown x", r"the 5'' end of \unknown x"),
    ],
)
def test_latex_loses_no_text(latex, text):
    assert from_latex(latex) == text


def test_a_broken_bibtex_entry_is_named_and_the_rest_come_in(tmp_path):
    content = "@article{a, title={Open { here}}\n\n@article{\n title={No key}}\n@book(b, title={B})\n@a{b, title={C}}"
    documents, report = read_content(tmp_path, content)
    assert [each.document.text for each in documents] == ["No key", "B", "C"]
    assert [remark.line for remark in report.remarks["Records skipped"]] == [1]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Title,Authors,Findings,Year\nCold,A van der Doe,Rats lost weight.,2009\n", "Findings"),
        (
            "Title,Abstract,Abstract,\nCold,A.,Rats lost weight.,So did mice.\n",
            "Abstract (column 3), (column 4)",
        ),
        ("Title,Text,Abstract,Labels\nCold,Rats lost weight.,A.,1\n", "Text, Labels"),
        ("TY  - JOUR\nTI  - Cold\nAB  - A.\nN2  - Rats lost weight.\nER  - \n", "N2"),
        ("Title,Abstract,Subtitle,Aside,Year\nCold,A.,Trial,RATS LOST WEIGHT,2009\n", "Subtitle, Aside"),
        ("Topic,Abstract,Year\nHypothermia,Rats lost weight.,2009\n", "Topic"),
        ("Title,Abstract,Diseases,ISSN\nCold,A.,D999001;D999002,1234-5678\n", "Diseases"),
        ("Title,Abstract,Original Title\nCold,A.,Le froid chez les rats\n", "Original Title"),
        ("@misc{a, title={Cold}, review={Rats lost weight.}}", "review"),
        (
            json.dumps(
                {"resultList": {"result": [{"title": "Cold", "more": {"text": ["Rats lost weight."]}}]}}
            ),
            "more.text",
        ),
    ],
)
def test_text_that_is_not_read_is_named(tmp_path, content, names):
    assert [remark.detail for remark in read_content(tmp_path, content)[1].remarks[UNREAD]] == [names]


def test_pm_is_a_pmid_only_among_the_tags_of_web_of_science(tmp_path):
    assert found(tmp_path, "pt\t TI\tpm\nJ\tCold\t31000001\n") == [("31000001", "Cold")]
    assert found(tmp_path, "Title,Year,PM\nSmog,2009,35\n") == [("sample-2", "Smog")]


def test_a_sheet_that_is_not_read_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title Primary", "Abstract"], ["Cold stress", "Rats lost weight."]):
        book.active.append(row)
    book.create_sheet("Later").append(["Lead in water", "Lead rose."])
    book.create_sheet("Empty")
    book.save(tmp_path / "search.xlsx")
    [each], report = read_all(tmp_path / "search.xlsx")
    assert each.document.text == TEXT
    assert [remark.detail for remarks in report.remarks.values() for remark in remarks] == ["Later"]


def test_europe_pmc_without_abstracts_lists_what_to_fetch(tmp_path):
    results = [
        {"id": "31000001", "source": "MED", "title": "Cold", "journalTitle": "J Cold"},
        {"id": "512345", "source": "CBA", "title": "Lead", "journalTitle": "J Lead"},
    ]
    documents, report = read_content(tmp_path, json.dumps({"resultList": {"result": results}}, indent=1))
    assert ([each.document.id for each in documents], report.to_fetch) == (
        ["31000001", "CBA512345"],
        ["31000001"],
    )


@pytest.mark.parametrize(("saved", "used"), [("cp1253", "cp1252"), ("shift-jis", "utf-8")])
def test_a_guessed_encoding_is_named_with_the_option(tmp_path, saved, used):
    _, report = read_content(tmp_path, "Title,Abstract\nFever,TNF-α ± 1.\n".encode(saved))
    assert f"read as {used}" in report.lines()[0]
    assert "--encoding" in report.lines()[1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-32"])
def test_the_only_accent_may_be_the_last_letter(tmp_path, encoding):
    assert found(tmp_path, "A cold café".encode(encoding)) == [("sample", "A cold café")]
