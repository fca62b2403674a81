"""A CSV, TSV or spreadsheet file is read as rows under a header, which is recognised by its column names."""

import csv
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent

Columns = Mapping[str, Sequence[str]]
"""Columns map our name for each column to its other headings, best first. Case, spaces and punctuation do not count."""

_HEADER_WITHIN = 30
_SEPARATORS = "\t,;|"
MAX_WORKBOOK_BYTES = 500 << 20
_FORMULA = re.compile(r"'*[\s]*[=+\-@]|'*[\t\r\n]")

csv.field_size_limit(streams.RECORD_LIMIT)


@dataclass(frozen=True, slots=True)
class Row:
    """A row's `cells` has every column that the header has, stripped. `problem` says why not to trust it."""

    line: int
    cells: dict[str, str]
    problem: str = ""


def safe_cell(text: str) -> str:
    """Return text that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def original_cell(cell: str) -> str:
    """Undo `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def rows(
    path: Path,
    columns: Columns,
    required: Collection[str] = (),
    progress: Progress = silent,
    report: Report | None = None,
) -> Iterator[Row]:
    """Yield the rows under the header that has the `required` columns (and at least one of `columns`).

    Titles above the header, empty rows, repeated headers and other columns are passed over.
    """
    tables = _sheets(path) if is_workbook(path) else [_delimited(path, columns, required, progress, report)]
    headed = [found for table in tables if (found := _headed(table, columns, required))]
    if not headed:
        wanted = " and ".join(required) or " or ".join(columns)
        raise DeskError(f"{path}: no header in the first {_HEADER_WITHIN} rows has a column for {wanted}.")
    # A sheet of notes may have one cell that says "Title".
    for header, table in [found for found in headed if len(_positions(found[0], columns)) > 1] or headed:
        yield from _under(header, table, columns)


def header_columns(lines: Sequence[str], columns: Columns) -> set[str]:
    """Return those of `columns` that a header among the first lines of a text file has."""
    separator = _best_separator(lines, columns, ())
    return max((set(_positions(_split(line, separator), columns)) for line in lines), key=len, default=set())


def is_workbook(path: Path) -> bool:
    """Say whether a file is from Excel (xlsx, xls) or LibreOffice (ods)."""
    names = streams.zip_members(path)
    with path.open("rb") as file:
        magic = file.read(100)
    if names is None:
        return magic.startswith(b"\xd0\xcf\x11\xe0")
    return b"opendocument.spreadsheet" in magic or any(name.startswith("xl/workbook.") for name in names)


_Table = Iterator[tuple[int, list[str]]]


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    return re.sub(r"[^\w,;|\t]+|_", "", heading.strip()).casefold()


def _positions(cells: Sequence[str], columns: Columns) -> dict[str, int]:
    keys = [_key(cell[:100]) for cell in cells]
    positions = {}
    for column, headings in columns.items():
        if present := [key for key in map(_key, [column, *headings]) if key in keys]:
            positions[column] = keys.index(present[0])
    return positions


def _fit(cells: Sequence[str], columns: Columns, required: Collection[str]) -> int:
    """Count the columns that a row names, if it names all that are required."""
    positions = _positions(cells, columns)
    return len(positions) if all(column in positions for column in required) else 0


def _headed(table: _Table, columns: Columns, required: Collection[str]) -> tuple[list[str], _Table] | None:
    """Find the header and the rows under it. The best row wins, since a title may name a column too."""
    top = list(islice(table, _HEADER_WITHIN))
    fits = [_fit(cells, columns, required) for _, cells in top]
    if not any(fits):
        return None
    at = fits.index(max(fits))
    return top[at][1], chain(top[at + 1 :], table)


def _under(header: list[str], table: _Table, columns: Columns) -> Iterator[Row]:
    positions = _positions(header, columns)
    for line, cells in table:
        if cells != header and any(cell.strip() for cell in cells):
            spilt = any(cell.strip() for cell in cells[len(header) :])
            yield Row(
                line,
                {name: cells[at].strip() if at < len(cells) else "" for name, at in positions.items()},
                f"{len(cells)} cells under a header of {len(header)}" if spilt else "",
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
) -> _Table:
    lines = streams.lines(path, progress, report)
    head = list(islice(lines, _HEADER_WITHIN))
    separator = _best_separator(head, columns, required)
    lines = chain(head, lines)
    if separator == "\t":
        return _tab_separated(lines, path)
    return _quoted(lines, separator, path, 0)


def _quoted(lines: Iterable[str], separator: str, path: Path, before: int) -> _Table:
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


def _tab_separated(lines: Iterator[str], path: Path) -> _Table:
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


def _sheets(path: Path) -> Iterator[_Table]:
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
            yield ((number, [_cell_text(cell) for cell in row]) for number, row in enumerate(cells, 1))
    except CalamineError as error:
        raise DeskError(f"{path}: not a spreadsheet that can be read ({error}).") from error


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
