"""A table with a row a mention is gold, proposals or a curator's work, and is never taken for citations."""

import csv
import json

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, gold
from tests.formats.samples import read_all
from wsd_desk.desk.core.receiving import glance
from wsd_desk.desk.exporting import export
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.errors import DeskError

TEXT, CUI = "Rats kept in the cold.", CHILL[0]
BARE = f"document,start,end,text,concept\n7001,17,21,cold,{CUI}\n"


def saved(tmp_path, content, name="table.csv"):
    (tmp_path / name).write_bytes(content.encode())
    return tmp_path / name


def mentions(path):
    return [
        (each.document.id, each.document.text, answer.mention.text, answer.decision.concepts)
        for each in read_all(path)[0]
        for answer in each.answers
    ]


@pytest.mark.parametrize(
    "table",
    [
        f"pmid,abstract,term,start,end,cui\n7001,{TEXT},cold,17,21,{CUI}\n",
        f"My gold\n\nPMID;Text;Begin;End;Concept ID\n7001.0;{TEXT};17.0;21.0;UMLS:{CUI}\n",
        f"doc_id\tsentence\tmention\toffset\tlength\tlabel\n7001\t{TEXT}\tCold\t17\t4\t{CUI}\n",
        f"pmid,document text,span,concept,cui\n7001,{TEXT},17-21,Cold Temperature,\"['{CUI}']\"\n",
        f"id,document,text,start,end,cui\n7001,{TEXT},cold,17,21,{CUI}\n",
        f"pmid,abstract,mention,start,end,cui\n7001,{TEXT},cold,18,21,{CUI}\n",
        f"pmid,title,abstract,start,end,cui\n7001,Rats,kept in the cold.,12,16,{CUI}\n",
        f"pmid,title,abstract,start,end,cui\n7001,Rats,kept in the cold.,17,21,{CUI}\n",
        f"pmid,abstract,term,cui\n7001,{TEXT},cold,{CUI}\n",
        f"pmid,abstract,expr,from,to,code\n7001,{TEXT},cold,17,21,{CUI}\n",
        f"doc_id,text,entity,start_idx,end_idx,answer\n7001,{TEXT},cold,17,21,UMLS:{CUI}\n",
        f"pmid,abstract,start,end,concept,id\n7001,{TEXT},17,21,Cold Temperature,{CUI}\n",
        f"pmid,abstract,word,right\n7001,{TEXT},cold,{CUI}\n",
        json.dumps({"PMID": 7001, "Abstract": TEXT, "Start": 17, "End": 21, "Type": "Cold", "UMLS": [CUI]}),
        json.dumps({"pmid": 7001, "abstract": TEXT, "text": "cold", "start": 17, "end": 21, "cui": CUI}),
    ],
)
def test_the_layouts_of_one_mention(tmp_path, table):
    assert mentions(saved(tmp_path, table, "table.txt")) == [("7001", TEXT, "cold", CHILL)]


def test_rows_are_gathered_and_what_is_left_out_is_named(tmp_path):
    table = (
        "pmid,abstract,mention,start,end,cui,negated\n"
        f'7001," {TEXT}",cold,18,22,{CUI},no\n,,Rats,1,5,C9900002,\n7002,No mention here.,,,,,\n'
        f"7001,,cold,18,22,{ILLNESS[0]},\n7001,,mice,6,10,C9900003,\n7001,,kept,six,10,C9900003,\n"
    )
    (first, second), report = read_all(saved(tmp_path, table))
    assert [(a.mention.text, a.decision.concepts) for a in first.answers] == [
        ("cold", (CUI, *ILLNESS)),
        ("Rats", ("C9900002",)),
    ]
    assert (second.document.text, second.answers, first.finished) == ("No mention here.", (), False)
    assert [remark.line for remark in report.remarks["Annotations skipped"]] == [7, 6]
    assert "table.csv: negated" in "".join(report.lines())


def test_a_row_that_lacks_its_id_joins_the_rows_of_its_text(tmp_path):
    table = f"pmid,abstract,start,end,cui\nn/a,{TEXT},0,4,{CUI}\n7001,{TEXT},17,21,{CUI}\n"
    assert [found[0] for found in mentions(saved(tmp_path, table))] == ["7001", "7001"]


