"""The Annotate view shows a document as its marked text, with the list of its annotations."""

from functools import lru_cache

from PySide6.QtWidgets import QWidget

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.marks import Mark, Marker, Suggestions
from wsd_desk.desk.curating.states import state_text
from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.desk import DocumentState
from wsd_desk.gui import preferences
from wsd_desk.gui.annotate.annotations import AnnotationList
from wsd_desk.gui.annotate.sections import SectionChooser
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.concept_card import brief_card
from wsd_desk.gui.widgets.text_view import TextView
from wsd_desk.records import Concept, ConceptId, Document, Mention, Span

_SCALES = 1.1, 1.35  # of the text, in a narrow and in a wide view


class DocumentPane(QWidget):
    """In a narrow view the list stands beside the text, on request. In a wide one it stands below."""

    def __init__(self, desk: Desk, alias: Alias) -> None:
        super().__init__()
        self._desk, self._marker, self._alias = desk, Marker(desk), alias
        self._shown: DocumentState | None = None
        self._context = lru_cache(1)(self._unambiguous)
        self._wide = False
        self.shows_context = False
        """If true, the concepts that have one sense, which methods use as context, are shaded."""
        self._header, self.progress = plain.ElidedLabel(role="muted"), plain.Text(role="muted")
        self.commands = CommandRow("document")
        self.text, self.annotations = TextView(_SCALES[0]), AnnotationList()
        self.text.labelled, self.text.card_of = preferences.get("labels", True), self._card
        self.sections = SectionChooser(self.text)
        parts = self._header, self.sections, self.progress, self.commands
        top = layouts.row(QWidget(), *parts, grows=self._header, margins=(12, 2, 8, 2))
        self._split = layouts.split((self.text, 1), (self.annotations, 1))
        layouts.column(self, top, self._split, grows=self._split)

    def arrange(self, wide: bool) -> None:
        self._wide, self.text.scale = wide, _SCALES[wide]
        self.annotations.setVisible(preferences.get(self._list_preference, wide))
        layouts.turn(
            self._split, (6500, 3500) if wide else (7000, 3000), down=wide, name=f"document-{wide:d}"
        )
        self.text.lay_out()

    @property
    def _list_preference(self) -> str:
        return "list_when_wide" if self._wide else "list_when_narrow"

    def switch_list(self) -> None:
        self.annotations.setVisible(self.annotations.isHidden())
        preferences.put(**{self._list_preference: not self.annotations.isHidden()})

    def switch_labels(self) -> None:
        self.text.labelled = not self.text.labelled
        preferences.put(labels=self.text.labelled)
        self.text.lay_out()

    def forget(self) -> None:
        self._marker = Marker(self._desk)
        self._context.cache_clear()

    def _unambiguous(self, document: Document) -> dict[Span, ConceptId]:
        known = self._desk.vocabulary.find(document.text)
        return {(match.start, match.end): match.concepts[0] for match in known if not match.concepts[1:]}

    def show_document(
        self,
        shown: DocumentState | None,
        current: Mention | None,
        suggestions: Suggestions,
    ) -> None:
        self._shown, document = shown, shown.document if shown else None
        self.show_marks(current, suggestions)
        context = self._context(document) if document and self.shows_context else {}
        if context != self.text.context:
            self.text.context = context
            self.text.viewport().update()
        about = []
        if document:
            about = [f"PMID {document.id}" if document.id.isdigit() else document.id]
            about += [document.metadata.get(name, "") for name in ("journal", "year")]
        self._header.setText(" · ".join(filter(None, about)))
        self.sections.follow()
        self.commands.setEnabled(document is not None)

    def show_marks(self, current: Mention | None, suggestions: Suggestions) -> None:
        marks = self._marker.marks(self._shown, suggestions) if self._shown else []
        self.text.show_document(self._shown.document if self._shown else None, marks, current)
        self.annotations.show_marks(marks, current)
        self.progress.setText(self._marker.progress_text if self._shown else "")

    def _card(self, about: Mark | ConceptId) -> str:
        """Write the tooltip of a mark, or of a shaded concept."""
        ids, heading = about.concepts if isinstance(about, Mark) else (about,), ""
        if isinstance(about, Mark) and self._shown:
            mention = about.mention
            state = state_text(self._desk, self._shown.states[mention.spans], self._alias)
            suggested = about.suggested and f"suggested{', in doubt' * about.doubtful}"
            facts = state, "proposed by another system" * about.proposed, suggested, about.obstacle
            heading = " · ".join(filter(None, (f"“{mention.text}”", mention.entity_type, *facts)))
        cards = (brief_card(self._desk.concept(id_) or Concept(id_, id_)) for id_ in ids)
        return plain.tooltip(heading) + "".join(cards)
