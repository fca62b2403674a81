"""This dialog edits a concept that the project has defined."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from wsd_desk.desk import mending
from wsd_desk.desk.mending.local import synonyms_of
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets.dialog import Dialog, lines_of, text_of
from wsd_desk.gui.widgets.lists import NameBox
from wsd_desk.records import Concept, ConceptId


class LocalConceptDialog(Dialog):
    def __init__(self, session: Session, concept: Concept, parent: QWidget) -> None:
        about = (
            f"{concept.id} keeps its id and its gold. Each synonym is found in every document, and offers it."
        )
        super().__init__(parent, "Edit a local concept", "Save", about, width=600, height=420)
        self._desk, self._id = session.desk, concept.id
        self.name = self.add_row("&Name", QLineEdit(concept.name))
        self.kind = self.add_row("&Type", NameBox(maxVisibleItems=20))
        self.kind.addItem("(none)", "")
        for each in mending.semantic_types(self._desk):
            self.kind.addItem(f"{each.name} ({each.id})", each.id)
        self.kind.setCurrentIndex(self.kind.findData(concept.types[0].id) if concept.types else 0)
        definition = "".join(each.text for each in concept.definitions)
        self.definition = self.add_row(
            "&Definition", QPlainTextEdit(definition, tabChangesFocus=True), grows=True
        )
        self.synonyms = QPlainTextEdit("\n".join(synonyms_of(concept)), tabChangesFocus=True)
        self.synonyms.setPlaceholderText("One a line")
        self.add_row("&Synonyms", self.synonyms, grows=True)
        self.require(self.name)
        self.name.selectAll()

    def submit(self) -> None:
        mending.edit_concept(
            self._desk,
            self._id,
            name=text_of(self.name),
            definition=text_of(self.definition),
            synonyms=lines_of(self.synonyms),
            semantic_type=self.kind.currentData(),
        )


def edit(session: Session, concept: ConceptId | None, parent: QWidget | None = None) -> None:
    if local := session.desk.defined.get(concept or ""):
        LocalConceptDialog(session, local, parent or session.window).ask()
    else:
        session.say("Only a concept that was defined in this project can be edited. Select one first.")


def edit_selected(session: Session) -> None:
    edit(session, session.concept)
