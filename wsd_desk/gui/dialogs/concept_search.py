"""Picking any concept by searching as you type, or defining a local one."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSplitter,
    QVBoxLayout,
)

from wsd_desk.desk.concepts import search_concepts
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.concept_card import ConceptCard
from wsd_desk.gui.widgets.vocabulary_widgets import Rows
from wsd_desk.records import Concept

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchDialog(QDialog):
    """The focus stays in the query: the arrows move in the results, and Enter takes the concept on the card."""

    def __init__(self, session: Session, query: str = "") -> None:
        super().__init__(session.window)
        self.setWindowTitle("Find a concept")
        self.resize(1060, 580)
        self._desk, self._worker = session.desk, tasks.Worker(self)
        self._found: list[Concept] = []
        self._searching = self._take_first = False
        self.chosen: Concept | None = None

        self.query = QLineEdit(placeholderText="A name, synonym, CUI or source code")
        self.query.setAccessibleName("Search")
        self.query.installEventFilter(self)
        self.results = Rows("Concepts found", ["Name", "Id", "Semantic type"])
        self.results.fix_width(1, 14)
        self.results.fix_width(2, 22)
        self.card = ConceptCard(session.desk)
        self.status = plain.ElidedLabel(role="muted")
        buttons = plain.buttons(self, "Choose")
        self._choose = buttons.button(QDialogButtonBox.StandardButton.Ok)
        define = buttons.addButton("&Define a local concept…", QDialogButtonBox.ButtonRole.ResetRole)
        define.setAutoDefault(False)
        panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(self.results)
        panes.addWidget(self.card)
        panes.setSizes([590, 450])
        layout = QVBoxLayout(self)
        for widget in (self.query, panes, self.status, buttons):
            layout.addWidget(widget, stretch=int(widget is panes))

        self.query.textChanged.connect(self._search)
        self.results.currentItemChanged.connect(self._show_current)
        self.results.itemDoubleClicked.connect(self.accept)
        self.card.followed.connect(self.results.clearSelection)
        define.clicked.connect(self._define)
        self._show([])
        self.query.setText(query)
        self.query.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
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
        self._choose.setEnabled(True)
        self._worker.submit(lambda _: search_concepts(self._desk, query), self._show, self._failed)

    def _failed(self, error: DeskError) -> None:
        self._show([])
        self.status.setText(str(error))

    def _show(self, found: list[Concept]) -> None:
        self.results.clear()
        self._found, self._searching = found, False
        self.results.fill((c.name, c.id, ", ".join(kind.name for kind in c.types)) for c in found)
        self.results.go_to(0)
        self._choose.setEnabled(bool(found))
        name = self._desk.settings.vocabulary
        if found or not self.query.text().strip():
            self.status.setText(f"Searching “{name}” · ↑ ↓ move · Enter chooses")
        else:
            self.status.setText(f"Nothing in “{name}” matches. Try fewer words, or define a local concept.")
        if self._take_first:
            self._take_first = False
            self.accept()

    def _show_current(self) -> None:
        row = self.results.row()
        self.card.show_concept(self._found[row] if 0 <= row < len(self._found) else None)

    def _define(self) -> None:
        dialog = DefineDialog(self, self.query.text())
        if not plain.run_dialog(dialog):
            return
        try:
            self.chosen = self._desk.define_concept(dialog.name.text(), dialog.definition.toPlainText())
        except DeskError as error:
            plain.warn(self, str(error))
        else:
            super().accept()


class DefineDialog(QDialog):
    def __init__(self, parent: QDialog, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Define a local concept")
        self.resize(520, 260)
        self.name = QLineEdit()
        self.definition = QPlainTextEdit(tabChangesFocus=True)
        buttons = plain.buttons(self, "Define")
        define = buttons.button(QDialogButtonBox.StandardButton.Ok)
        define.setEnabled(False)
        self.name.textChanged.connect(lambda text: define.setEnabled(bool(text.strip())))
        self.name.setText(name)
        self.name.selectAll()
        form = QFormLayout(self)
        form.addRow("&Name", self.name)
        form.addRow("&Definition", self.definition)
        form.addRow(plain.label("It is kept in this project, with an id that begins LOCAL:.", "muted"))
        form.addRow(buttons)


def pick_concept(session: Session, query: str = "") -> Concept | None:
    """Let the curator find or define a concept. None if they cancel."""
    dialog = SearchDialog(session, query)
    return dialog.chosen if plain.run_dialog(dialog) else None
