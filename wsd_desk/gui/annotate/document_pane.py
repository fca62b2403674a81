"""The upper half of the Annotate view shows the document, under its id and journal."""

from PySide6.QtWidgets import QWidget

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.states import status_of
from wsd_desk.desk.desk import DocumentState
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.text_view import Mark, TextView
from wsd_desk.records import Mention


class DocumentPane(QWidget):
    """The upper half of the Annotate view shows the document, under its id and journal."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.shows_context = False
        """If true, the concepts that have one sense, which methods use as context, are shaded."""
        self._header = plain.ElidedLabel(role="muted")
        self._header.setContentsMargins(14, 6, 8, 6)
        self.text = TextView()
        self.text.name_of = lambda id_: f"{desk.concept_name(id_)} · {id_}"
        layouts.column(self, self._header, self.text, grows=self.text)

    def show_document(self, document_state: DocumentState | None, current: Mention | None) -> None:
        document = document_state.document if document_state else None
        self.text.show_document(document)
        states = document_state.states.values() if document_state else ()
        marks = [Mark(state.mention, status_of(self._desk, state), bool(state.flag)) for state in states]
        self.text.show_marks(marks, current)
        known = self._desk.vocabulary.find(document.text) if document and self.shows_context else ()
        self.text.context = {
            (match.start, match.end): match.concepts[0] for match in known if not match.concepts[1:]
        }
        about = []
        if document:
            about = [f"PMID {document.id}" if document.id.isdigit() else document.id]
            about += [document.metadata.get(name, "") for name in ("journal", "year")]
        self._header.setText(" · ".join(filter(None, about)))
