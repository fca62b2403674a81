"""A table is a record of rows that the window shows, and that can be written as text, HTML or CSV."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wsd_desk.phrases import printable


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
    format: str = ".3f"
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
        return "\n".join(filter(None, [printable(self.title), *lines, self.note]))

    def html(self) -> str:
        kinds = ["text" if self.is_text(number) else "number" for number in range(len(self.columns))]

        def line(tag: str, cells: Sequence[str]) -> str:
            pairs = zip(kinds, cells, strict=True)
            return f"<tr>{''.join(f'<{tag} class={kind}>{html.escape(c)}</{tag}>' for kind, c in pairs)}</tr>"

        body = (line("td", [self.shown(r, c) for c in range(len(kinds))]) for r in range(len(self.rows)))
        note = f"<p class=note>{html.escape(self.note)}</p>" if self.note else ""
        head = line("th", self.headings)
        return (
            f"<div class=table><table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>{note}"
        )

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
