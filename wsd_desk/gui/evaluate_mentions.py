"""The mentions behind a cell or point of the Evaluate view."""

from __future__ import annotations

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QTableView, QVBoxLayout, QWidget

from wsd_desk.evaluation.tables import Table
from wsd_desk.gui import plain
from wsd_desk.gui.evaluate_table import TableView
from wsd_desk.gui.session import Session
from wsd_desk.records import Mention


class MentionsPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._mentions: list[Mention] = []
        self.title, self.list = plain.ElidedLabel(role="heading"), TableView("Mentions")
        self.list.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.list.entered_cell.connect(self._annotate)
        self.open, close = QPushButton("Open in Annotate (Enter)"), QPushButton("Close (Esc)")
        self.open.clicked.connect(self._annotate)
        close.clicked.connect(self.hide)
        top = QHBoxLayout()
        top.setContentsMargins(10, 4, 10, 4)
        top.setSpacing(6)
        top.addWidget(self.title, 1)
        top.addWidget(self.open)
        top.addWidget(close)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.list)
        self.setTabOrder(self.list, self.open)
        self.setTabOrder(self.open, close)
        self.hide()

    def show_mentions(self, found: tuple[Table, list[Mention]]) -> None:
        table, self._mentions = found
        self.title.setText(table.title)
        self.list.show_table(table)
        self.list.selectRow(0)
        self.open.setEnabled(bool(self._mentions))
        self.show()

    def _annotate(self) -> None:
        """From the current row on, and then those above it."""
        order, first = self.list.order, max(0, self.list.currentIndex().row())
        mentions = [self._mentions[row] for row in order[first:] + order[:first]]
        self._session.show_mentions(mentions, self.title.text().rpartition(": ")[0])
