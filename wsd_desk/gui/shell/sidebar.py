"""The sidebar lists the documents and terms, with their progress."""

from bisect import bisect_left
from collections.abc import Callable
from typing import get_args

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from wsd_desk.desk.desk import DocumentRow, Show, TermRow
from wsd_desk.desk.mending.catalogue import Catalogue
from wsd_desk.desk.mending.searching import DocumentSearch
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.gui.widgets.painted_table import PaintedTable

_SEARCH_HELP = (
    "Words of the text, a decided concept's name or id, or words of a note. "
    "Begin with text:, concept: or note: to look in only one. F3 goes to the next hit."
)


def _state(row: DocumentRow | TermRow) -> str:
    """Name a row's icon. Only a finished document, or a term whose mentions are all gold, has a tick."""
    if isinstance(row, DocumentRow) and row.finished:
        return "decided"
    if row.disputed:
        return "disputed"
    return "open" if row.open or not row.mentions else "waiting" if _unsettled(row) else "decided"


def _unsettled(row: DocumentRow | TermRow) -> int:
    return row.mentions - row.open - row.gold


def _counts(row: DocumentRow | TermRow) -> str:
    others = {"open": row.open, "waiting or unsure": _unsettled(row) - row.disputed, "disputed": row.disputed}
    rest = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    return f"{row.gold:,} of {row.mentions:,} gold{rest}" + ", finished" * (
        isinstance(row, DocumentRow) and row.finished
    )


def _paint_progress(painter: QPainter, area: QRectF, row: DocumentRow | TermRow, words: str) -> QRectF:
    """Draw a row's icon at the left and its count at the right, and give the space between."""
    share = 1 - row.open / row.mentions if row.mentions else 0
    radius = painter.fontMetrics().height() * 0.33
    centre = QPointF(area.left() + 12 + radius, area.center().y())
    painting.state_icon(painter, centre, radius, _state(row), share)
    inner = area.adjusted(20 + 2 * radius, 0, -8, 0)
    used = painting.text(painter, inner, words, theme.colours().muted, painter.font(), painting.RIGHT)
    return inner.adjusted(0, 0, -used - 6, 0)


class DocumentList(PaintedTable):
    """This list holds only the documents' numbers, and fetches the rows on screen."""

    def __init__(self, fetch: Callable[[list[int]], list[DocumentRow]]) -> None:
        super().__init__("Documents", lines=2.6)
        self.numbers: list[int] = []
        self._fetch = fetch
        self._rows: dict[int, DocumentRow] = {}

    def show_numbers(self, numbers: list[int]) -> None:
        self.numbers = numbers
        self.reshape(len(numbers))
        self.forget()

    def forget(self) -> None:
        self._rows.clear()
        self.viewport().update()

    def document(self, row: int) -> DocumentRow | None:
        if self.numbers[row] not in self._rows:
            wanted = self.numbers[row : row + len(self.visible_rows()) + 1]
            self._rows = {each.number: each for each in self._fetch(wanted)} | self._rows
        return self._rows.get(self.numbers[row])

    def go_to_number(self, number: int) -> None:
        row = bisect_left(self.numbers, number)
        row = row if self.numbers[row : row + 1] == [number] else -1
        if row != self.row:
            self.go_to(row)

    def describe(self, row: int, column: int) -> str:
        each = self.document(row)
        return f"{each.id}: {each.title}\n{_counts(each)}" if each else ""

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        if each := self.document(row):
            top = QRectF(area.left(), area.top() + 3, area.width(), area.height() / 2 - 3)
            painter.setFont(self.font())
            line = _paint_progress(
                painter, top, each, "finished" if each.finished else f"{each.gold}/{each.mentions}"
            )
            if each.flagged:
                painting.flag(painter, QPointF(line.right() - 8, line.center().y()), line.height() * 0.3)
            painting.text(painter, line.adjusted(0, 0, -12, 0), each.id, theme.colours().text, self.font())
            below = QRectF(line.left(), line.bottom(), area.right() - line.left() - 8, line.height())
            painting.text(painter, below, each.title, theme.colours().muted, theme.scaled(self.font(), 0.88))


class TermList(PaintedTable):
    def __init__(self) -> None:
        super().__init__("Terms")
        self.terms: list[TermRow] = []

    def show_terms(self, terms: list[TermRow]) -> None:
        self.terms = terms
        self.reshape(len(terms))

    def describe(self, row: int, column: int) -> str:
        each = self.terms[row]
        return f"{each.term}: {_counts(each)}"

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        each = self.terms[row]
        painter.setFont(self.font())
        words = f"{each.open:,} open" if each.open else f"{each.gold:,}/{each.mentions:,}"
        line = _paint_progress(painter, area, each, words)
        painting.text(painter, line, each.term, theme.colours().text, self.font())


