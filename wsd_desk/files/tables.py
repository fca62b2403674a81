"""A CSV, TSV or spreadsheet file is read as rows under a header, which is recognised by its column names."""

import csv
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent

Columns = Mapping[str, Sequence[str]]
"""Columns map our name for each column to its other headings, best first. Case, spaces and punctuation do not count."""
Table = Iterator[tuple[int, list[str]]]
"""A table gives each row's line and cells."""

_HEADER_WITHIN = 30
_LONGEST_TITLE = 100
_SEPARATORS = "\t,;|"
MAX_WORKBOOK_BYTES = 500 << 20
_FORMULA = re.compile(r"'*[\s]*[=+\-@]|'*[\t\r\n]")
MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NULL", "null"})
"""Data frames and spreadsheets write these in a cell that has no value."""
_QUOTED = re.compile("'([^']*)'|\"([^\"]*)\"")
_LISTED = re.compile(rf"\[\s*(?:(?:{_QUOTED.pattern})\s*+,?\s*+)*\]")

csv.field_size_limit(streams.RECORD_LIMIT)


@dataclass(frozen=True, slots=True)
class Row:
    """A row's `cells` has every column that the header has, stripped. `problem` says why not to trust it."""

    line: int
    cells: dict[str, str]
    problem: str = ""
    header: Sequence[str] = ()
    """These are all the headings as they are written, also those that were not asked for."""
    written: Sequence[str] = ()
    """These are all the cells as they are written. There may be fewer than headings."""
    positions: Mapping[str, int] = field(default_factory=dict)
    """This says where each of `cells` stands in `header` and `written`."""


