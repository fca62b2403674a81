"""A curator picks any concept by searching as they type, or defines a local one."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSplitter

from wsd_desk.desk.concepts import search_concepts
from wsd_desk.desk.curating.editing import draft_concept
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.concept_card import ConceptCard
from wsd_desk.gui.widgets.dialog import Dialog, text_of
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.records import Concept, Mention

_OWN_ONLY = "Only this file's concepts are searched: if the sense is not here, answer Unsure, with a note."
_CONTEXT = 70  # characters on each side of the mention
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchDialog(Dialog):
    """The focus stays in the query: the arrows move in the results, and Enter takes the concept on the card."""

    def __init__(self, session: Session, query: str = "", mention: Mention | None = None) -> None:
        super().__init__(session.window, "Find a concept", "Choose", width=1060, height=580)
        self._desk, self._worker = session.desk, tasks.Worker(self)
        self._found: list[Concept] = []
        self._searching = self._take_first = False
        self.chosen: Concept | None = None

        if mention:  # some desktops do not let a dialog choose its place
            self.add(plain.ElidedLabel(mention.in_context(_CONTEXT), "muted"))
        self.query = self.add(QLineEdit(placeholderText="A name, synonym, CUI or source code"))
        self.query.setAccessibleName("Search")
        self.query.installEventFilter(self)
        self.results = TableView("Concepts found", ["Name", "Id", "Semantic type"])
        self.results.fix_width(1, 21)
        self.results.fix_width(2, 22)
        self.card = ConceptCard(session.desk)
        panes = self.add(QSplitter(childrenCollapsible=False), grows=True)
        panes.addWidget(self.results)
        panes.addWidget(self.card)
        panes.setSizes([590, 450])
        self.status = self.add(plain.ElidedLabel(role="muted"))
        self.add_button("&Define a local concept…", self._define)

        self.query.textChanged.connect(self._search)
        self.results.moved.connect(self._show_current)
        self.results.entered_cell.connect(self.accept)
        self.card.followed.connect(self.results.clearSelection)
        self._show([])
        self.query.setText(query)
        self.query.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        if key in _LIST_KEYS:
            QCoreApplication.sendEvent(self.results, event)
            return True
        return False

    def accept(self) -> None:
        if self._searching:  # Enter typed ahead means the first result of this query, not of the one before
            self._take_first = True
        elif self.card.concept:
            self.chosen = self.card.concept
            super().accept()

    def _search(self, query: str) -> None:
        self._searching, self._take_first = True, False
        self.ok.setEnabled(True)
        self._worker.submit(lambda _: search_concepts(self._desk, query), self._show, self._failed)

    def _failed(self, error: DeskError) -> None:
        self._show([])
        self.status.setText(str(error))

    def _show(self, found: list[Concept]) -> None:
        self._found, self._searching = found, False
        self.results.fill((c.name, c.id, ", ".join(kind.name for kind in c.types)) for c in found)
        self.results.go_to(0)
        self.ok.setEnabled(bool(found))
        name = self._desk.settings.vocabulary
        if self._desk.lacks_vocabulary:
            absent = "" if self._desk.settings.part_for else f"“{name}” is not on this computer. "
            self.status.setText(absent + _OWN_ONLY)
        elif found or not self.query.text().strip():
            self.status.setText(f"Searching “{name}” · ↑ ↓ move · Enter chooses")
        else:
            self.status.setText(f"Nothing in “{name}” matches. Try other words, or define a local concept.")
        if self._take_first:
            self._take_first = False
            self.accept()

    def _show_current(self) -> None:
        row = self.results.row
        if self.results.selected_rows or row < 0:  # a link on the card clears the selection
            self.card.show_concept(self._found[row] if row >= 0 else None)

    def _define(self) -> None:
        about = "It is kept in this project, with an id that begins LOCAL:, once a decision names it."
        dialog = Dialog(self, "Define a local concept", "Define", about, height=260)
        name = dialog.add_row("&Name", QLineEdit(self.query.text()))
        definition = dialog.add_row("&Definition", QPlainTextEdit(tabChangesFocus=True), grows=True)
        dialog.require(name)
        name.selectAll()
        if dialog.ask():
            self.chosen = draft_concept(text_of(name), text_of(definition))
            self.done(Dialog.DialogCode.Accepted)


def pick_concept(session: Session, query: str, mention: Mention, sentence: QRect) -> Concept | None:
    """Let the curator find a concept or draft one, clear of the mention's `sentence`. Return None if they cancel."""
    dialog = SearchDialog(session, query, mention)
    dialog.keep_clear_of(sentence)
    return dialog.chosen if dialog.ask() else None
