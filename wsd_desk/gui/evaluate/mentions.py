"""This pane lists the mentions behind a cell or point of the Evaluate view."""

from PySide6.QtWidgets import QApplication, QTableView, QWidget

from wsd_desk.desk.evaluating import MentionFilter, MentionListing, Study
from wsd_desk.desk.evaluating.process import Overview
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.tables import Table


class MentionsPane(QWidget):
    def __init__(self, session: Session, link: StudyLink) -> None:
        super().__init__()
        self._session, self._link = session, link
        self._filter = MentionFilter()
        self._opener: QWidget | None = None
        self._listing = MentionListing(Table("", [], []), [], "")
        self.title, self.list = plain.ElidedLabel(role="heading"), TableView("Mentions")
        self.list.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.list.entered_cell.connect(self._annotate)
        self.open = plain.button("Open in Annotate (Enter)", self._annotate)
        close = plain.button("Close (Esc)", self.dismiss)
        top = layouts.row(QWidget(), self.title, self.open, close, grows=self.title, margins=(10, 4, 10, 4))
        layouts.column(self, top, self.list, grows=self.list)
        self.setTabOrder(self.list, self.open)
        self.setTabOrder(self.open, close)
        self.hide()

    def open_filter(self, filter_: MentionFilter) -> None:
        """List these mentions, and take the keyboard until dismissed."""

        def show(found: MentionListing) -> None:
            self._list(found)
            self.list.selectRow(0)
            self.show()
            self.list.setFocus()

        self._filter, self._opener = filter_, QApplication.focusWidget()
        self._link.ask("mentions", self._link.on_study(Study.mentions, wanted=filter_), show)

    def follow(self, results: Overview) -> None:
        """List the mentions anew, unless their method has gone or it would mean redrawing learning curves."""
        methods = {filter_.method for filter_ in results.tables["methods"].filters}
        if self._filter.max_labels is not None or not methods.issuperset(self._filter.methods):
            self.dismiss()
        elif self.isVisible():
            self._link.ask("mentions", self._link.on_study(Study.mentions, wanted=self._filter), self._list)

    def dismiss(self) -> None:
        if self._opener and self.isVisible():
            self._opener.setFocus()
        self.hide()

    def _list(self, found: MentionListing) -> None:
        self._listing, table = found, found.table
        place = self.list.currentIndex().row()
        self.title.setText(table.title)
        self.list.show_table(table)
        self.list.selectRow(min(place, len(table.rows) - 1))
        self.open.setEnabled(bool(found.mentions))

    def _annotate(self) -> None:
        """Open the mentions from the current row on, and then those above it."""
        order, first = self.list.order, max(0, self.list.currentIndex().row())
        mentions = [self._listing.mentions[row] for row in order[first:] + order[:first]]
        self._session.show_mentions(mentions, self._listing.name)