class Sidebar(QWidget):
    """One search box and one filter narrow both lists."""

    document_picked = Signal(str)
    term_picked = Signal(str)
    searched = Signal(object)
    """This carries the `DocumentSearch` behind the list, or None."""
    left = Signal()
    """The curator is done here, and the keys should go back to the view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._desk = session.desk
        self._worker, self._catalogue = tasks.Worker(self), Catalogue(session.desk)
        self._number, self._term = 0, ""
        self._term_rows: dict[str, int] = {}
        self.search = QLineEdit(placeholderText="Text, concept or note", clearButtonEnabled=True)
        self.search.setToolTip(plain.tooltip(_SEARCH_HELP))
        self.search.setAccessibleName("Search the documents' text, concepts and notes, and the terms")
        self.filter = QComboBox()
        self.filter.setAccessibleName("Which documents and terms to list")
        for show in get_args(Show):
            self.filter.addItem("Finished" if show == "done" else show.capitalize(), show)
        self.documents, self.terms = DocumentList(self._desk.lists.documents), TermList()
        self._titles = plain.Text("Documents", "heading"), plain.Text("Terms", "heading")
        self._lay_out()

        self._soon = tasks.timer(self, 0.4, self._load_terms, once=True)
        self.search.textChanged.connect(self.load)
        self.search.returnPressed.connect(self._enter_lists)
        self.filter.currentIndexChanged.connect(self.load)
        self.documents.picked.connect(self._pick_document)
        self.terms.picked.connect(lambda row: self.term_picked.emit(self.terms.terms[row].term))
        session.decisions_changed.connect(self._follow_decisions)
        session.lists_changed.connect(self.load)
        self.load()

    def _lay_out(self) -> None:
        parts = []
        for title, rows, size in zip(self._titles, (self.documents, self.terms), (400, 250), strict=True):
            title.setContentsMargins(12, 5, 8, 5)
            parts.append((layouts.column(QWidget(), title, rows, grows=rows), size))
        finding = layouts.below(self.search, self.filter, shares=(1, 1))
        finding.setContentsMargins(8, 8, 8, 2)
        lists = layouts.split(*parts, down=True, name="lists")
        layouts.column(self, finding, lists, grows=lists)

    def load(self) -> None:
        search, show = self.search.text(), self.filter.currentData()

        def find(_: object) -> tuple[DocumentSearch | None, list[int]]:
            if not search.strip():
                return None, self._desk.lists.document_numbers("", show)
            return (searched := DocumentSearch(self._catalogue, search)), searched.documents(show)

        self._worker.submit(find, lambda found: self._show_documents(*found))
        self._load_terms()

    def point_at(self, number: int, term: str) -> None:
        """Mark the document and the term at hand, where the lists have them. Zero or empty marks none."""
        self._number, self._term = number, term
        self.documents.go_to_number(number)
        self._point_at_term()

    def _point_at_term(self) -> None:
        # While reading, the term changes too often to scroll to it.
        self.terms.setAutoScroll(not self._number)
        self.terms.go_to(self._term_rows.get(self._term, -1))
        self.terms.setAutoScroll(True)

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.left.emit()
        elif event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._enter_lists()
        else:
            super().keyPressEvent(event)

    def _enter_lists(self) -> None:
        rows = self.documents if self.documents.numbers else self.terms
        rows.setFocus()
        rows.go_to(max(rows.row, 0))

    def _pick_document(self, row: int) -> None:
        if each := self.documents.document(row):
            self.document_picked.emit(each.hash)

    def _follow_decisions(self) -> None:
        self.documents.forget()
        if not self._soon.isActive():
            self._soon.start()

    def _show_documents(self, search: DocumentSearch | None, numbers: list[int]) -> None:
        self.searched.emit(search)
        narrowed = self.search.text().strip() or self.filter.currentIndex()
        self._titles[0].setText(f"Documents · {len(numbers):,}{' found' if narrowed else ''}")
        self.documents.placeholder = "No document matches." if narrowed else "None yet."
        self.documents.show_numbers(numbers)
        self.documents.go_to_number(self._number)

    def _load_terms(self) -> None:
        search, show = self.search.text(), self.filter.currentData()
        self._worker.submit(lambda _: self._desk.lists.terms(search, show), self._show_terms, key="terms")

    def _show_terms(self, terms: list[TermRow]) -> None:
        self._titles[1].setText(f"Terms · {len(terms):,}")
        self._term_rows = {each.term: row for row, each in enumerate(terms)}
        self.terms.show_terms(terms)
        if not self.terms.hasFocus():
            self._point_at_term()
