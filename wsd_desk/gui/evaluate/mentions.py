"""This pane lists the mentions behind a cell or point of the Evaluate view."""

from PySide6.QtWidgets import QApplication, QTableView, QWidget

from wsd_desk.desk.curating.serving import ListQueue, MarkQueue
from wsd_desk.desk.evaluating import LinkFilter, MentionFilter, MentionListing, Study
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
        self._filter: MentionFilter | LinkFilter = MentionFilter()
        self._elsewhere = False  # whether the mentions are a test set's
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

    def open_filter(self, filter_: MentionFilter | LinkFilter) -> None:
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
        wanted, self._elsewhere = self._filter, results.has_test
        if isinstance(wanted, LinkFilter):
            if not set(results.linkers).issuperset(wanted.methods):
                self.dismiss()
        elif wanted.max_labels is not None or not set(results.methods).difference(results.waiting).issuperset(
            wanted.methods
        ):
            self.dismiss()
        else:
            self._list_anew()

    def follow_linking(self) -> None:
        if isinstance(self._filter, LinkFilter):
            self._list_anew()

    def _list_anew(self) -> None:
        if self.isVisible():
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
        self.open.setEnabled(bool(found.mentions) and not self._elsewhere)
        self.open.setToolTip("These are the test set's. Open that project to change them." * self._elsewhere)

    def _annotate(self) -> None:
        """Open the mentions from the current row on, and then those above it."""
        if not self.open.isEnabled():
            return
        order, first = self.list.order, max(0, self.list.currentIndex().row())
        mentions = [self._listing.mentions[row] for row in order[first:] + order[:first]]
        queue = MarkQueue if isinstance(self._filter, LinkFilter) else ListQueue
        self._session.list_wanted.emit(queue(self._session.desk, mentions, self._listing.name))
