"""A table is a record of rows that the window shows, and that can be written as text, HTML or CSV."""

import html
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, overload

from wsd_desk.phrases import counted, printable, shortened, undirected

T = TypeVar("T")

_GLANCE = 10  # rows that a notebook shows
_CELL = 50  # characters


class Estimate(NamedTuple):
    """An estimate is a value with its 95% interval."""

    value: float
    low: float
    high: float


Cell = str | int | float | Estimate | None


@dataclass(frozen=True, slots=True)
class Column:
    """A column has a format for its floats, which is `p` for p-values, and may narrow its rows' filters."""

    title: str
    format: str = "z.3f"
    help: str = ""
    filter: Any = None


@dataclass(frozen=True)
class Table:
    """A table's columns may be given by their titles alone. `filters` says what stands behind each row."""

    title: str
    columns: Sequence[Column | str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    filters: Sequence[Any] = ()

    def column(self, number: int) -> Column:
        column = self.columns[number]
        return Column(column) if isinstance(column, str) else column

    @property
    def headings(self) -> list[str]:
        return [self.column(number).title for number in range(len(self.columns))]

    def is_text(self, column: int) -> bool:
        return isinstance(next((row[column] for row in self.rows if row[column] is not None), None), str)

    def shown(self, row: int, column: int) -> str:
        cell, form = self.rows[row][column], self.column(column).format
        if isinstance(cell, Estimate):
            return f"{cell.value:{form}} [{cell.low:{form}}, {cell.high:{form}}]"
        if isinstance(cell, float):
            return format(cell, form) if form != "p" else "< 0.001" if cell < 0.001 else f"{cell:.3f}"
        return "–" if cell is None else printable(cell) if isinstance(cell, str) else f"{cell:,}"

    def filter_at(self, row: int, column: int) -> Any:
        """Return what stands behind a cell: its row's filter, narrowed by its column's."""
        if not self.filters:
            return None
        narrower = self.column(column).filter
        return self.filters[row] | narrower if narrower else self.filters[row]

    def text(self) -> str:
        """Return the columns, aligned, under the title."""
        columns = []
        for number, heading in enumerate(self.headings):
            cells = [printable(heading), *(self.shown(row, number) for row in range(len(self.rows)))]
            align, width = str.ljust if self.is_text(number) else str.rjust, max(map(len, cells))
            columns.append([align(cell, width) for cell in cells])
        lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        return "\n".join(filter(None, [printable(self.title), *lines, undirected(self.note)]))

    def html(self) -> str:
        kinds = ["text" if self.is_text(number) else "number" for number in range(len(self.columns))]

        def line(tag: str, cells: Sequence[str]) -> str:
            pairs = zip(kinds, cells, strict=True)
            return f"<tr>{''.join(f'<{tag} class={kind}>{html.escape(c)}</{tag}>' for kind, c in pairs)}</tr>"

        body = (line("td", [self.shown(r, c) for c in range(len(kinds))]) for r in range(len(self.rows)))
        note = f"<p class=note>{html.escape(self.note)}</p>" if self.note else ""
        head = line("th", self.headings)
        return undirected(
            f"<div class=table><table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>{note}"
        )

    def _repr_html_(self) -> str:
        shown = replace(self, rows=self.rows[: 5 * _GLANCE])
        more = f"<p>{counted(len(self.rows), 'row')}</p>" if len(shown.rows) < len(self.rows) else ""
        return f"<p><b>{html.escape(undirected(self.title))}</b></p>{shown.html()}{more}"

    def records(self) -> "Rows[dict[str, Any]]":
        """Return the rows as dicts, unrounded. Each column has one type, so a gap is NaN or empty text."""
        headings, *rows = self.flat_rows()
        columns = map(_of_one_type, zip(*rows, strict=True))
        return Rows(dict(zip(map(str, headings), row, strict=True)) for row in zip(*columns, strict=True))

    def flat_rows(self) -> Iterator[Sequence[Cell]]:
        """Yield the headings and then the rows, unrounded, with each interval as two more columns."""
        wide = [any(isinstance(row[c], Estimate) for row in self.rows) for c in range(len(self.columns))]
        yield [
            heading + part
            for heading, is_wide in zip(self.headings, wide, strict=True)
            for part in (("", " low", " high") if is_wide else ("",))
        ]
        for row in self.rows:
            yield [
                part
                for cell, is_wide in zip(row, wide, strict=True)
                for part in (
                    cell if isinstance(cell, Estimate) else (cell, None, None)[: 3 if is_wide else 1]
                )
            ]


def _of_one_type(cells: Sequence[Any]) -> Sequence[Any]:
    if any(isinstance(cell, str) for cell in cells):
        return ["" if cell is None else str(cell) for cell in cells]
    if any(cell is None or isinstance(cell, float) for cell in cells):
        return [math.nan if cell is None else float(cell) for cell in cells]
    return cells


class Rows(list[T]):
    """This list of named tuples or dicts makes a pandas or polars `DataFrame` as it is, and shows as a short table."""

    @overload  # type: ignore[override]
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[T]": ...
    def __getitem__(self, index: Any) -> Any:
        return Rows(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def __repr__(self) -> str:
        return self._glance().text()

    def _repr_html_(self) -> str:
        return self._glance().html()

    def _glance(self) -> Table:
        first: list[Any] = self[:_GLANCE]
        shown = [row if isinstance(row, dict) else row._asdict() for row in first]
        cells = [list(map(_brief, row.values())) for row in shown]
        size = f"{len(shown)} of " * (len(shown) < len(self)) + counted(len(self), "row")
        return Table("", list(shown[0]) if shown else [], cells, f"[{size}]")


def _brief(value: Any) -> Cell:
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, str | list):
        return shortened(value if isinstance(value, str) else ", ".join(value), _CELL)
    return value