def test_ids_beside_whole_texts_are_no_mentions(tmp_path):
    [each], report = read_all(saved(tmp_path, f"pmid,text,year,topic\n7001,{TEXT * 5},2009,{CUI}\n"))
    assert (each.document.metadata["year"], report.lines()[-1][-7:]) == ("2009", ": topic")


def test_the_keys_that_json_rows_lose_are_named(tmp_path):
    row = {"pmid": 7001, "abstract": TEXT, "start": 17, "end": 21, "cui": CUI, "negated": True}
    assert read_all(saved(tmp_path, json.dumps(row), "rows.jsonl"))[1].lines()[-1].endswith(": negated")


def test_ids_and_texts_as_a_spreadsheet_leaves_them(tmp_path):
    table = (
        f"pmid,title,abstract,start,end,cui\n3.1000001E+07,Rats,kept in the cold.,12,16,{CUI}\n"
        f",Rats,,0,4,{CUI}\n31000001,Rats,,5,7,{CUI}\nPMID-3100002-2,Mice,fed fat.,0,3,{CUI}\n"
    )
    found = [(id_, words) for id_, _, words, _ in mentions(saved(tmp_path, table))]
    assert found == [*(("31000001", each) for each in ("cold", "kept", "in")), ("PMID-3100002-2", "fed")]


def test_a_workbook_may_have_its_texts_on_another_sheet(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (("PMID", "Start", "End", "Text", "CUI"), (7001, 17, 21, "cold", CUI)):
        book.active.append(row)
    texts = book.create_sheet()
    for row in (("PMID", "Text"), (7001, TEXT)):
        texts.append(row)
    book.save(tmp_path / "gold.xlsx")
    assert mentions(tmp_path / "gold.xlsx") == [("7001", TEXT, "cold", CHILL)]


@pytest.mark.parametrize("options", [{}, {"as_gold": True}, {"curator": "curator-b"}])
@pytest.mark.parametrize(
    "table",
    [
        BARE,
        f"pmid,text,umls\n7001,cold,{CUI}\n",
        json.dumps({"document": "7001", "start": 17, "end": 21, "text": "cold", "concept": CUI}),
    ],
)
def test_a_table_without_texts_is_refused(desk, table, options):
    with pytest.raises(DeskError, match="is a table of mentions without their texts"):
        import_text(desk, table, **options)
    assert not desk.project.values("import")


@pytest.mark.parametrize("as_folder", [False, True])
def test_the_texts_may_come_in_another_file(desk, tmp_path, as_folder):
    (folder := tmp_path / "corpus").mkdir()
    files = saved(folder, f"{BARE}7002,0,4,Lead,C9900002\n"), saved(folder, f"7001|t|{TEXT}\n", "texts.txt")
    brought = [folder] if as_folder else files
    assert glance(brought).annotations
    imported = import_files(desk, brought, as_gold=True)
    assert gold(desk) == {("7001", 17): CHILL}
    assert "has the text of “7002”" in "".join(imported.lines())


def test_a_table_with_texts_gives_proposals_or_a_curators_work(desk, tmp_path):
    path = saved(tmp_path, f"pmid,abstract,start,end,cui,score\n7001,{TEXT},17,21,{CUI},0.5\n")
    imported = import_files(desk, path, as_proposals=True)
    assert (imported.documents, imported.proposals, gold(desk)) == (1, 1, {})
    import_files(desk, path, curator="curator-b")
    assert [answer.decision.curator for answer in desk.gold()] == ["curator-b"]


def test_our_export_comes_back_after_a_spreadsheet_has_saved_it(desk, tmp_path):
    add(desk, range(3))
    for number, answer in enumerate((CHILL, ILLNESS, "not-a-term")):
        decide(desk, answer, number)
    export(desk, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[cell.replace("false", "FALSE") for cell in row[::-1]] for row in csv.reader(file)]
    rows[1][rows[0].index("text")] = "02-Sep"
    with (tmp_path / "saved.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    with another(desk, "second.wsd", "curator-b") as second:
        with pytest.raises(DeskError, match="without their texts"):
            import_files(second, tmp_path / "saved.csv", as_gold=True)
        add(second, range(3))
        imported = import_files(second, tmp_path / "saved.csv", as_gold=True)
        assert (gold(second), imported.report.lines()) == (gold(desk), [])
