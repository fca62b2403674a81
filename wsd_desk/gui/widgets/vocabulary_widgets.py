"""The plain table that the vocabulary dialogs share."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from wsd_desk.gui.widgets import plain

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Rows(QTreeWidget):
    """Read-only rows of text and numbers. The `wide` columns share the room that the others leave."""

    def __init__(self, name: str, headings: Sequence[str], wide: Sequence[int] = (0,)) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headings))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setStyleSheet("QTreeView::item { padding: 2px 6px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in wide:
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def fix_width(self, column: int, characters: int) -> None:
        """For a column in which a few long cells would crowd out the others."""
        self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Interactive)
        self.setColumnWidth(column, characters * self.fontMetrics().averageCharWidth())

    def fill(self, rows: Iterable[Sequence[str | int]]) -> None:
        self.clear()
        for row in rows:
            item = QTreeWidgetItem(self)
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    item.setText(column, cell)
                    item.setToolTip(column, plain.tooltip(cell))
                else:
                    item.setText(column, f"{cell:,}")
                    item.setTextAlignment(column, _RIGHT)
                    self.headerItem().setTextAlignment(column, _RIGHT)

    def row(self) -> int:
        """The current row, or -1."""
        return self.currentIndex().row()

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))
