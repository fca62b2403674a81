"""The Gold view lists the gold's concepts, beside the selected one's strings, card and mentions."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QWidget

from wsd_desk.desk.mending.catalogue import NO_CONCEPT, Catalogue, GoldConcept, GoldPlace
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs import local_concept
from wsd_desk.gui.dialogs.replacing import ReplaceDialog
from wsd_desk.gui.gold.lines import MentionLines
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.concept_card import ConceptCard
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, ConceptId
from wsd_desk.tables import Column

_MAX_STEPPED = 1000  # mentions that one visit to Annotate steps through
_COLUMNS = (
    "Concept",
    "Id",
    Column("Mentions", help="Gold mentions that name the concept, alone or with others."),
    Column("Documents", help="Documents that have such a mention."),
    Column("Strings", help="Different terms among those mentions."),
)
_OPTIONAL = {3: 70, 4: 82}  # each of these columns needs a table so many characters wide


class _ConceptTable(TableView):
    """Where there is little room, the last columns give way to the concepts' names."""

    def __init__(self) -> None:
        super().__init__("Concepts of the gold", _COLUMNS)
        self.fix_width(1, 15)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        characters = self.viewport().width() / self.fontMetrics().averageCharWidth()
        for column, needed in _OPTIONAL.items():
            self.setColumnHidden(column, characters < needed)


