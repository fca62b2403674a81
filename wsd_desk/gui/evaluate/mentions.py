"""The mentions behind a cell or point of the Evaluate view."""

from __future__ import annotations

from PySide6.QtWidgets import QApplication, QHBoxLayout, QPushButton, QTableView, QVBoxLayout, QWidget

from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.gui.evaluate.link import Link
from wsd_desk.gui.evaluate.process import Results
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.records import Mention
from wsd_desk.tables import Table


class MentionsPane(QWidget):
    def __init__(self, session: Session, link: Link) -> None:
        super().__init__()
        self._session, self._link = session, link
        self._filter = MentionFilter()
        self._opener: QWidget | None = None
        self._mentions: list[Mention] = []
        self.title, self.list = plain.ElidedLabel(role="heading"), TableView("Mentions")
        self.list.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.list.entered_cell.connect(self._annotate)
        self.open, close = QPushButton("Open in Annotate (Enter)"), QPushButton("Close (Esc)")
        self.open.clicked.connect(self._annotate)
        close.clicked.connect(self.dismiss)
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

    def open_filter(self, filter_: MentionFilter) -> None:
        """List these mentions, and take the keyboard until dismissed."""

        def show(found: tuple[Table, list[Mention]]) -> None:
            self._list(found)
            self.list.selectRow(0)
            self.show()
            self.list.setFocus()

        self._filter, self._opener = filter_, QApplication.focusWidget()
        self._link.ask("mentions", ("mentions", filter_), show)

    def follow(self, results: Results) -> None:
        """List the same pick anew, unless its method has gone or it would mean redrawing learning curves."""
        methods = {filter_.method for filter_ in results.tables["methods"].filters}
        if self._filter.most_labels is not None or not methods.issuperset(self._filter.methods):
            self.dismiss()
        elif self.isVisible():
            self._link.ask("mentions", ("mentions", self._filter), self._list)

    def dismiss(self) -> None:
        if self._opener and self.isVisible():
            self._opener.setFocus()
        self.hide()

    def _list(self, found: tuple[Table, list[Mention]]) -> None:
        table, self._mentions = found
        place = self.list.currentIndex().row()
        self.title.setText(table.title)
        self.list.show_table(table)
        self.list.selectRow(min(place, len(table.rows) - 1))
        self.open.setEnabled(bool(self._mentions))

    def _annotate(self) -> None:
        """From the current row on, and then those above it."""
        order, first = self.list.order, max(0, self.list.currentIndex().row())
        mentions = [self._mentions[row] for row in order[first:] + order[:first]]
        self._session.show_mentions(mentions, self.title.text().rpartition(": ")[0])
