"""A file gives PMIDs to fetch only where its numbers are PMIDs."""

import openpyxl
import pytest

from tests.eutils import serving
from wsd_desk.desk.pubmed import fetch, read_request
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.citations.pmid_list import read_pmids

BOTH = ["31000001", "31000002"]


def pmids(tmp_path, content, name="list.csv"):
    (tmp_path / name).write_text(content, encoding="utf-8")
    report = Report()
    return read_pmids(tmp_path / name, report), [
        (r.line, r.detail) for rs in report.remarks.values() for r in rs
    ]


@pytest.mark.parametrize("name", ["list.csv", "list.txt"])
@pytest.mark.parametrize(
    "content",
    [
        '"PMID"\n"31000001"\n"31000002"\n',
        "31000001.0\n31000002.0\n31000001\n",
        "31000001, 31000002",
        "31000001 " * 200 + "31000002",
        "PMIDs: 31000001, 31000002",
        "PMID: 31000001\nPMID: 31000002\n",
        "['31000001', '31000002']",
        "My search of 2009\n\n31000001\n31000002\n",
        "PMIDs\n\nRow;PubMed ID\n1;31000001\n2;31000002\n",
        ",pmid\n0,31000001.0\n1,31000002.0\n",
        '"31,000,001"\n"31,000,002"\n',
        "31000001,Cold stress,2009\n31000002,Lead in water,2010\n",
        "1,31000001\n2,31000002\n",
        "PMID,Title,Year\n31000001,Cold\tstress,2009\n31000002,Lead,2010\n",
        ",0\n0,31000001\n1,31000002\n",
        '"","x"\n"1",31000001\n"2",31000002\n',
        "My search\n31000001,Cold\n31000002,Lead\n",
        "Title,PMIDs to screen\nCold,31000001\nLead,31000002\n",
        "31000001[pmid] OR 31000002[pmid]",
        "1. 31000001\n2. 31000002\n",
        "- 31000001 # cold\n- 31000002 # lead\n",
        "“31000001”\n“31000002”\n",
        "https://pubmed.ncbi.nlm.nih.gov/31000001/\nhttps://pubmed.ncbi.nlm.nih.gov/31000002/\n",
        "ID,Title,URL\n1,Cold,https://pubmed.gov/31000001\n2,Lead,https://pubmed.gov/31000002\n",
        "PMID- 31000001\nTI  - Cold\n\nPMID- 31000002\nTI  - Lead\n",
    ],
)
def test_lists_as_people_save_them(tmp_path, content, name):
    assert pmids(tmp_path, content, name) == (BOTH, [])


@pytest.mark.parametrize("header", ["PMID\n", "\n"])
def test_a_bad_row_is_named(tmp_path, header):
    assert pmids(tmp_path, f"{header}31000001\nn/a\n31000002\n") == (BOTH, [(3, "n/a")])


@pytest.mark.parametrize(
    "content",
    [
        "ID,Title,Year\n1,Cold stress,2019\n2,Lead in water,2020\n",
        "ID,Title\n31000001,Cold stress\n",
        "Patient ID\n31000001\n31000002\n",
        "Year\n2019\n2020\n",
        "1\n2\n3\n",
        "2\n3\n5\n",
        "2019\n2020\n",
        "Date,Name\n20190101,Cold\n20200101,Lead\n",
        "Patient ID\n31000001,Cold\n31000002,Lead\n",
        "1,2019\n2,2020\n",
        "1,Cold\n2,Lead\n",
        "Of 31000001 rats, 12 were cold.",
        "10.1000/31000001\n10.1000/31000002\n",
        '{"id": 1, "text": "Cold"}\n{"id": 2, "text": "Lead"}\n',
        "TY  - JOUR\nTI  - Cold\nAN  - 31000001\nDB  - Embase\nER  - \n",
    ],
)
def test_other_numbers_are_no_pmids(tmp_path, content):
    with pytest.raises(DeskError, match="holds no PMIDs"):
        pmids(tmp_path, content)


@pytest.mark.parametrize("rest", ["", ",Cold"])
def test_a_bad_first_row_is_named(tmp_path, rest):
    assert pmids(tmp_path, f"n/a{rest}\n31000001{rest}\n31000002{rest}\n") == (BOTH, [(1, "n/a")])


def test_a_sheet_without_a_header(tmp_path):
    book = openpyxl.Workbook()
    for pmid in BOTH:
        book.active.append([None, int(pmid)])
    book.save(tmp_path / "list.xlsx")
    assert read_pmids(tmp_path / "list.xlsx", Report()) == BOTH


def test_the_summary_of_a_fetch_names_the_bad_rows(desk, tmp_path):
    (tmp_path / "list.csv").write_text('"PMID"\n"7.0"\nn/a\n', encoding="utf-8")
    with serving({"7": ("Seven.", "A cold room.")}):
        fetched = fetch(desk, read_request([str(tmp_path / "list.csv")]))
    assert fetched.imported.documents == 1
    assert fetched.lines()[-1].endswith("list.csv, line 3: n/a")
