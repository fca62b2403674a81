"""The views and dialogs share one table. It sorts by any column, and a click or Enter opens a cell."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QTableView

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.painted_table import ROOT, Index
from wsd_desk.gui.widgets.painting import LEFT, RIGHT
from wsd_desk.phrases import undirected
from wsd_desk.tables import Cell, Column, Estimate, Table

_Role = Qt.ItemDataRole
_MEASURED_ROWS = 200
_MAX_CHARACTERS = 100
_MAX_BESIDE_WIDE = 32
_LEAST_WIDE = 22  # characters


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.table = Table("", [], [])
        self.order: list[int] = []
        self.stale = False
        self._sides: list[Qt.AlignmentFlag] = []

    def set_table(self, table: Table, column: int, descending: bool) -> None:
        self.beginResetModel()
        self.table = table
        self._sides = [LEFT if table.is_text(number) else RIGHT for number in range(len(table.columns))]
        self.order = list(range(len(table.rows)))
        if 0 <= column < len(table.columns):
            is_text = table.is_text(column)
            self.order.sort(key=lambda row: _key(table.rows[row][column], is_text), reverse=descending)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._sides)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._sides[index.column()]
        if role == _Role.DisplayRole:
            return self.table.shown(self.order[index.row()], index.column())
        if role == _Role.ForegroundRole and self.stale:
            return QColor(theme.colours().muted)
        if role == _Role.ToolTipRole and self._sides[index.column()] == LEFT:
            return plain.tooltip(self.data(index))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._sides):
            return None
        if role == _Role.DisplayRole:
            return undirected(self.table.column(section).title)
        if role == _Role.ToolTipRole:
            return plain.tooltip(self.table.column(section).help)
        return self._sides[section] if role == _Role.TextAlignmentRole else None


def _key(cell: Any, is_text: bool) -> Any:
    """Among numbers, a word stands for a missing one."""
    if is_text:
        return str(cell or "").casefold()
    return (
        -inf if cell is None or isinstance(cell, str) else cell.value if isinstance(cell, Estimate) else cell
    )


class TableView(QTableView):
    """This is a read-only table of text and numbers, whose rows keep their numbers however they are sorted.

    Without `headings`, it shows whole `Table`s, cell by cell. With them, it is a dialog's list: `fill` gives
    it rows, whole rows are selected, Enter is left to the dialog, and the `wide` columns share the spare width.
    """

    picked = Signal(object)
    """It carries the filter of the mentions behind a cell that was clicked, or on which Enter was pressed."""
    entered_cell = Signal()
    """A cell was double-clicked or, unless this is a list, Enter was pressed."""
    moved = Signal()
    """The current cell or the selection changed."""

    def __init__(self, name: str, headings: Sequence[Column | str] = (), wide: Sequence[int] = (0,)) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._headings, self._wide = headings, wide if headings else ()
        self._widths: dict[int, int] = {}
        self._least: dict[int, int] = {}
        self._model = _Model(self)
        self.setModel(self._model)
        self.setStyleSheet("QTableView::item { padding: 0 5px; }")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.clicked.connect(self._pick)
        self.doubleClicked.connect(self.entered_cell)
        self.selectionModel().selectionChanged.connect(self.moved)
        if headings:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
            self.fill([])
        else:
            self.setFrameShape(QFrame.Shape.NoFrame)

    @property
    def table(self) -> Table:
        return self._model.table

    @property
    def row(self) -> int:
        """This is the number of the current row, or -1."""
        return self._model.order[self.currentIndex().row()] if self.currentIndex().isValid() else -1

    @property
    def order(self) -> list[int]:
        """These are the numbers of the rows, as they are sorted."""
        return self._model.order

    @property
    def selected_rows(self) -> list[int]:
        """These are the numbers of the selected rows, in the order in which they were selected."""
        return [self.order[index.row()] for index in self.selectionModel().selectedRows()]

    @property
    def pick(self) -> Any:
        """This is the filter of the mentions behind the current cell, or None."""
        return self.table.filter_at(self.row, self.currentIndex().column()) if self.row >= 0 else None

    def fill(self, rows: Iterable[Sequence[Cell]]) -> None:
        """Replace the rows of a list, which leaves none of them current."""
        self.show_table(Table(self.accessibleName(), self._headings, list(rows)))
        self.moved.emit()

    def go_to(self, row: int) -> None:
        """Make a row current, if there is one of that number."""
        if 0 <= row < len(self.order):
            self.setCurrentIndex(self._model.index(self.order.index(row), 0))

    def fix_width(self, column: int, characters: int) -> None:
        """Keep a column's width, whatever it holds."""
        self._widths[column] = characters
        self._fit()

    def show_table(self, table: Table) -> None:
        """Show a table. The current cell, sorting and scrolling survive new figures."""
        current, column = self.table.filters[self.row] if self.pick else None, self.currentIndex().column()
        scrolled, header = self.verticalScrollBar().value(), self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._model.set_table(table, header.sortIndicatorSection(), descending)
        self._fit()
        if current in table.filters:
            place = self.order.index(table.filters.index(current))
            self.setCurrentIndex(self._model.index(place, min(column, len(table.columns) - 1)))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if table.filters else 0)

    def height_for(self, rows: int) -> int:
        """Return the height that shows so many rows, or all if there are fewer."""
        around = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return around + min(rows, len(self.order)) * self.verticalHeader().defaultSectionSize()

    def set_stale(self, stale: bool) -> None:
        self._model.stale = stale
        self.viewport().update()

    def _sort(self) -> None:
        row = self.row
        self.show_table(self.table)
        if self.row < 0:
            self.go_to(row)

    def _fit(self) -> None:
        """Fit the columns to a sample of the rows, where Qt would ask the model about every cell."""
        limit = _MAX_BESIDE_WIDE if self._wide else _MAX_CHARACTERS
        metrics, table = self.fontMetrics(), self.table
        self.verticalHeader().setDefaultSectionSize(round(metrics.height() * 1.5))
        for column, heading in enumerate(table.headings):
            cells = (table.shown(row, column) for row in range(min(len(table.rows), _MEASURED_ROWS)))
            longest = sorted(cells, key=len)[-5:]
            width = max(metrics.horizontalAdvance(text[:limit]) for text in [f"{heading}  ", *longest])
            fixed = self._widths.get(column, 0) * metrics.averageCharWidth()
            self.setColumnWidth(column, fixed or width + 24)
            self._least[column] = min(width + 24, _LEAST_WIDE * metrics.averageCharWidth())
        self._share_width()

    def _share_width(self) -> None:
        """Give the wide columns the spare width. Rather than make them unreadable, the table scrolls."""
        columns = range(len(self.table.columns))
        spare = self.viewport().width() - sum(self.columnWidth(n) for n in columns if n not in self._wide)
        for column in (n for n in self._wide if n in columns):
            self.setColumnWidth(column, max(self._least.get(column, 0), spare // len(self._wide)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()
        super().resizeEvent(event)

    def _pick(self) -> None:
        if pick := self.pick:
            self.picked.emit(pick)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.row >= 0 and not self._headings:
            self._pick()
            self.entered_cell.emit()
        else:
            super().keyPressEvent(event)
