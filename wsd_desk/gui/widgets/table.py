"""A `Table` on screen. It sorts by any column, and a click or Enter opens a cell."""

from __future__ import annotations

from math import inf
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QFrame, QTableView

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import plain
from wsd_desk.tables import Estimate, Table

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_MEASURED_ROWS = 200
_WIDEST = 100  # characters


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.table = Table("", [], [])
        self.order: list[int] = []
        self.stale = False
        self._sides: list[Qt.AlignmentFlag] = []

    def set_table(self, table: Table, column: int, order: Qt.SortOrder) -> None:
        self.beginResetModel()
        self.table = table
        self._sides = [_LEFT if table.is_text(number) else _RIGHT for number in range(len(table.columns))]
        self.order = list(range(len(table.rows)))
        if 0 <= column < len(table.columns):
            self.order.sort(
                key=lambda row: _key(table.rows[row][column]), reverse=order == Qt.SortOrder.DescendingOrder
            )
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.set_table(self.table, column, order)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._sides)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._sides[index.column()]
        if role == _Role.DisplayRole:
            return self.table.shown(self.order[index.row()], index.column())
        if role == _Role.ForegroundRole and self.stale:
            return QColor(theme.colours().muted)
        if role == _Role.ToolTipRole and self._sides[index.column()] == _LEFT:
            return plain.tooltip(self.data(index))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._sides):
            return None
        if role == _Role.DisplayRole:
            return self.table.column(section).title
        if role == _Role.ToolTipRole:
            return plain.tooltip(self.table.column(section).help)
        return self._sides[section] if role == _Role.TextAlignmentRole else None


def _key(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.casefold()
    return -inf if cell is None else cell.value if isinstance(cell, Estimate) else cell


class TableView(QTableView):
    picked = Signal(object)
    """The `Pick` of a cell that was clicked, or on which Enter was pressed."""
    entered_cell = Signal()
    """Enter was pressed, or a cell was double-clicked."""
    moved = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setFrameShape(QFrame.Shape.NoFrame)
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
        self.clicked.connect(self._pick)
        self.doubleClicked.connect(self.entered_cell)

    @property
    def table(self) -> Table:
        return self._model.table

    @property
    def row(self) -> int:
        """The current row's place in the table, or -1."""
        return self._model.order[self.currentIndex().row()] if self.currentIndex().isValid() else -1

    @property
    def order(self) -> list[int]:
        """The table's rows as they are sorted."""
        return self._model.order

    @property
    def pick(self) -> Any:
        return self.table.filter_at(self.row, self.currentIndex().column()) if self.row >= 0 else None

    def show_table(self, table: Table) -> None:
        """The current cell, sorting and scrolling survive new figures."""
        current, column = self.table.filters[self.row] if self.pick else None, self.currentIndex().column()
        scrolled, header = self.verticalScrollBar().value(), self.horizontalHeader()
        self._model.set_table(table, header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit()
        if current in table.filters:
            place = self.order.index(table.filters.index(current))
            self.setCurrentIndex(self._model.index(place, min(column, len(table.columns) - 1)))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if table.filters else 0)

    def full_height(self) -> int:
        rows = self.verticalHeader().defaultSectionSize() * len(self.order)
        return (
            rows
            + self.horizontalHeader().sizeHint().height()
            + self.horizontalScrollBar().sizeHint().height()
        )

    def set_stale(self, stale: bool) -> None:
        self._model.stale = stale
        self.viewport().update()

    def _fit(self) -> None:
        """Qt's own fitting would ask the model about every cell."""
        metrics, table = self.fontMetrics(), self.table
        self.verticalHeader().setDefaultSectionSize(round(metrics.height() * 1.5))
        for column, heading in enumerate(table.headings):
            cells = (table.shown(row, column) for row in range(min(len(table.rows), _MEASURED_ROWS)))
            longest = sorted(cells, key=len)[-5:]
            width = max(metrics.horizontalAdvance(text[:_WIDEST]) for text in [f"{heading}  ", *longest])
            self.setColumnWidth(column, width + 24)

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
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.row >= 0:
            self._pick()
            self.entered_cell.emit()
        else:
            super().keyPressEvent(event)