def safe_cell(text: str) -> str:
    """Return text that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def original_cell(cell: str) -> str:
    """Undo `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def listed(cell: str) -> list[str] | None:
    """Return the items of a cell in which a data frame wrote a list, such as `['a', 'b']`."""
    return [single or double for single, double in _QUOTED.findall(cell)] if _LISTED.fullmatch(cell) else None


def rows(
    path: Path,
    columns: Columns,
    required: Collection[str] = (),
    progress: Progress = silent,
    report: Report | None = None,
) -> Iterator[Row]:
    """Yield the rows under the header that has the `required` columns (and at least one of `columns`).

    Titles above the header, empty rows and repeated headers are passed over. The report names the other sheets,
    and long text above the header.
    """
    report = report or Report()
    tables = (
        _sheets(path) if is_workbook(path) else [("", _delimited(path, columns, required, progress, report))]
    )
    sheets = [_Sheet(name, table, columns, required) for name, table in tables]
    if not (best := max((sheet.fit for sheet in sheets), default=0)):
        wanted = " and ".join(required) or " or ".join(columns)
        raise DeskError(f"{path}: no header in the first {_HEADER_WITHIN} rows has a column for {wanted}.")
    for sheet in sheets:
        if sheet.fit < min(best, 2):  # a sheet of notes may have one cell that says "Title"
            if any(cell.strip() for _, cells in chain(sheet.top, sheet.rest) for cell in cells):
                report.remark("Sheets left out, which lack the columns", path, detail=sheet.name)
            continue
        for line, cells in sheet.top[: sheet.at]:
            if len(text := " ".join(filter(None, cells))) > _LONGEST_TITLE:
                report.remark("Text above a table's header, left out", path, line, text)
        yield from _under(sheet.top[sheet.at][1], chain(sheet.top[sheet.at + 1 :], sheet.rest), columns)


def grids(path: Path, report: Report) -> Iterator[tuple[str, Table]]:
    """Yield the name and the numbered rows of each sheet, for a file that may have no header."""
    if is_workbook(path):
        yield from _sheets(path)
        return
    head = list(islice(streams.lines(path, report=report.muted()), _HEADER_WITHIN))
    separator = max(_SEPARATORS, key=lambda each: sum(len(_split(line, each)) > 1 for line in head))
    yield "", _separated(streams.lines(path, report=report), separator, path)


def header_columns(lines: Sequence[str], columns: Columns) -> set[str]:
    """Return those of `columns` that a header among the first lines of a text file has."""
    separator = _best_separator(lines, columns, ())
    return max((set(_positions(_split(line, separator), columns)) for line in lines), key=len, default=set())


def first_rows(lines: Sequence[str], columns: Columns) -> list[Row]:
    """Return the rows under a header among the first lines of a text file. One that spans lines may be cut."""
    separator = _best_separator(lines, columns, ())
    sheet = _Sheet("", enumerate((_split(line, separator) for line in lines), 1), columns, ())
    return list(_under(sheet.top[sheet.at][1], iter(sheet.top[sheet.at + 1 :]), columns)) if sheet.fit else []


def is_workbook(path: Path) -> bool:
    """Say whether a file is from Excel (xlsx, xls) or LibreOffice (ods)."""
    names = streams.zip_members(path)
    with path.open("rb") as file:
        magic = file.read(100)
    if names is None:
        return magic.startswith(b"\xd0\xcf\x11\xe0")
    return b"opendocument.spreadsheet" in magic or any(name.startswith("xl/workbook.") for name in names)


@lru_cache(maxsize=1024)
def heading_key(heading: str) -> str:
    """Return a heading without what does not count in it."""
    return re.sub(r"[^\w,;|\t]+|_", "", heading.strip()).casefold()


def _positions(cells: Sequence[str], columns: Columns) -> dict[str, int]:
    keys = [heading_key(cell[:100]) for cell in cells]
    positions = {}
    for column, headings in columns.items():
        if present := [key for key in map(heading_key, [column, *headings]) if key in keys]:
            positions[column] = keys.index(present[0])
    return positions


def _fit(cells: Sequence[str], columns: Columns, required: Collection[str]) -> int:
    """Count the columns that a row names, if it names all that are required."""
    positions = _positions(cells, columns)
    return len(positions) if all(column in positions for column in required) else 0


class _Sheet:
    """A sheet's header is the row of its `top` that names the most columns, since a title may name one too."""

    def __init__(self, name: str, table: Table, columns: Columns, required: Collection[str]) -> None:
        self.name, self.top, self.rest = name, list(islice(table, _HEADER_WITHIN)), table
        fits = [_fit(cells, columns, required) for _, cells in self.top] or [0]
        self.fit = max(fits)
        self.at = fits.index(self.fit)


def _under(header: list[str], table: Table, columns: Columns) -> Iterator[Row]:
    positions = _positions(header, columns)
    for line, cells in table:
        if cells != header and any(cell.strip() for cell in cells):
            spilt = any(cell.strip() for cell in cells[len(header) :])
            yield Row(
                line,
                {name: cells[at].strip() if at < len(cells) else "" for name, at in positions.items()},
                f"{len(cells)} cells under a header of {len(header)}" if spilt else "",
                header,
                cells,
                positions,
            )


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])


def _best_separator(lines: Sequence[str], columns: Columns, required: Collection[str]) -> str:
    def merit(separator: str) -> tuple[int, int]:
        rows = [_split(line, separator) for line in lines]
        return max(((fit, len(row)) for row in rows if (fit := _fit(row, columns, required))), default=(0, 0))

    return max(_SEPARATORS, key=merit)


def _delimited(
    path: Path, columns: Columns, required: Collection[str], progress: Progress, report: Report | None
) -> Table:
    lines = streams.lines(path, progress, report)
    head = list(islice(lines, _HEADER_WITHIN))
    separator = _best_separator(head, columns, required)
    return _separated(chain(head, lines), separator, path)


def _separated(lines: Iterator[str], separator: str, path: Path) -> Table:
    if separator == "\t":
        return _tab_separated(lines, path)
    return _quoted(lines, separator, path, 0)


def _quoted(lines: Iterable[str], separator: str, path: Path, before: int) -> Table:
    ended = False

    def source() -> Iterator[str]:
        nonlocal ended
        yield from (line + "\n" for line in lines)
        ended = True

    reader = csv.reader(source(), delimiter=separator, skipinitialspace=True)
    line = before + 1
    try:
        for cells in reader:
            if ended:
                raise DeskError(f"{path}, line {line}: a quotation mark is never closed. Is it cut short?")
            yield line, cells
            line = before + reader.line_num + 1
    except csv.Error as error:
        raise DeskError(f"{path}, line {line}: not a table: {error}.") from error


_QUOTED_CELLS = re.compile(r'(?:(?:"(?:[^"]|"")*+"|(?!")[^\t]*+)(?:\t|$))*+(?P<open>"(?:[^"]|"")*+)?')


def _tab_separated(lines: Iterator[str], path: Path) -> Table:
    """Spreadsheets quote cells in a TSV and scripts do not, so a line is unquoted only if that fits it."""
    number = 0
    for line in lines:
        number += 1
        quoting = _QUOTED_CELLS.fullmatch(line) if '"' in line else None
        if not quoting:
            yield number, line.split("\t")
            continue
        _, cells = next(_quoted(chain([line], lines), "\t", path, number - 1))
        yield number, cells
        number += sum(cell.count("\n") for cell in cells)


def _sheets(path: Path) -> Iterator[tuple[str, Table]]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        streams.check_expansion(path, path.stat().st_size, size)
        if size > MAX_WORKBOOK_BYTES:
            raise DeskError(f"{path}: holds over {MAX_WORKBOOK_BYTES >> 20} MB, the limit. Save it as CSV.")
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield name, ((number, [_cell_text(cell) for cell in row]) for number, row in enumerate(cells, 1))
    except CalamineError as error:
        raise DeskError(f"{path}: not a spreadsheet that can be read ({error}).") from error


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
