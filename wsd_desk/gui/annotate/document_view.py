"""The Annotate and Review views both show one mention at a time in its document, above its candidates."""

from bisect import bisect_left

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QShowEvent

from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import Change, DocumentState, MentionState, Topic
from wsd_desk.desk.projects import ProjectError
from wsd_desk.errors import DeskError
from wsd_desk.gui.annotate.candidates import CandidatePane
from wsd_desk.gui.annotate.deciding import DecidingView
from wsd_desk.gui.annotate.document import DocumentPane
from wsd_desk.gui.annotate.panes import Panes
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.records import Concept, ConceptId, Decision, Mention, MentionKey

NO_TERMS = "Nothing in scope was found here. Select some text and press Ctrl+T to add a mention."
STILL_MARKING = "Finish marking with Enter first, or leave with Esc."
_NO_SECTIONS = "This document has no sections. An article has them if it is imported as a full text."


class DocumentView(DecidingView):
    """A key is answered in full (saved, moved on, painted) before the next is read, so it cannot land elsewhere."""

    def __init__(self, session: Session, candidates: CandidatePane) -> None:
        super().__init__(session)
        self.document_state: DocumentState | None = None
        self._trail: list[MentionKey] = []
        self.pane, self.candidates = DocumentPane(self.desk, self.alias), candidates
        self.text, self.grid = self.pane.text, self.candidates.grid
        self._panes = Panes(self.pane, self.candidates)
        layouts.column(self, self._panes, grows=self._panes)
        self.setFocusProxy(self.grid)

        self.text.mention_clicked.connect(lambda mention: self.go_to(mention.key))
        self.pane.annotations.mention_picked.connect(lambda mention: self.go_to(mention.key))
        self.pane.sections.chosen.connect(self.go_to_section)
        self.text.menu_wanted.connect(self._offer_menu)
        self.grid.menu_wanted.connect(lambda place: self.menu_wanted.emit("sense", place))
        self.grid.chosen.connect(self.choose)
        session.settings_changed.connect(self._start_afresh)
        session.theme_changed.connect(self._restyle)

    @property
    def state(self) -> MentionState | None:
        return self.candidates.shown

    @property
    def mention(self) -> Mention | None:
        return self.candidates.mention

    @property
    def adjudicates(self) -> bool:
        """Tell whether a change to the mention at hand overrules the curators."""
        return False

    # Deciding

    def choose(self, concept: ConceptId) -> None:
        if self.candidates.several:
            self.candidates.mark(concept)
        else:
            super().choose(concept)

    def choose_found(self, concept: Concept) -> None:
        if self.candidates.several:
            self.candidates.mark_found(concept)
        else:
            super().choose_found(concept)

    def choose_selected(self) -> None:
        if self.grid.sense:
            self.choose(self.grid.sense.concept.id)

    def accept(self) -> None:
        """Finish marking or filtering, or else accept the suggestion that is on screen."""
        pane = self.candidates
        if self.mention is None:
            return
        if pane.filter.text():
            self.choose_selected()
        elif not pane.several:
            self._accept_suggestion()
        elif pane.marked:
            self.answer(Decision(pane.several if pane.marked[1:] else "any", pane.marked), pane.found)

    def _accept_suggestion(self) -> None:
        raise NotImplementedError

    def apply_to_others(self) -> None:
        """Repeat a decision for the like mentions of the document on screen."""
        raise NotImplementedError

    def typed_ahead(self) -> bool:
        if soon := super().typed_ahead():
            self.surprise()  # the rest of a burst of keys is as much out of step
        return soon

    # Moving

    def advance(self) -> None:
        """Go to the next mention that is to be decided."""
        raise NotImplementedError

    def back(self) -> None:
        while self._trail:
            if self._show(self._trail.pop()):
                return

    def step(self, by: int) -> None:
        """Go to the next or the previous mention of this document, decided or not."""
        if self.document_state and (spans := self.document_state.places.ordered):
            on_screen = bisect_left(spans, ((self.text.on_screen()[0], 0),))
            place = bisect_left(spans, self.mention.spans) + by if self.mention else on_screen
            self.go_to((self.document_state.document.hash, spans[place % len(spans)]))

    def step_section(self, by: int) -> None:
        """Go to the next or the previous section of a full text."""
        number = self.pane.sections.number + by
        if not self.text.outline.sections:
            self.session.say(_NO_SECTIONS)
        elif 0 <= number <= len(self.text.outline.sections):
            self.go_to_section(number)
        else:
            self.session.say(f"This is the {'last' if by > 0 else 'first'} section.")

    def choose_section(self) -> None:
        self.pane.sections.showMenu() if self.text.outline.sections else self.session.say(_NO_SECTIONS)

    def go_to_section(self, number: int) -> None:
        """Show a section from its heading. A key must not decide a mention that is out of sight."""
        if not (seen := self.document_state):
            return
        start = self.text.outline.sections[number - 1].start if number else 0
        self.text.scroll_to_top(start)
        end = self.text.on_screen()[1]
        near = [s for at, s in seen.states.items() if start <= at[0][0] <= end and self.text.shows(at[0])]
        first = next((state for state in near if is_open(self.desk, state)), next(iter(near), None))
        with self.text.held_still():
            self.go_to((seen.document.hash, first.mention.spans if first else ()))
        self.pane.sections.follow(number)

    def go_to(self, key: MentionKey) -> bool:
        """Show a mention, or its document if the mention is gone. Return false if that is gone too."""
        if self.mention and self.mention.key != key:
            self._trail.append(self.mention.key)
        elif self.text.hasFocus():
            self.grid.setFocus()
        return self._show(key)

    def showEvent(self, event: QShowEvent) -> None:
        if self.document_state and not event.spontaneous():
            self.reload()

    def _follow_change(self, change: Change) -> None:
        if change.external or Topic.SENSES in change.topics:  # a concept may have another name or type
            self.pane.forget()
        super()._follow_change(change)

    # Showing

    def sentence_area(self) -> QRect:
        return self.text.sentence_area()

    def _offer_menu(self, mention: Mention | None, place: QPoint) -> None:
        if mention:
            self.go_to(mention.key)
        self.menu_wanted.emit("mention" if mention else "text", place)

    def switch_context(self) -> None:
        self.pane.shows_context = not self.pane.shows_context
        self.reload()

    def _read(self, hash_: str) -> DocumentState | None:
        """Read a document's state, or return None if the document has been removed."""
        try:
            return self.desk.document_state(hash_)
        except ProjectError:
            raise
        except DeskError:
            return None

    def _show(self, key: MentionKey) -> bool:
        if not (document_state := self._read(key[0])):
            return False
        self.document_state = document_state
        state = document_state.states.get(key[1])
        if state is None:
            self._show_no_mention("Click a mention." if document_state.states else NO_TERMS, reread=False)
            return True
        elsewhere = self.mention is None or self.mention.key != key
        self._show_mention(state, self.desk.candidates.completed(state.mention))
        self.senses = self.candidates.senses
        if elsewhere and (self.text.hasFocus() or self.candidates.filter.hasFocus()):
            self.grid.setFocus()
        self.moved.emit()
        self.paint_now()
        return True

    def _show_no_mention(self, why: str, reread: bool = True) -> None:
        if self.document_state and reread:
            self.document_state = self._read(self.document_state.document.hash)
        self._show_document(None)
        self.candidates.show_nothing(why)
        self.senses = ()
        self.moved.emit()

    def _show_mention(self, state: MentionState, mention: Mention) -> None:
        """Show the document and the candidates. `mention` has all that is on offer."""
        raise NotImplementedError

    def _show_document(self, current: Mention | None) -> None:
        raise NotImplementedError

    def _start_afresh(self) -> None:
        self.pane.forget()
        self.reload()

    def _restyle(self) -> None:
        self._panes.arrange()
        self.text.lay_out()
        self.reload()