class GoldView(QWidget):
    """It loads only while it is on screen, and keeps its selection through changes."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._desk = session, session.desk
        self._catalogue, self._worker = Catalogue(session.desk), tasks.Worker(self)
        self.found: list[GoldConcept] = []
        self._shown: GoldConcept | None = None
        self._wanted: ConceptId = ""
        self.search = QLineEdit(placeholderText="A name, id, code or string", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the gold's concepts")
        self.summary, self.heading = plain.ElidedLabel(role="muted"), plain.ElidedLabel(role="heading")
        self.concepts = _ConceptTable()
        self.strings = TableView("Strings of the concept", ["String", "Mentions"])
        self.card, self.lines = ConceptCard(session.desk), MentionLines(session.desk)
        self.open_button = plain.button("Open in Annotate", self.open_mentions)
        self.replace_button = plain.button("Replace…", self.replace)
        self.edit_button = plain.button("Edit…", self.edit)
        self._lay_out()

        self.search.textChanged.connect(self.load)
        self.search.returnPressed.connect(lambda: self.concepts.setFocus())
        self.concepts.moved.connect(self._follow_concept)
        self.strings.moved.connect(self._load_lines)
        for table in (self.concepts, self.strings, self.lines):
            table.doubleClicked.connect(self.open_mentions)
        self.lines.menu_wanted.connect(self._pop_up)
        session.changed.connect(self.load)
        session.lists_changed.connect(self.load)
        session.theme_changed.connect(lambda: self.card.show_concept(self.card.concept))

    def _lay_out(self) -> None:
        for pane in (self.concepts, self.strings, self.card):
            pane.setFrameShape(QFrame.Shape.NoFrame)
        self.card.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.card.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        buttons = self.open_button, self.replace_button, self.edit_button
        for button in buttons:  # they have keys of their own
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        finding = layouts.beside(self.search, self.summary, shares=(1, 1))
        finding.setContentsMargins(8, 6, 8, 6)
        left = layouts.column(QWidget(), finding, self.concepts, grows=self.concepts)
        top = layouts.row(QWidget(), self.heading, *buttons, grows=self.heading, margins=(12, 5, 8, 5))
        about = layouts.split((self.strings, 3800), (self.card, 6200), name="gold-about")
        panes = layouts.split((about, 3200), (self.lines, 6800), down=True, name="gold-concept")
        right = layouts.column(QWidget(), top, layouts.rule(), panes, grows=panes)
        width = self._session.window.width()
        listed = min(round(width * 0.46), 110 * self.fontMetrics().averageCharWidth())
        both = layouts.split((left, listed), (right, width - listed), name="gold")
        layouts.column(self, both, grows=both)
        self.setFocusProxy(self.concepts)
        for pair in pairwise((self.search, self.concepts, self.strings, self.lines)):
            self.setTabOrder(*pair)

    @property
    def concept(self) -> GoldConcept | None:
        return self.found[self.concepts.row] if self.concepts.row >= 0 else None

    @property
    def term(self) -> str | None:
        """This is the selected string, or None for all."""
        row = self.strings.row
        return list(self._shown.terms)[row - 1] if self._shown and row > 0 else None

    # Showing

    def showEvent(self, event: QShowEvent) -> None:
        self.load()

    def load(self) -> None:
        search = self.search.text()

        def work(_: Progress) -> tuple[bool, list[GoldConcept]]:
            return not self._desk.index.stale_count(), self._catalogue.concepts(search)

        if self.isVisible():
            self._worker.submit(work, lambda result: self._show(*result))

    def go_to(self, concept: ConceptId) -> None:
        """Select a concept once the list is up to date."""
        self._wanted = concept
        self.search.clear()
        self.load()

    def _show(self, is_current: bool, found: list[GoldConcept]) -> None:
        wanted, self._wanted = self._wanted, "" if is_current else self._wanted
        kept, rows = wanted or (self.concept and self.concept.id), {c.id: n for n, c in enumerate(found)}
        place = max(self.concepts.currentIndex().row(), 0) * (not self.search.hasFocus())
        self.concepts.blockSignals(True)
        if found != self.found:
            self.found = found
            self.concepts.fill(
                (c.label, "" if c.id in NO_CONCEPT else c.id, c.mentions, c.documents, len(c.terms))
                for c in found
            )
        if found:
            self.concepts.go_to(rows.get(kept or "", self.concepts.order[min(place, len(found) - 1)]))
        self.concepts.blockSignals(False)
        count, narrowed = sum(each.id not in NO_CONCEPT for each in found), self.search.text().strip()
        total = counted(count, "concept") + (" found" if narrowed else " in the gold")
        self.summary.setText(total if is_current else "Counting…")
        self.lines.placeholder = (
            "" if found else "No concept of the gold matches." if narrowed else "There is no gold yet."
        )
        if is_current and wanted and wanted not in rows:
            self._session.say(f"No gold has {self._desk.concept_name(wanted)}.")
        self._follow_concept(afresh=True)

    def _follow_concept(self, afresh: bool = False) -> None:
        chosen, before, term = self.concept, self._shown, self.term
        if chosen is before and not afresh:
            return
        self._shown, terms = chosen, chosen.terms if chosen else {}
        is_concept = bool(chosen and chosen.id not in NO_CONCEPT)
        self.heading.setText(chosen.label if chosen else "")
        self.card.show_concept(
            self._desk.concept(chosen.id) or Concept(chosen.id, chosen.name or "Not in the vocabulary")
            if chosen and is_concept
            else None
        )
        self.open_button.setEnabled(bool(chosen))
        self.replace_button.setEnabled(is_concept)
        self.edit_button.setVisible(bool(chosen and chosen.id in self._desk.defined))
        same = chosen and before and chosen.id == before.id
        self.strings.blockSignals(True)
        self.strings.fill([("(all)", chosen.mentions), *terms.items()] if chosen else [])
        self.strings.go_to(list(terms).index(term) + 1 if same and term and term in terms else 0)
        self.strings.blockSignals(False)
        self._load_lines()

    def _load_lines(self) -> None:
        chosen, term = self._shown, self.term

        def work(_: Progress) -> list[GoldPlace]:
            return self._catalogue.places(chosen.id, term) if chosen else []

        self._worker.submit(work, self.lines.show_places, key="lines")

    # Acting

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def open_mentions(self) -> None:
        """Step through the mentions in Annotate, from the selected line on."""
        if chosen := self._shown:
            places = self._catalogue.places(chosen.id, self.term)  # the lines may still be on their way
            first = max(self.lines.row, 0) if places == self.lines.places else 0
            mentions = self._desk.by_concept.mentions(places[first : first + _MAX_STEPPED])
            self._session.show_mentions(list(mentions.values()), chosen.label)

    def replace(self) -> None:
        if not self._shown or self._shown.id in NO_CONCEPT:
            self._session.say("Select a concept to replace.")
            return
        dialog = ReplaceDialog(self._session, self._shown.id, self.term)
        if dialog.ask() and dialog.replaced:
            self.go_to(dialog.replaced.concept)

    def edit(self) -> None:
        local_concept.edit(self._session, self._shown.id if self._shown else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Down) and self.search.hasFocus():
            self.concepts.setFocus()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pop_up(event.globalPos())

    def _pop_up(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        menu.popup(place)
