"""Citations come in CSV, TSV or a spreadsheet, under the headings of search engines and screening tools."""

import re
from collections.abc import Iterator, Sequence

from wsd_desk.files import tables
from wsd_desk.formats.citations.markup import without_tags
from wsd_desk.formats.source import BAD_RECORD, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

NO_ABSTRACTS = "Tables without abstracts, which can be fetched from PubMed by their PMIDs"

_COLUMNS = {
    "pmid": ["PubMed ID", "Medline PMID", "EntrezUID", "PubMed", "PMIDs"],
    "title": ["Article Title", "Primary Title", "Document Title", "Paper Title", "TI", "Titles"],
    "abstract": ["Abstract Note", "Abstract Text", "Abstracts", "AB", "Text", "Summary"],
    "id": ["Document ID", "Doc ID", "Record ID", "Key"],
    "doi": ["DI"],
    "journal": ["Journal/Book", "Source Title", "Publication Title", "SO"],
    "year": ["Publication Year", "PY"],
}
_TEXT = {"title", "abstract"}
_MISSING = {
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "-",
    "[no abstract available]",
    "no abstract available",
}


def has_header(head: str) -> bool:
    """A lone "Abstract" or "Title" is a heading in plain text, so a table needs a separator too."""
    lines = head.split("\n", 31)
    return any(
        (found := tables.header_columns([line], _COLUMNS)) & (_TEXT | {"pmid"})
        and (len(found) > 1 or (number < 2 and _same_width(line, lines[number + 1 : number + 2])))
        for number, line in enumerate(lines[:30])
    )


def has_text_column(head: str) -> bool:
    return bool(tables.header_columns(head.split("\n")[:30], _COLUMNS) & _TEXT)


def _same_width(header: str, below: Sequence[str]) -> bool:
    short = all(len(cell.split()) < 5 for cell in re.split("[,;\t]", header))
    return short and any(0 < header.count(mark) <= row.count(mark) for mark in ",;\t" for row in below)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    told = False
    for row in tables.rows(source.path, _COLUMNS, (), source.progress, source.report):
        cells = {name: "" if cell.lower() in _MISSING else cell for name, cell in row.cells.items()}
        if row.problem:
            source.remark(BAD_RECORD, row.line, row.problem)
            continue
        pmid = _pmid(cells.get("pmid", ""))
        if cells.get("pmid") and not pmid:
            source.remark("PMIDs that are not numbers, left out", row.line, cells["pmid"])
        if pmid and "abstract" not in cells:
            source.report.to_fetch.append(pmid)
            if not told:
                source.remark(NO_ABSTRACTS)
                told = True
        document = cited(
            pmid or cells.get("id") or cells.get("doi") or f"{source.stem}-{row.line}",
            without_tags(cells.get("title", "")),
            without_tags(cells.get("abstract", "")),
            journal=cells.get("journal"),
            year=cells.get("year", "")[:4],
            doi=cells.get("doi"),
        )
        yield from source.citation(document, row.line)


def _pmid(cell: str) -> str:
    """Spreadsheets and data frames turn 12345678 into 12,345,678, 12345678.0 or 1.2345678E+07."""
    if (power := re.fullmatch(r"(\d)[.,](\d+)[eE]\+?0?(\d)", cell)) and len(power[2]) >= int(power[3]):
        cell = power[1] + power[2][: int(power[3])]
    digits = re.sub(r"(?i)^PMID:?|[.,]0{1,2}$|[.,'\s]", "", cell)
    return str(int(digits)) if digits.isdecimal() and len(digits) < 10 else ""
