"""This table paints its own rows.

Qt asks a Python model and delegate a dozen questions a cell, and each waits for the GIL while a method runs.
One `paintEvent` for all the rows on screen waits once, however many rows there are.
"""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting, plain

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class _ShapeModel(QAbstractTableModel):
    """This model has only the table's size, and its cells in words for screen readers and tooltips."""

    def __init__(self, view: "PaintedTable") -> None:
        super().__init__(view)
        self.rows, self.columns = 0, 1
        self._describe = view.describe

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.columns

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._describe(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain.tooltip(self._describe(index.row(), index.column()))
        return None


class PaintedTable(QTableView):
    """This table paints its own rows. Subclasses give `paint_row` and `describe`."""

    picked = Signal(int)
    """A row was clicked, or Enter was pressed on it."""
    moved = Signal()
    menu_wanted = Signal(QPoint)
    """A context menu is wanted for the current row, at this place on the screen."""

    def __init__(self, name: str, lines: float = 1.7) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.placeholder, self._dirty = "", QRegion()
        self._shape = _ShapeModel(self)
        self.setModel(self._shape)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.clicked.connect(lambda index: self.picked.emit(index.row()))
        self.verticalHeader().setMinimumSectionSize(1)
        self.set_row_lines(lines)

    def describe(self, row: int, column: int) -> str:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        raise NotImplementedError

    @property
    def row(self) -> int:
        """This is the current row, or -1."""
        return self.currentIndex().row()

    @property
    def row_height(self) -> int:
        return self.verticalHeader().defaultSectionSize()

    def set_row_lines(self, lines: float) -> None:
        """Make each row as high as so many lines of text."""
        self._lines = lines
        if (height := round(self.fontMetrics().height() * lines)) != self.row_height:
            self.verticalHeader().setDefaultSectionSize(height)

    def reshape(self, rows: int, columns: int = 1) -> None:
        if (rows, columns) != (self._shape.rows, self._shape.columns):
            self._shape.beginResetModel()
            self._shape.rows, self._shape.columns = rows, columns
            self._shape.endResetModel()
            self.updateGeometries()
        self.viewport().update()

    def go_to(self, row: int, column: int = 0) -> None:
        self.setCurrentIndex(self._shape.index(row, column))

    def update_row(self, row: int) -> None:
        if row >= 0:
            self.viewport().update(self._area_of(row).toRect())

    def _area_of(self, row: int) -> QRectF:
        return QRectF(0, self.rowViewportPosition(row), self.viewport().width(), self.row_height)

    def visible_rows(self) -> range:
        first = max(0, self.rowAt(0))
        return range(first, min(self._shape.rows, first + self.viewport().height() // self.row_height + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._dirty = QRegion(event.region())
        with painting.smooth(self.viewport()) as painter:
            self.paint_all(painter)

    def paint_all(self, painter: QPainter) -> None:
        colours, current = theme.colours(), self.row
        if not self._shape.rows:
            painter.setPen(QColor(colours.muted))
            inner = self.viewport().rect().adjusted(12, 0, -12, 0)
            painter.drawText(inner, painting.CENTRE | Qt.TextFlag.TextWordWrap, self.placeholder)
        for row in self.visible_rows():
            if self._dirty.intersects((area := self._area_of(row)).toRect()):
                if row == current:
                    self.paint_current(painter, area)
                self.paint_row(painter, area, row)

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        colours = theme.colours()
        painter.fillRect(area, QColor(colours.accent_fill))
        if self.hasFocus():
            painter.fillRect(QRectF(area.left(), area.top(), 3, area.height()), QColor(colours.accent))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.update_row(previous.row())
        self.update_row(current.row())
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.row >= 0:
            self.picked.emit(self.row)
        elif event.text():
            event.ignore()  # typing is for the view around the table
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            if not (index := self.indexAt(event.pos())).isValid():
                return
            self.setCurrentIndex(index)
        self.menu_wanted.emit(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.set_row_lines(self._lines)
