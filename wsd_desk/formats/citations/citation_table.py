"""Citations come in CSV, TSV or a spreadsheet, under the headings of search engines and screening tools."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wsd_desk.errors import DeskError
from wsd_desk.files import tables
from wsd_desk.formats.citations.record import Citations
from wsd_desk.formats.citations.spellings import TAGS_AS_HEADINGS, spellings
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.records import AnnotatedDocument

_COLUMNS = {
    field: spellings()[field] for field in ("pmid", "title", "abstract", "id", "doi", "journal", "year")
}
_TEXT = {"title", "abstract"}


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
    citations, header, names = Citations(source), None, list[str]()
    for row in tables.rows(source.path, _COLUMNS, (), source.progress, source.report):
        if row.header[0] == "TITLE" and row.written[0] in ("AUTHOR NAMES", "ABSTRACT"):
            raise DeskError(
                f"{source.path}: has a row for each field, as Embase can export. Export a column for each."
            )
        if row.problem:
            source.remark(BAD_RECORD, row.line, row.problem)
            continue
        if row.header is not header:
            header, names = row.header, _names(row.header)
        cells = {
            name: cell.strip() for name, cell in zip_longest(names, row.written[: len(names)], fillvalue="")
        }
        yield from citations.citation(cells, row.line, fetchable="abstract" not in row.cells)
    citations.finish()


def _names(header: Sequence[str]) -> list[str]:
    """Name each column, also one whose heading is missing or repeated."""
    names: dict[str, None] = {}
    tags = {each.strip().upper() for each in header}
    tagged = "TI" in tags and bool(tags & {"PT", "AU", "PM"})
    for number, heading in enumerate((each.strip() for each in header), 1):
        name = TAGS_AS_HEADINGS.get(heading.upper(), heading) if tagged else heading
        names[name if name and name not in names else f"{name} (column {number})".strip()] = None
    return list(names)
