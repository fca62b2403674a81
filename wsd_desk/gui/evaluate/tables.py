"""The Evaluate view shows each table above its note."""

from PySide6.QtWidgets import QSplitter, QWidget

from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.tables import Table

_MIN_ROWS = 2  # that stay in sight when a list of mentions opens below


class NotedTable(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.view, self._note = TableView(name), plain.ElidedLabel(role="muted")
        self._note.setContentsMargins(8, 3, 8, 3)
        layouts.column(self, self.view, self._note, grows=self.view)
        self.setFocusProxy(self.view)

    def show_table(self, table: Table) -> None:
        self.view.show_table(table)
        self.view.set_stale(False)
        self.view.setMinimumHeight(self.view.height_for(_MIN_ROWS))
        self._note.setText(table.note)
        self._note.setVisible(bool(table.note))

    def fit_above(self, splitter: QSplitter) -> None:
        """As the upper part of a splitter, take the height that the rows need, up to two thirds of it."""
        total = splitter.height()
        above = min(
            self.view.height_for(len(self.view.order)) + self._note.sizeHint().height(), total * 2 // 3
        )
        splitter.setSizes([above, total - above])
        splitter.setStretchFactor(0, 0)
        splitter.setStretchFactor(1, 1)
